"""The smooth calibration curve: the outcome's logistic regression on a spline of the log odds."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from cgain.metrics import log_odds
from cgain.regression import logistic_regression
from cgain.report.statistics.measures import Z, rarer_outcome
from cgain.schema import MIN_CELL, Values
from cgain.store.run import Predictions

# Harrell's quantiles for the knots, by the fewest events that they need. Two knots give a line.
KNOTS = {
    500: (0.05, 0.275, 0.5, 0.725, 0.95),
    100: (0.05, 0.35, 0.65, 0.95),
    30: (0.1, 0.5, 0.9),
    2 * MIN_CELL: (0.1, 0.9),
}
LARGEST_ERROR = 10  # in log odds: beyond it, some stretch of the risks holds one outcome alone


@dataclass(frozen=True, eq=False)
class SmoothCurve:
    """The share with the outcome at each predicted risk, with a pointwise 95% band."""

    risk: Values
    observed: Values
    low: Values
    high: Values
    mean_error: float  # the mean distance of the patients' risks from the curve (ICI)
    knots: Values  # in log odds


def smooth_calibration(predictions: Predictions) -> SmoothCurve | None:
    """The most flexible curve that the events allow; None if they allow none."""
    stated, events = log_odds(predictions.risk), rarer_outcome(predictions)
    for fewest, quantiles in KNOTS.items():
        knots = np.unique(np.quantile(stated, quantiles))
        if events >= fewest and (curve := _fit(predictions, stated, knots)):
            return curve
    return None


def restricted_spline(x: Values, knots: Values) -> Values:
    """(rows, knots): a basis of the cubic splines that are straight beyond the outer knots."""
    x, knots = ((each - knots[0]) / (knots[-1] - knots[0]) for each in (x, knots))
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    bends = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, bends[:, :-1] - bends[:, -1:]])


def _fit(predictions: Predictions, stated: Values, knots: Values) -> SmoothCurve | None:
    seeds, rows = stated.shape
    if len(knots) < 2 or len(np.unique(stated)) < len(knots):
        return None
    design, outcome = restricted_spline(stated.ravel(), knots), np.tile(predictions.outcome, seeds)
    weights = logistic_regression(outcome, design)
    fitted = expit(design @ weights)
    information = (design.T * (fitted * (1 - fitted))) @ design
    inverse = np.linalg.inv(information + 1e-12 * np.eye(len(knots)))
    patient = np.tile(np.unique(predictions.patient, return_inverse=True)[1], seeds)
    scores = np.array([np.bincount(patient, column * (outcome - fitted)) for column in design.T])
    tail = max(MIN_CELL, rows // 200) / rows  # the curve ends at no one patient's risk
    grid = np.linspace(np.quantile(stated, tail), np.quantile(stated, 1 - tail), 200)
    basis = restricted_spline(grid, knots)
    # The sandwich allows for a patient's several rows, but runs narrow where events are sparse.
    covariances = seeds * inverse, inverse @ scores @ scores.T @ inverse
    error = np.sqrt(np.max([((basis @ each) * basis).sum(1) for each in covariances], axis=0))
    if not error.max() < LARGEST_ERROR:
        return None
    centre = basis @ weights
    low, high = expit(centre - Z * error), expit(centre + Z * error)
    mean_error = float(np.abs(fitted - predictions.risk.ravel()).mean())
    return SmoothCurve(expit(grid), expit(centre), low, high, mean_error, knots)
