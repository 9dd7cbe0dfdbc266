"""Scores of predicted risks against a binary outcome.

`risk` is (..., rows) and `outcome` broadcasts against it. A score has the leading shape, and is
NaN where a risk is NaN or where one class leaves it undefined.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cgain.regression import logistic_regression

Scores = Any  # a float for one vector of risks, otherwise an array
RISK_FLOOR = 1e-7  # keeps the logit of a saturated float32 sigmoid finite


def auroc(outcome: ArrayLike, risk: ArrayLike, weight: ArrayLike | None = None) -> Scores:
    """The chance that a positive row outranks a negative one; a tie counts half."""
    cases, controls = count_by_risk(outcome, risk, weight)
    return _defined(risk, auroc_of_counts(cases, controls, tied=controls))


def auprc(outcome: ArrayLike, risk: ArrayLike) -> Scores:
    """Average precision: the mean, over positive rows, of the precision at that row's risk."""
    return _defined(risk, auprc_of_counts(*count_by_risk(outcome, risk)))


def auroc_of_counts(cases: Scores, controls: Scores, tied: Scores) -> Scores:
    """AUROC from (steps, ...) counts, from the highest risk down.

    The cases of a step share one risk. Of its controls, `tied` have that risk, the rest a higher.
    """
    outranked = (cases * (controls.cumsum(0) - tied / 2)).sum(0, dtype=float)
    return 1 - ratio(outranked, cases.sum(0, dtype=float) * controls.sum(0, dtype=float))


def auroc_variance_on_noise(cases: int, controls: int) -> float:
    """Mann and Whitney's, for risks that say nothing of the outcome."""
    return (cases + controls + 1) / (12 * cases * controls)


def auprc_of_counts(cases: Scores, controls: Scores) -> Scores:
    """AUPRC from the counts that `auroc_of_counts` takes."""
    true, false = cases.cumsum(0), controls.cumsum(0)
    precision = (cases * (true / np.maximum(true + false, 1))).sum(0, dtype=float)
    return ratio(precision, cases.sum(0, dtype=float) * controls.any(0))


def macro_f1(outcome: ArrayLike, risk: ArrayLike, threshold: ArrayLike = 0.5) -> Scores:
    """The mean F1 of the two classes, calling a row positive at or above the threshold."""
    positive, called = np.asarray(outcome, bool), np.asarray(risk) >= np.asarray(threshold)
    hits = (positive & called).sum(-1)
    score = macro_f1_of_counts(hits, called.sum(-1), positive.sum(-1), called.shape[-1])
    return _defined(risk, score)


def macro_f1_of_counts(hits: Scores, called: Scores, positives: Scores, rows: Scores) -> Scores:
    """Macro-F1 from the true positives, the rows called positive, the positives and all rows."""
    errors = called + positives - 2 * hits
    rejections = rows - hits - errors
    f1_positive = ratio(2 * hits, 2 * hits + errors)
    f1_negative = ratio(2 * rejections, 2 * rejections + errors)
    # As in scikit-learn, a class that is neither present nor predicted is left out of the mean.
    return mean_where_defined(np.stack([f1_positive, f1_negative]))


def brier(outcome: ArrayLike, risk: ArrayLike) -> Scores:
    """The mean squared difference between the risk and the outcome."""
    return np.square(np.asarray(risk, float) - np.asarray(outcome, bool)).mean(-1)


def best_threshold(outcome: ArrayLike, risk: ArrayLike) -> float:
    """The threshold with the highest macro-F1, midway between two of one vector's risks."""
    positive = np.asarray(outcome, bool)
    levels, level = np.unique(np.asarray(risk, float), return_inverse=True)
    if len(levels) < 2:
        return 0.5
    called = np.bincount(level)[::-1].cumsum()[::-1]
    hits = np.bincount(level, positive)[::-1].cumsum()[::-1]
    best = macro_f1_of_counts(hits[1:], called[1:], hits[0], called[0]).argmax()
    return float(levels[best : best + 2].mean())


