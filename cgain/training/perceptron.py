"""Many multi-layer perceptrons as one."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from cgain.training.forward import activations
from cgain.training.noise import Noise


class Perceptron(nn.Module):
    """Linear layers with ReLU and dropout between them.

    (replicas, widths[0], batch) -> (replicas, widths[-1], batch). With the batch last, every
    element-wise operation runs over long contiguous stretches.
    """

    def __init__(self, widths: Sequence[int], dropout: float, noise: Noise) -> None:
        super().__init__()
        self.widths = list(widths)
        self.keep = 1 - dropout
        self.noise = noise
        for layer, (inputs, outputs) in enumerate(pairwise(widths)):
            for name, columns in (("weight", inputs), ("bias", 1)):
                start = noise.initial(inputs**-0.5, outputs, columns)  # as nn.Linear starts
                self.register_parameter(f"{name}{layer}", nn.Parameter(start))

    def forward(self, x: Tensor, frozen: bool = False, flags: Tensor | None = None) -> Tensor:
        """`flags` are further inputs, after `x`, that need no gradient. With `frozen`, gradients
        pass through to `x` but none is computed for the weights."""
        kept = None
        if self.training and self.keep < 1:
            kept = [self.noise.bernoulli(self.keep, w, x.shape[2]) for w in self.widths[1:-1]]
        boost = 1 / self.keep if kept else 1
        return _Layers.apply(x, flags, kept, boost, frozen, *self.parameters(recurse=False))


class _Layers(torch.autograd.Function):
    """The backward pass by hand, where dropout is free: a dropped unit is zero, so ReLU's own
    gradient already drops it, and the 1/keep boost rides along in the matrix products."""

    @staticmethod
    def forward(
        ctx: Any,
        x: Tensor,
        flags: Tensor | None,
        kept: list[Tensor] | None,
        boost: float,
        frozen: bool,
        *state: Tensor,
    ) -> Tensor:
        *inputs, output = activations(state, x, flags, kept, boost)
        ctx.save_for_backward(*inputs, *state[0::2])
        ctx.width, ctx.boost, ctx.frozen = x.shape[1], boost, frozen
        return output

    @staticmethod
    def backward(ctx: Any, grad: Any) -> tuple[Tensor | None, ...]:
        saved = ctx.saved_tensors
        depth = len(saved) // 2
        grads: list[Tensor | None] = [None] * (2 * depth)
        for layer in reversed(range(depth)):
            x, weight = saved[layer], saved[depth + layer]
            boost = ctx.boost if layer else 1
            if not ctx.frozen:
                grads[2 * layer] = _product(grad, x.mT, boost)
                grads[2 * layer + 1] = grad.sum(2, keepdim=True)
            if layer:
                grad = _product(weight.mT, grad, boost)
                torch.ops.aten.threshold_backward.grad_input(grad, x, 0, grad_input=grad)
        grad_x = weight.mT[:, : ctx.width].bmm(grad) if ctx.needs_input_grad[0] else None
        return grad_x, None, None, None, None, *grads


def _product(left: Tensor, right: Tensor, factor: float) -> Tensor:
    if left.shape[2] == 1:  # an outer product, for which BLAS is slow
        return (left * factor) * right
    out = left.new_empty(left.shape[0], left.shape[1], right.shape[2])
    return out.baddbmm_(left, right, beta=0, alpha=factor)
