"""A score that is already in use, such as APACHE, set against a model on the same patients."""

from dataclasses import dataclass, replace

import numpy as np

from cgain.metrics import auroc, auroc_variance_on_noise
from cgain.report.statistics.bootstrap import resample
from cgain.report.statistics.measures import (
    METRICS,
    RANKING,
    Measures,
    Z,
    interval_of,
    rarer_outcome,
    select,
)
from cgain.schema import MIN_CELL, Flags, Indices, Values
from cgain.store.run import Predictions


@dataclass(frozen=True, eq=False)
class Score:
    """An existing score, turned so that higher is worse."""

    name: str
    values: Values  # (rows,), NaN for a gap
    is_risk: bool  # a probability, not points
    reversed: bool  # as it was written, lower was worse

    @property
    def known(self) -> Flags:
        """The rows that have the score."""
        return ~np.isnan(self.values)

    def beside(self, predictions: Predictions) -> tuple[Predictions, Predictions]:
        """The model's predictions and the score's, for the rows that have the score."""
        model = select(predictions, self.known)
        return model, replace(model, risk=self.values[None, self.known])


@dataclass(frozen=True)
class Paired:
    """A model and a score on the rows that have the score. Differences are model less score."""

    rows: int
    events: int
    model: Measures
    score: Measures
    difference: Measures


def read_score(name: str, values: Values, outcome: Flags) -> Score:
    """Values from 0 to 1 are risks, unless they are only a flag. Its AUROC gives its direction."""
    known = ~np.isnan(values)
    seen, positive = values[known], outcome[known]
    is_risk = bool(((seen >= 0) & (seen <= 1)).all() and (seen % 1).any())
    if positive.all() or not positive.any():
        return Score(name, values, is_risk, reversed=False)
    # Points get the benefit of the doubt. To read a risk as the chance of survival takes more.
    chance = np.sqrt(auroc_variance_on_noise(positive.sum(), (~positive).sum()))
    if auroc(positive, seen) < 0.5 - (Z * chance if is_risk else 0):
        return Score(name, 1 - values if is_risk else -values, is_risk, reversed=True)
    return Score(name, values, is_risk, reversed=False)


def against_score(
    predictions: Predictions, score: Score, among: Indices | None = None
) -> Paired | None:
    """None unless the rows with the score hold both outcomes. `among` is as in `resample`."""
    model, rival = score.beside(predictions)
    if not (rarer := rarer_outcome(model)):
        return None
    if not score.is_risk:  # only their order counts
        ranks = np.unique(rival.risk[0], return_inverse=True)[1] + 1
        rival = replace(rival, risk=ranks[None] / (ranks.max() + 1))
    first, second = resample(model, among=among), resample(rival, among=among)
    shown = METRICS if score.is_risk else RANKING
    differing = (*RANKING, "brier") if score.is_risk else RANKING
    return Paired(
        len(model.outcome),
        int(model.outcome.sum()),
        {name: interval_of(first[name], rarer) for name in shown},
        {name: interval_of(second[name], rarer) for name in shown},
        {name: interval_of(first[name] - second[name], rarer) for name in differing},
    )


def matching_cut_off(score: Values, alerts: float) -> float:
    """The cut-off, to four figures, that alerts on most nearly this share of the rows."""
    levels, counts = np.unique(score, return_counts=True)
    nearest = np.abs(counts[::-1].cumsum()[::-1] / len(score) - alerts).argmin()
    tail = min(MIN_CELL / len(score), 0.5)  # the most extreme values are single patients'
    least, most = np.quantile(score, [tail, 1 - tail], method="nearest")
    return float(f"{levels[nearest].clip(least, most):.4g}")
