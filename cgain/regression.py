"""Unpenalised logistic regression on a few terms, with NumPy alone."""

import numpy as np
from numpy.typing import NDArray


def logistic_regression(
    positive: NDArray[np.bool_],
    design: NDArray[np.float64],
    offset: NDArray[np.float64] | float = 0.0,
) -> NDArray[np.float64]:
    """Maximum likelihood by Newton's method, halving any step that would overshoot."""

    def loss(weights: NDArray[np.float64]) -> float:
        logit = design @ weights + offset
        return (np.logaddexp(0, logit) - positive * logit).sum()

    weights = np.zeros(design.shape[1])
    current = loss(weights)
    for _ in range(100):
        fitted = (1 + np.tanh((design @ weights + offset) / 2)) / 2
        curvature = (design.T * (fitted * (1 - fitted))) @ design + 1e-12 * np.eye(len(weights))
        step = np.linalg.solve(curvature, design.T @ (positive - fitted))
        while np.abs(step).max() > 1e-6 and (trial := loss(weights + step)) > current:
            step /= 2
        weights += step
        if np.abs(step).max() <= 1e-6:
            break
        current = trial
    return weights
