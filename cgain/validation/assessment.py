"""Every number of a validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from cgain.errors import require
from cgain.report.statistics.existing import Paired, Score, against_score
from cgain.report.statistics.groups import Group, measure_groups
from cgain.report.statistics.measures import Measures, measure, rarer_outcome, select
from cgain.report.statistics.sample_size import validation_needs
from cgain.report.statistics.smooth import smooth_calibration
from cgain.report.statistics.thresholds import at_threshold, default_thresholds
from cgain.schema import MIN_CELL, Flags
from cgain.validation.sample import Sample
from cgain.validation.shift import compare_cohorts

ALL = "all"


@dataclass(frozen=True, eq=False)
class Part:
    """All the rows, or one subgroup."""

    group: Group
    alerts: dict[float, Measures]  # by threshold
    pairs: dict[str, Paired]  # by score, where enough of the rows have it


def check_thresholds(thresholds: Sequence[float]) -> list[float]:
    """In order, without repeats."""
    for each in thresholds:
        holds = isinstance(each, Real) and 0 < each < 1
        require(holds, "A threshold", each, "a risk between 0 and 1, such as 0.2 for 20%")
    return sorted(set(map(float, thresholds)))


class Assessment:
    """A sample's measures, overall and by subgroup. Subgroups get only stated `thresholds`."""

    def __init__(self, sample: Sample, thresholds: Sequence[float] = ()) -> None:
        self.sample, predictions = sample, sample.predictions
        self.patients = np.unique(predictions.patient)
        stated, outcome = check_thresholds(thresholds), predictions.outcome
        everyone = Group(ALL, np.ones(len(outcome), bool), int(outcome.sum()), measure(predictions))
        self.overall = self._part(everyone, stated or default_thresholds(predictions))
        self.subgroups = {
            by.name: [
                self._part(group, stated)
                for group in measure_groups(predictions, by.labels, by.codes)
            ]
            for by in sample.subgroups
        }
        self.curve = smooth_calibration(predictions)
        self.needs = validation_needs(predictions)
        self.shifts = compare_cohorts(sample)

    def _part(self, group: Group, thresholds: Sequence[float]) -> Part:
        own = select(self.sample.predictions, group.members)
        pairs = {score.name: self._pair(score, group.members) for score in self.sample.scores}
        alerts = {threshold: at_threshold(own, threshold) for threshold in thresholds}
        return Part(group, alerts, {name: paired for name, paired in pairs.items() if paired})

    def _pair(self, score: Score, members: Flags) -> Paired | None:
        predictions, rows = self.sample.predictions, members & score.known
        if not rows.all() and rarer_outcome(select(predictions, rows)) < MIN_CELL:
            return None
        own = replace(score, values=score.values[members])
        return against_score(select(predictions, members), own, self.patients)
