"""Fitting the generator's first layer, which takes the features for jointly normal."""

from collections.abc import Callable

import numpy as np

from cgain.data.encoding import Features
from cgain.methods.plus.forward import conditional_mean
from cgain.methods.plus.privacy import FEWEST_PATIENTS, patients_apart
from cgain.schema import Indices

ROUNDS = 12
MOST_LINKED = 400  # features, since the cost grows with their square
MOST_CELLS = 400_000  # of the sample from which the covariance is estimated
FEWEST_ROWS = 2000
LEAST_RIDGE = 0.01


def fit_precision(
    features: Features,
    patients: Indices,
    rng: np.random.Generator,
    centred: Callable[[Features], Features],
) -> Features:
    """The inverse covariance of the `centred` features with gaps, by stochastic EM.

    The ridge grows with the features for each row, which keeps wide tables and columns with few
    values from being overfitted.
    """
    width = min(features.shape[1], MOST_LINKED)
    rows = rng.permutation(len(features))[: max(MOST_CELLS // width, FEWEST_ROWS)]
    sample = centred(features[rows])[:, :width].T
    known = ~np.isnan(sample)
    ridge = np.diag(LEAST_RIDGE + width / np.maximum(known.sum(1), 1))
    x = sample.take(range(max(len(rows), FEWEST_ROWS)), 1, mode="wrap")[None]
    x, mask = np.nan_to_num(x), (x == x).astype(np.float32)
    variance = (x * x).sum(2)[0] / mask.sum(2)[0].clip(min=1)
    covariance = np.diag(variance)
    common = patients_apart(sample, known, patients[rows]) >= FEWEST_PATIENTS
    linked = np.outer(common, common) | np.eye(width, dtype=bool)
    for _ in range(ROUNDS):
        root = np.linalg.cholesky(covariance + ridge).astype(np.float32)
        draw = root @ rng.standard_normal(x.shape, np.float32)
        precision = np.linalg.inv(covariance + ridge).astype(np.float32)
        filled = (draw + conditional_mean(precision, x - draw * mask, mask))[0]
        filled *= np.sqrt(variance / (filled * filled).mean(1).clip(min=1e-12))[:, None]
        covariance = filled @ filled.T * linked / filled.shape[1]
    return np.linalg.inv(covariance + ridge).astype(np.float32)
