"""What the paper's generator and classifier compute, in torch or in NumPy.

Each normalises the values that it is given. Masks and hints join after that: a mask that never
varied in training would otherwise be divided by zero on the first patient with that gap.
"""

from typing import Any, NamedTuple

from cgain.training.arrays import Array, add_product, sigmoid

MEAN_NOISE = 0.5


class Imputation(NamedTuple):
    """The generator's output, before and after its sigmoid, and with the observed cells kept."""

    logits: Array
    generated: Array  # g
    completed: Array  # x̂


def generate(generator: Any, x: Array, mask: Array, noise: Array | None = None) -> Imputation:
    """`x` is zero in its gaps. With no `noise`, z is fixed, so that a result is repeatable."""
    gaps = 1 - mask
    noisy = x + MEAN_NOISE * gaps if noise is None else add_product(x, gaps, noise)  # ẍ
    logits = generator.layers(generator.norm(noisy), flags=mask)
    generated = sigmoid(logits)
    return Imputation(logits, generated, add_product(x, gaps, generated))


def classify(classifier: Any, completed: Array) -> Array:
    """The logit of ŷ, as (replicas, 1, batch)."""
    return classifier.layers(classifier.norm(completed))
