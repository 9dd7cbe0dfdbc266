"""A study's estimates with their uncertainty, and which method leads."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import stdtrit

from cgain.report.comparison.study import Arm, Study
from cgain.report.statistics.bootstrap import Estimate, average, resample, tuned_thresholds
from cgain.report.statistics.chance import beats_chance
from cgain.store.run import Predictions


@dataclass(frozen=True)
class Lead:
    """How far the leading method is ahead of another."""

    over: Arm
    value: float
    margin: float  # half the width of a 95% interval that holds for all pairs at once
    beyond_seeds: bool | None  # larger than retraining explains; None with one seed

    @property
    def interval(self) -> tuple[float, float]:
        """Its 95% interval."""
        return self.value - self.margin, self.value + self.margin

    @property
    def beyond_patients(self) -> bool:
        """Whether it is more than another sample of patients could change."""
        return self.value > self.margin

    @property
    def is_clear(self) -> bool:
        """Whether neither the sample of patients nor the seeds explain it."""
        return self.beyond_patients and self.beyond_seeds is not False


@dataclass(frozen=True, eq=False)
class Ranking:
    """Methods in order of one metric, with the leader's lead over each."""

    rates: list[float]  # averaged over
    estimates: dict[Arm, Estimate]  # the best first
    leads: list[Lead]  # over each of the others, the nearest first

    @property
    def leader(self) -> Arm:
        """The method with the highest score."""
        return next(iter(self.estimates))


class Evidence:
    """Every run of a study, resampled once for all the tables and figures.

    Attributes:
        estimates: For each arm, rate and part, every metric.
        thresholds: For each arm and rate, as `tuned_thresholds` gives them; empty unless the
            study follows the paper.
    """

    def __init__(self, study: Study) -> None:
        self.study = study
        self.thresholds = {
            cell: tuned_thresholds(run.predictions["development"])
            for cell, run in study.runs.items()
            if study.follows_paper
        }
        self.estimates = {
            (*cell, part): resample(run.predictions[part], self.thresholds.get(cell))
            for part in study.parts
            for cell, run in study.runs.items()
        }

    @property
    def resamples(self) -> int:
        """The fewest resamples behind any of its intervals."""
        return min(len(scores["auroc"].draws) for scores in self.estimates.values())

    def estimate(self, arm: Arm, rate: float, metric: str, part: str = "test") -> Estimate:
        """One metric of one finished run."""
        return self.estimates[arm, rate, part][metric]

    @cached_property
    def main(self) -> Ranking:
        """The ranking that the answer rests on: by AUROC, on real patients if the split leaks."""
        return self.ranking("auroc", self.study.parts[-1])

    def predictions(self, arm: Arm, part: str = "") -> Predictions:
        """At the rate that figures show; by default, on the rows that `main` ranks."""
        return self.study.runs[arm, self.study.focus].predictions[part or self.study.parts[-1]]

    @cached_property
    def beats_chance(self) -> bool:
        """Whether the leader's AUROC is more than the best of so many would reach on noise."""
        leader, tried = self.main.leader, len(self.main.estimates)
        return beats_chance(self.main.estimates[leader], self.predictions(leader), tried)

    def ranking(self, metric: str, part: str = "test") -> Ranking:
        """The methods of the fullest rate, averaged over the rates at which they all finished."""
        study = self.study
        arms = study.finished(study.focus).keys()
        rates = [rate for rate in study.rates if arms <= study.finished(rate).keys()]
        means = {arm: average([self.estimate(arm, r, metric, part) for r in rates]) for arm in arms}
        return Ranking(rates, *rank(means))


def rank(estimates: dict[Arm, Estimate]) -> tuple[dict[Arm, Estimate], list[Lead]]:
    """The highest first, and its lead over each of the others.

    The best of several looks better than it is. Intervals that hold for every pair at once
    (the bootstrap's largest studentised deviation) stay valid whichever pair is then picked.
    """
    ranked = dict(sorted(estimates.items(), key=lambda item: -np.nan_to_num(item[1].value)))
    (_, best), *others = ranked.items()
    deviations = [_deviation(*pair) for pair in combinations(ranked.values(), 2)]
    studentised = [np.abs(each) / each.std() for each in deviations if each.std() > 0]
    critical = np.quantile(np.max(studentised, axis=0), 0.95) if studentised else 0.0
    leads = [
        Lead(arm, best.value - other.value, critical * deviation.std(), _beyond_seeds(best, other))
        # `combinations` gives the leader's pairs first.
        for (arm, other), deviation in zip(others, deviations, strict=False)
    ]
    return ranked, leads


def _deviation(first: Estimate, second: Estimate) -> np.ndarray:
    """A resample in which the score is undefined counts as the largest deviation seen."""
    deviation = (first.draws - second.draws) - (first.value - second.value)
    return np.nan_to_num(deviation, nan=np.abs(np.nan_to_num(deviation)).max())


def _beyond_seeds(first: Estimate, second: Estimate) -> bool | None:
    """Welch's t test, at 5%, on the seeds' scores."""
    counts = np.array([len(first.seeds), len(second.seeds)])
    if counts.min() < 2:
        return None
    variances = np.array([first.seeds.var(ddof=1), second.seeds.var(ddof=1)]) / counts
    if not variances.any():
        return first.value > second.value
    freedom = variances.sum() ** 2 / (variances**2 / (counts - 1)).sum()
    return bool(first.value - second.value > stdtrit(freedom, 0.975) * np.sqrt(variances.sum()))
