"""The measures within subgroups or sites. Small groups are pooled, and not named."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cgain.data.summary.bins import pool_small_cells
from cgain.report.statistics.measures import Measures, measure, select
from cgain.schema import OTHER, Flags, Indices
from cgain.store.run import Predictions

MOST_GROUPS = 40
BLANK = "(blank)"


@dataclass(frozen=True, eq=False)
class Group:
    """Some rows of a set of predictions, and their measures."""

    label: str
    members: Flags
    events: int
    measures: Measures

    @property
    def rows(self) -> int:
        """How many members it has."""
        return int(self.members.sum())


def measure_groups(predictions: Predictions, labels: Sequence[str], codes: Indices) -> list[Group]:
    """`codes` holds each row's place in `labels`, or -1. Empty if no group may be named."""
    among = np.unique(predictions.patient)
    groups = []
    for label, members in name_groups(predictions, labels, codes):
        own = select(predictions, members)
        groups.append(Group(label, members, int(own.outcome.sum()), measure(own, among)))
    return groups


def name_groups(
    predictions: Predictions, labels: Sequence[str], codes: Indices
) -> list[tuple[str, Flags]]:
    """Each group's rows. None has 1 to 4 patients with either outcome, even by subtraction."""
    labels = [*labels, BLANK]
    codes = np.where(codes < 0, len(labels) - 1, codes).astype(np.int64)
    cells = 2 * len(labels)
    distinct = np.unique(
        predictions.patient.astype(np.int64) * cells + 2 * codes + predictions.outcome
    )
    counts = np.bincount(distinct % cells, minlength=cells).reshape(-1, 2)
    named = pool_small_cells(np.column_stack([counts.sum(1), counts]), MOST_GROUPS)
    named = [code for code in named if labels[code] != OTHER]  # what was pooled before stays so
    groups, rest = [(labels[code], codes == code) for code in named], ~np.isin(codes, named)
    return [*groups, (OTHER, rest)] if named and rest.any() else groups
