"""A bootstrap over patients of the statistic in the tables: the mean over seeds and folds.

A resample is a column of weights, one for each patient. Runs on the same patients get the same
columns, so their differences are paired. Risks are sorted once, not once for each resample.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from cgain import metrics
from cgain.metrics import mean_where_defined, ratio
from cgain.schema import Flags, Indices
from cgain.store.run import Predictions

Numbers = NDArray[Any]
RESAMPLES, FEWEST_RESAMPLES = 1000, 200
WEIGHT_BUDGET = 40_000_000  # patients × resamples


@dataclass(frozen=True, eq=False)
class Estimate:
    """A measure for each seed, and in each resample of the patients."""

    seeds: Numbers  # each seed's score
    draws: Numbers  # their mean in each resample

    @property
    def value(self) -> float:
        """The mean over the seeds."""
        return float(self.seeds.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% percentile interval."""
        return percentile_interval(self.draws)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The paired difference from an estimate on the same patients."""
        return Estimate(self.seeds - other.value, self.draws - other.draws)


def percentile_interval(draws: Numbers) -> tuple[float, float]:
    defined = draws[~np.isnan(draws)]
    low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def average(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of several runs on the same patients."""
    if len({len(estimate.seeds) for estimate in estimates}) > 1:
        seeds = np.mean([estimate.value for estimate in estimates], keepdims=True)
    else:
        seeds = np.mean([estimate.seeds for estimate in estimates], axis=0)
    return Estimate(seeds, np.mean([estimate.draws for estimate in estimates], axis=0))


@lru_cache(maxsize=2)
def patient_weights(patients: int) -> NDArray[np.float32]:
    """(patients, 1 + resamples). The first column is all ones: the sample itself."""
    resamples = int(np.clip(WEIGHT_BUDGET // patients, FEWEST_RESAMPLES, RESAMPLES))
    generator = np.random.default_rng(patients)
    counts = np.ones((1 + resamples, patients), np.uint8)
    for drawn in counts[1:]:
        drawn[:] = np.bincount(generator.integers(patients, size=patients), minlength=patients)
    return np.ascontiguousarray(counts.T, np.float32)


def tuned_thresholds(development: Predictions) -> dict[int, Numbers]:
    """For each fold, each seed's threshold with the best macro-F1 on its development rows."""
    thresholds = {}
    for fold in np.unique(development.fold):
        rows = development.fold == fold
        outcome, risks = development.outcome[rows], development.risk[:, rows]
        thresholds[int(fold)] = np.array([metrics.best_threshold(outcome, risk) for risk in risks])
    return thresholds


def resample(
    predictions: Predictions,
    thresholds: dict[int, Numbers] | None = None,
    among: Indices | None = None,
) -> dict[str, Estimate]:
    """Every metric. Parts of a cohort share one draw if `among` is its patients, in order."""
    patients, patient = np.unique(predictions.patient, return_inverse=True)
    weights = patient_weights(len(patients if among is None else among))
    if among is not None and len(patients) < len(among):
        weights = weights[np.searchsorted(among, patients)]
    by_fold = defaultdict(list)
    for fold in np.unique(predictions.fold):
        rows = predictions.fold == fold
        outcome, risk = predictions.outcome[rows], predictions.risk[:, rows]
        tuned = thresholds[fold] if thresholds else np.full(len(risk), 0.5)
        in_step = np.array_equal(patient[rows], np.arange(len(weights)))  # spares a large copy
        own = weights if in_step else weights[patient[rows]]
        scores = _weighted_scores(outcome, risk, tuned, own)
        for name, score in scores.items():
            by_fold[name].append(score)
    by_seed = {name: mean_where_defined(scores) for name, scores in by_fold.items()}
    fits = [_calibration(predictions.outcome, r, patient, weights) for r in predictions.risk]
    by_seed["calibration_slope"], by_seed["calibration_intercept"] = np.swapaxes(fits, 0, 1)
    totals = [np.bincount(patient, each) for each in (predictions.outcome, *predictions.risk)]
    sums = np.array(totals, np.float32) @ weights
    by_seed["observed_over_expected"] = ratio(sums[0], sums[1:])
    return {name: Estimate(score[:, 0], score[:, 1:].mean(0)) for name, score in by_seed.items()}


def _weighted_scores(
    outcome: Flags, risk: Numbers, tuned: Numbers, weights: Numbers
) -> dict[str, Numbers]:
    """One fold's scores as (seeds, columns of weights)."""
    at_half, at_tuned = risk >= 0.5, risk >= tuned[:, None]
    terms = [at_half & outcome, at_half, at_tuned & outcome, at_tuned, (risk - outcome) ** 2]
    sums = np.vstack([outcome, np.ones(len(outcome)), *terms], dtype=np.float32) @ weights
    positives, rows = sums[:2].astype(float)
    hits, called, tuned_hits, tuned_called, squares = sums[2:].reshape(len(terms), len(risk), -1)
    auroc, auprc = np.swapaxes([_ranking_scores(outcome, each, weights) for each in risk], 0, 1)
    return {
        "auroc": auroc,
        "auprc": auprc,
        "macro_f1": metrics.macro_f1_of_counts(hits, called, positives, rows),
        "macro_f1_tuned": metrics.macro_f1_of_counts(tuned_hits, tuned_called, positives, rows),
        "brier": ratio(squares, rows),
    }


def _ranking_scores(outcome: Flags, risk: Numbers, weights: Numbers) -> tuple[Numbers, Numbers]:
    """AUROC and AUPRC need only the weight at, and between, the positive rows' risks."""
    levels = np.unique(-risk[outcome])
    count = len(levels)
    place = np.searchsorted(levels, -risk)
    on_level = np.append(levels, np.inf)[place] == -risk
    kind = np.where(outcome, 0, np.where(on_level, 1, 2))
    # One step more than there are levels, for the controls below every case.
    members = np.ones(len(risk), np.float32), (place + (count + 1) * kind, np.arange(len(risk)))
    sums = csr_array(members, shape=(3 * (count + 1), len(risk))) @ weights
    cases, tied, above = sums.reshape(3, count + 1, weights.shape[1])
    controls = tied + above
    return metrics.auroc_of_counts(cases, controls, tied), metrics.auprc_of_counts(cases, controls)


def _calibration(outcome: Flags, risk: Numbers, patient: Numbers, weights: Numbers) -> Numbers:
    """Slope and intercept, pooled over folds. A resample moves them by one Newton step."""
    slope, intercept = metrics.calibration(outcome, risk)
    stated = metrics.log_odds(risk)
    influence = np.zeros((2, len(weights)), np.float32)
    if np.isfinite(slope):
        fitted = expit(slope * stated + metrics.calibration_intercept(outcome, slope * stated))
        variance = fitted * (1 - fitted)
        centred = stated - np.average(stated, weights=variance)
        influence[0] = np.bincount(patient, centred * (outcome - fitted)) / (variance @ centred**2)
    if np.isfinite(intercept):
        fitted = expit(stated + intercept)
        influence[1] = np.bincount(patient, outcome - fitted) / (fitted @ (1 - fitted))
    moved = influence @ weights
    return np.array([[slope], [intercept]]) + (moved - moved[:, :1])
