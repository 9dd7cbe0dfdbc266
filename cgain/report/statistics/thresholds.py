"""What follows from an alert at or above a threshold of risk. Counts are means over seeds."""

from dataclasses import dataclass
from itertools import groupby, product

import numpy as np

from cgain.metrics import log_odds, ratio
from cgain.report.statistics.measures import Interval, Measures, Z
from cgain.schema import MIN_CELL, Values
from cgain.store.run import Predictions

ROUND_THRESHOLDS = np.array([1, 2, 5, 10, 20, 50, *range(100, 1000, 100), 950, 980]) / 1000
# Each share's numerator and denominator, from true and false alerts, misses and true rejections.
SHARES = {
    "alerts": ((1, 1, 0, 0), (1, 1, 1, 1)),
    "sensitivity": ((1, 0, 0, 0), (1, 0, 1, 0)),
    "specificity": ((0, 0, 0, 1), (0, 1, 0, 1)),
    "ppv": ((1, 0, 0, 0), (1, 1, 0, 0)),
    "npv": ((0, 0, 0, 1), (0, 0, 1, 1)),
}


@dataclass(frozen=True)
class Bounded(Interval):
    """A value that would give away a count of 1 to 4 patients, so it is withheld."""

    about: float = np.nan  # midway between the values for those counts


def default_thresholds(predictions: Predictions) -> list[float]:
    """Up to five round risks about the outcome's share, at which no count is small."""
    distance = np.abs(log_odds(ROUND_THRESHOLDS) - log_odds(predictions.outcome.mean()))
    nearest = ROUND_THRESHOLDS[np.argsort(distance)[:5]].tolist()
    plain = [p for p in nearest if len(_tables(_cells(predictions, p).sum(1))) == 1]
    return sorted(plain or nearest[:1])


def at_threshold(
    predictions: Predictions, threshold: float, cut_off: float | None = None
) -> Measures:
    """Alerts, sensitivity, specificity, PPV, NPV and net benefit, as fractions.

    For a score in points, `cut_off` raises the alert, and `threshold` only prices a false one.
    """
    cells = _cells(predictions, threshold if cut_off is None else cut_off)
    tables, found = _tables(cells.sum(1)), {}
    for name, terms in SHARES.items():
        part, whole = np.array(terms)
        inflation = _design_effect(cells, part, whole)
        found[name] = _hull([_wilson(t, part, whole, inflation) for t in tables])
    worth = np.array([1, -threshold / (1 - threshold), 0, 0])
    inflation = _design_effect(cells, worth, np.ones(4))
    return found | {"net_benefit": _hull([_mean(t, worth, inflation) for t in tables])}


def decision_thresholds(prevalence: float) -> Values:
    """The thresholds over which a decision curve is drawn."""
    return np.linspace(0, np.clip(5 * prevalence, 0.05, 0.95), 101)[1:]


def useful_thresholds(predictions: Predictions) -> tuple[float, float] | None:
    """The widest run of thresholds at which alerts clearly beat treating everyone and no one."""

    def is_useful(threshold: float) -> bool:
        cells, odds = _cells(predictions, threshold), threshold / (1 - threshold)
        gains = np.array([[1, -odds, 0, 0], [0, 0, -1, odds]])
        return all(
            _mean(cells.sum(1), gain, _design_effect(cells, gain, np.ones(4))).low > 0
            for gain in gains
        )

    thresholds = decision_thresholds(predictions.outcome.mean()).tolist()
    runs = [list(run) for useful, run in groupby(thresholds, is_useful) if useful]
    widest = max(runs, key=len, default=[])
    # Among a hundred thresholds, a few in a row pass by chance.
    return (widest[0], widest[-1]) if len(widest) >= 5 else None


def _cells(predictions: Predictions, cut_off: float) -> Values:
    """(4, patients): each one's true alerts, false alerts, misses and true rejections."""
    alert, outcome = (predictions.risk >= cut_off).mean(0), predictions.outcome
    cells = alert * outcome, alert * ~outcome, (1 - alert) * outcome, (1 - alert) * ~outcome
    return np.array([np.bincount(predictions.patient, cell) for cell in cells])


def _tables(counts: Values) -> list[Values]:
    """The table itself or, where a count is small, each table that it might be."""

    def alerts(alerted: float, quiet: float) -> list[float]:
        total = round(alerted + quiet)
        small = range(1, min(MIN_CELL, total + 1))
        if 0 < alerted < MIN_CELL:
            return list(small)
        return [total - count for count in small] if 0 < quiet < MIN_CELL else [alerted]

    true, false, missed, rejected = counts
    return [
        np.array([hits, alarms, missed + (true - hits), rejected + (false - alarms)])
        for hits, alarms in product(alerts(true, missed), alerts(false, rejected))
    ]


def _design_effect(cells: Values, part: Values, whole: Values) -> float:
    """How many times the variance of a ratio exceeds what independent rows would give."""
    counts = cells.sum(1)
    residual = part - whole * ratio(counts @ part, counts @ whole)
    if (independent := counts @ residual**2) > 1e-9:
        return max(float(((residual @ cells) ** 2).sum() / independent), 1)
    rows = whole @ cells  # all rows agree, so a patient's rows may be one observation
    return max(float(rows @ rows / max(rows.sum(), 1)), 1)


def _wilson(counts: Values, part: Values, whole: Values, inflation: float) -> Interval:
    if (rows := float(counts @ whole)) <= 0:
        return Interval(np.nan)
    share, size = float(np.clip(counts @ part / rows, 0, 1)), rows / inflation
    centre = (share * size + Z**2 / 2) / (size + Z**2)
    margin = Z * np.sqrt(size * share * (1 - share) + Z**2 / 4) / (size + Z**2)
    low, high = np.clip(centre - margin, 0, share), np.clip(centre + margin, share, 1)
    return Interval(share, float(low), float(high))


def _mean(counts: Values, worth: Values, inflation: float) -> Interval:
    mean = float(counts @ worth / counts.sum())
    error = float(np.sqrt(inflation * counts @ (worth - mean) ** 2) / counts.sum())
    return Interval(mean, mean - Z * error, mean + Z * error, error)


def _hull(intervals: list[Interval]) -> Interval:
    values = [each.value for each in intervals]
    if not np.ptp(values) > 0:
        return intervals[0]
    low, high = min(each.low for each in intervals), max(each.high for each in intervals)
    return Bounded(np.nan, low, high, about=(min(values) + max(values)) / 2)
