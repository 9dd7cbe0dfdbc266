"""Every number of a validation, and those numbers as metrics.csv."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from cgain.errors import require
from cgain.report.statistics.existing import Paired, Score, against_score
from cgain.report.statistics.groups import Group, measure_groups
from cgain.report.statistics.measures import Interval, Measures, measure, rarer_outcome, select
from cgain.report.statistics.sample_size import validation_needs
from cgain.report.statistics.smooth import smooth_calibration
from cgain.report.statistics.thresholds import at_threshold, default_thresholds
from cgain.schema import MIN_CELL, Flags
from cgain.validation.labelled import MODEL
from cgain.validation.sample import Sample
from cgain.validation.shift import compare_cohorts

COLUMNS = ("predictor", "group", "metric", "value", "low", "high")
ALL = "all"
Record = tuple[str, str, str, float, float, float]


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

    def records(self) -> Iterator[Record]:
        """The rows of metrics.csv. A measure that is undefined has none."""
        parts = [
            (f"{name}={p.group.label}", p) for name, own in self.subgroups.items() for p in own
        ]
        for label, part in [(ALL, self.overall), *parts]:
            for predictor, measures in self._measures(part):
                for metric, each in measures.items():
                    if not math.isnan(each.value) or not math.isnan(each.low):
                        yield predictor, label, metric, each.value, each.low, each.high

    def _measures(self, part: Part) -> Iterator[tuple[str, Measures]]:
        yield MODEL, part.group.measures | _counts(part.group.rows, part.group.events)
        for threshold, measures in part.alerts.items():
            yield MODEL, {f"{name}_at_{threshold:g}": each for name, each in measures.items()}
        for name, paired in part.pairs.items():
            differences = {f"{metric}_difference": d for metric, d in paired.difference.items()}
            yield name, paired.score | differences | _counts(paired.rows, paired.events)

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


def _counts(rows: int, events: int) -> Measures:
    return {"rows": Interval(rows, rows, rows), "events": Interval(events, events, events)}