def calibration(outcome: ArrayLike, risk: ArrayLike) -> tuple[float, float]:
    """The calibration slope (ideally 1) and intercept (ideally 0) of one vector of risks.

    The slope is that of a logistic regression of the outcome on the risk's logit. The intercept is
    calibration-in-the-large: it is fitted with the slope held at 1. Either is NaN where no finite
    estimate exists.
    """
    positive = np.asarray(outcome, bool)
    logit = log_odds(risk)
    if positive.all() or not positive.any() or np.isnan(logit).any():
        return np.nan, np.nan
    intercept = calibration_intercept(positive, logit)
    cases, controls = logit[positive], logit[~positive]
    if cases.min() >= controls.max() or cases.max() <= controls.min():
        return np.nan, intercept
    design = np.column_stack([np.ones_like(logit), (logit - logit.mean()) / logit.std()])
    return float(logistic_regression(positive, design)[1] / logit.std()), intercept


def calibration_intercept(outcome: NDArray[np.bool_], logit: NDArray[np.float64]) -> float:
    """The shift of the logits after which the mean risk equals the share of positive rows."""
    return float(logistic_regression(outcome, np.ones((len(logit), 1)), offset=logit)[0])


def log_odds(risk: ArrayLike) -> NDArray[np.float64]:
    """The logit, kept finite."""
    clipped = np.clip(np.asarray(risk, float), RISK_FLOOR, 1 - RISK_FLOOR)
    return np.log(clipped / (1 - clipped))


METRICS = {"auroc": auroc, "macro_f1": macro_f1, "auprc": auprc, "brier": brier}


def fold_scores(outcome: ArrayLike, risk: ArrayLike, fold: ArrayLike) -> dict[str, float]:
    """One seed's scores, each averaged over the folds in which it is defined."""
    outcome, risk, fold = np.asarray(outcome), np.asarray(risk), np.asarray(fold)
    folds = [fold == number for number in np.unique(fold)]
    return {
        name: float(
            _defined(risk, mean_where_defined([score(outcome[rows], risk[rows]) for rows in folds]))
        )
        for name, score in METRICS.items()
    }


def ratio(numerator: Scores, denominator: Scores) -> Scores:
    """NaN, with no warning, where the denominator is zero."""
    return numerator / np.where(denominator == 0, np.nan, denominator)


def mean_where_defined(scores: ArrayLike) -> Scores:
    """The mean over the first axis, leaving NaN out, with no warning where all are NaN."""
    scores = np.asarray(scores, float)
    return ratio(np.nansum(scores, 0), (~np.isnan(scores)).sum(0))


def count_by_risk(
    outcome: ArrayLike, risk: ArrayLike, weight: ArrayLike | None = None
) -> tuple[Scores, Scores]:
    """The cases and the controls at each distinct risk, from the highest down, as (rows, ...)."""
    positive, risk = np.broadcast_arrays(np.asarray(outcome, bool), np.asarray(risk))
    order = np.argsort(risk, axis=-1)[..., ::-1]
    ranked, positive = (np.take_along_axis(each, order, -1) for each in (risk, positive))
    opens = np.ones(risk.shape, bool)
    opens[..., 1:] = ranked[..., 1:] != ranked[..., :-1]
    first_of_tie = np.maximum.accumulate(np.arange(risk.size) * opens.ravel())
    weights = None if weight is None else np.asarray(weight)[order].ravel()
    counts = np.bincount(first_of_tie + risk.size * positive.ravel(), weights, 2 * risk.size)
    controls, cases = np.moveaxis(counts.reshape(2, *risk.shape), -1, 1)
    return cases, controls


def _defined(risk: ArrayLike, score: Scores) -> Scores:
    return np.where(np.isnan(risk).any(-1), np.nan, score)[()]
