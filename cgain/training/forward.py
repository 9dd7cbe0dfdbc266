"""The shared layers' forward passes, on (replicas, features, batch), and their use in NumPy."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgain.blocks import map_blocks
from cgain.schema import Values
from cgain.sealed import Arrays, part_of
from cgain.training.arrays import Array, affine, namespace, relu_

BLOCK = 256
EPSILON = 1e-5
# A batch cannot put a value much further out than this. The running variance of a rare binary
# feature can, by hundreds, and the layers behind have never met such input.
FURTHEST = 10.0


def standardise(x: Array, weight: Array, bias: Array, mean: Array, variance: Array) -> Array:
    """Batch normalisation by the running statistics."""
    return ((x - mean) * (variance + EPSILON) ** -0.5).clip(-FURTHEST, FURTHEST) * weight + bias


def activations(
    state: Sequence[Array],
    x: Array,
    flags: Array | None = None,
    kept: Sequence[Array] | None = None,
    boost: float = 1,
) -> list[Array]:
    """A perceptron's input to each layer, then its output.

    `state` is each layer's weight and bias in turn, and `flags` are further inputs after `x`. For
    dropout, `kept` marks each hidden layer's units, and `boost` makes up for the others.
    """
    found = [x if flags is None else namespace(x).concatenate([x, flags], axis=1)]
    for layer, (weight, bias) in enumerate(zip(state[0::2], state[1::2], strict=True)):
        if layer:
            hidden = relu_(found[-1])
            if kept:
                hidden *= kept[layer - 1]
        found.append(affine(bias, weight, found[-1], boost if layer else 1))
    return found


class FittedNetwork:
    """A network's weights in NumPy. It stands in for the torch module in a forward pass."""

    def __init__(self, weights: Arrays) -> None:
        self.weights = weights
        weights = {name: array.astype(np.float64) for name, array in weights.items()}
        vars(self).update({name: array for name, array in weights.items() if "." not in name})
        self._norm, layers = part_of(weights, "norm"), part_of(weights, "layers")
        depth = range(len(layers) // 2)
        self._layers = [layers[f"{kind}{layer}"] for layer in depth for kind in ("weight", "bias")]

    def norm(self, x: Array) -> Array:
        """As `BatchNorm`, outside training."""
        return standardise(x, **self._norm)

    def layers(self, x: Array, flags: Array | None = None) -> Array:
        """As `Perceptron`, outside training."""
        return activations(self._layers, x, flags)[-1]


def weights_of(network: Any, replicas: slice = slice(None)) -> Arrays:
    """A copy of a torch module's state, for these replicas."""
    state = network.state_dict()
    return {name: value[replicas].cpu().numpy().copy() for name, value in state.items()}


def in_blocks(apply: Callable[[Array, Array], Array], rows: NDArray[Any]) -> Values:
    """`apply(x, mask)` over (rows, features) with NaN gaps, giving (rows, outputs).

    Blocks fit the cache. They are in double precision, since BLAS rounds a row differently from one
    place in a block to the next, and in single precision that would show.
    """

    def of_block(block: NDArray[Any]) -> Values:
        x = np.array(block.T[None], np.float64, order="C")
        gaps = np.isnan(x)
        x[gaps] = 0
        return apply(x, 1.0 - gaps)[0].T

    return map_blocks(of_block, rows, BLOCK)
