"""The few operations that torch and NumPy spell differently. A forward pass written with them
trains in torch, and is applied without it."""

import sys
from typing import Any

import numpy as np

Array = Any  # a Tensor or an ndarray


def namespace(x: Array) -> Any:
    """The library that `x` belongs to."""
    return np if isinstance(x, np.ndarray) else sys.modules["torch"]


def affine(bias: Array, weight: Array, x: Array, scale: float = 1) -> Array:
    """bias + scale weight x, for each replica. Only training scales."""
    if not isinstance(x, np.ndarray):
        return bias.baddbmm(weight, x, alpha=scale)
    product = weight @ x
    product += bias
    return product


def add_product(x: Array, a: Array, b: Array) -> Array:
    """x + a b."""
    if not isinstance(x, np.ndarray):
        return x.addcmul(a, b)
    product = a * b
    product += x
    return product


def dot(a: Array, b: Array) -> Array:
    """Of each row's features, as (replicas, 1, batch)."""
    if not isinstance(a, np.ndarray):
        return (a * b).sum(1, keepdim=True)
    return np.einsum("rfb,rfb->rb", a, b)[:, None]


def relu_(x: Array) -> Array:
    """In place."""
    return np.maximum(x, 0, out=x) if isinstance(x, np.ndarray) else x.relu_()


def sigmoid(x: Array) -> Array:
    """The probability that each logit stands for."""
    if not isinstance(x, np.ndarray):
        return x.sigmoid()
    with np.errstate(over="ignore"):  # 1 / inf is the right answer
        return 1 / (1 + np.exp(-x))
