"""Fitting the generator's first layer, which takes the features for jointly normal."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cgain.data.encoding import Encoder, Features
from cgain.methods.plus.forward import conditional_mean
from cgain.methods.plus.privacy import FEWEST_PATIENTS, patients_apart
from cgain.schema import Indices

ROUNDS = 12
MOST_LINKED = 400  # features, since the cost grows with their square
MOST_LINKED_LEVELS = 100  # of a column. With more, the sample has too few rows of each
MOST_CELLS = 400_000  # of the sample from which the covariance is estimated
FEWEST_ROWS = 2000
LEAST_RIDGE = 0.01


def linked_first(encoder: Encoder) -> tuple[Encoder, int]:
    """The encoder with any column of very many levels last, and how many features to link."""
    many = np.bincount(encoder.column)[encoder.column] > MOST_LINKED_LEVELS
    order, numeric = np.argsort(many, kind="stable"), encoder.numeric
    level = encoder.level[order[numeric:] - numeric]
    linked = min(max(int((~many).sum()), 1), MOST_LINKED)
    return replace(encoder, column=encoder.column[order], level=level), linked


def fit_precision(
    features: Features,
    patients: Indices,
    rng: np.random.Generator,
    centred: Callable[[Features], Features],
    width: int,
) -> Features:
    """The inverse covariance of the first `width` features, once `centred`, by stochastic EM.

    The ridge grows with the features for each row, which keeps wide tables and columns with few
    values from being overfitted.
    """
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
