"""Discrimination and calibration of a set of predictions, each with its 95% interval."""

from dataclasses import dataclass

import numpy as np

from cgain.data.splitting.splits import patients_by_class
from cgain.report.statistics.bootstrap import Estimate, resample
from cgain.schema import MIN_CELL, Flags, Indices
from cgain.store.run import Predictions

Z = 1.959964  # standard errors in half a 95% interval
RANKING = ("auroc", "auprc")
CALIBRATION = ("observed_over_expected", "calibration_intercept", "calibration_slope")
METRICS = (*RANKING, "brier", *CALIBRATION)


@dataclass(frozen=True)
class Interval:
    """A value and its 95% interval. What cannot be estimated is NaN."""

    value: float
    low: float = np.nan
    high: float = np.nan
    error: float = np.nan  # the standard error


Measures = dict[str, Interval]


def measure(predictions: Predictions, among: Indices | None = None) -> Measures:
    """AUROC, AUPRC, Brier score and calibration. `among` is as in `resample`."""
    estimates = resample(predictions, among=among)
    events = rarer_outcome(predictions)
    return {name: interval_of(estimates[name], events) for name in METRICS}


def interval_of(estimate: Estimate, events: int) -> Interval:
    """Resampling a handful of events, or a perfect score, would claim a precision that is false."""
    low, high = estimate.interval
    if events < MIN_CELL or not low < high:
        return Interval(estimate.value)
    return Interval(estimate.value, low, high, float(np.nanstd(estimate.draws)))


def rarer_outcome(predictions: Predictions) -> int:
    """How many patients have the outcome that fewer have."""
    return min(patients_by_class(predictions.outcome, predictions.patient))


def select(predictions: Predictions, rows: Flags) -> Predictions:
    """These rows alone."""
    outcome, fold, patient = predictions.outcome, predictions.fold, predictions.patient
    return Predictions(outcome[rows], fold[rows], patient[rows], predictions.risk[:, rows])
