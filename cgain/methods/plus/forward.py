"""What Plus's networks compute, in torch or in NumPy, on (members, features, batch)."""

from collections.abc import Callable
from typing import Any

from cgain.training.arrays import Array, add_product, affine, dot, namespace

ITERATIONS = 5
PIECE_SCALE = 0.6  # a bend needs more evidence than a trend


def conditional_mean(precision: Array, x: Array, mask: Array) -> Array:
    """`x`, which is zero in its gaps, with their mean were the features jointly normal.

    Each row has its own system, P[gaps, gaps] mean = -P[gaps, observed] x. A few preconditioned
    conjugate-gradient steps solve them all with shared matrix products. Features beyond those
    that `precision` covers keep their zeros.
    """
    if (linked := len(precision)) < x.shape[1]:
        first = conditional_mean(precision, x[:, :linked], mask[:, :linked])
        return namespace(x).concatenate([first, x[:, linked:]], axis=1)
    scale = precision.diagonal()[:, None] ** -0.5
    unit = namespace(x).broadcast_to(precision * scale * scale.T, (len(x), *precision.shape))
    gaps = 1 - mask
    direction = residual = unit @ (x / -scale) * gaps
    size, mean = dot(residual, residual), namespace(x).zeros_like(x)
    for left in reversed(range(ITERATIONS)):
        pushed = unit @ direction
        pushed *= gaps
        step = size / (dot(direction, pushed) + 1e-12)
        mean = add_product(mean, direction, step)
        if left:
            residual = add_product(residual, pushed, -step)
            before, size = size, dot(residual, residual)
            direction = add_product(residual, direction, size / (before + 1e-12))
    return add_product(x, mean, scale)


def generate(generator: Any, guess: Array, mask: Array) -> Array:
    """x̂: the conditional mean, corrected in the gaps."""
    gaps = 1 - mask
    return add_product(guess, gaps, generator.layers(guess, flags=gaps))


def pieces_of(numbers: Array, edges: Array) -> Array:
    """Each number's stretch within each pair of `edges`, (pieces + 1, 1, 1), measured from 0.

    The result is (members, pieces, numbers, batch).
    """
    low, high = edges[:-1], edges[1:]
    pieces = numbers[:, None].clip(low, high)
    pieces -= low.clip(min=0) + high.clip(max=0)
    return pieces


def classify(
    classifier: Any,
    completed: Array,
    pieces: Array,
    gaps: Array,
    dropout: Callable[[Array], Array] = lambda hidden: hidden,
) -> Array:
    """The logit of ŷ, as (members, 1, batch).

    The first layer's last unit goes straight to the output: a logistic regression, which the rest
    corrects. Gating the weights, not the inputs, spares the gradient of every input but x̂.
    """
    xp, features = namespace(completed), completed.shape[1]
    value, gap = classifier.gate[:, 0], classifier.gate[:, 1]
    members, count, numeric, batch = pieces.shape
    pieces = pieces.reshape(members, count * numeric, batch)
    bends = PIECE_SCALE * xp.tile(value[:, :numeric], (1, count))
    weight = classifier.weight * xp.concatenate([value, bends, gap], axis=1)[:, None]
    first = affine(classifier.bias, weight[..., :features], completed)
    first = affine(first, weight[..., features:], xp.concatenate([pieces, gaps], axis=1))
    return classifier.layers(dropout(first[:, :-1].clip(min=0))) + first[:, -1:] + classifier.prior
