"""The rows and columns on which leaks are sought."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from cgain.schema import Column, Flags, Indices, Schema, Values
from cgain.tables.plan.leaks.association import Association
from cgain.tables.plan.leaks.names import meaning

_MOST_CELLS = 2_000_000
_ROWS_OF_A_CLASS = (250, 10_000)  # the least and the most that the limit on cells may allow
_FEWEST_TIMES = 6  # distinct values, below which a column holds grades


class LeakSample:
    """Enough rows to judge a table by, in random order, with the features first and then dates."""

    def __init__(
        self,
        schema: Schema,
        values: Values,
        outcome: Flags,
        patients: Indices | None,
        dates: Mapping[str, Values],
    ) -> None:
        self.columns = (*schema, *map(Column, dates))
        self.names = [column.name for column in self.columns]
        rows = _choose_rows(outcome, patients, len(self.columns))
        self.outcome = outcome[rows]
        self.values = np.column_stack([values[rows], *(days[rows] for days in dates.values())])
        self.meanings = np.array([meaning(name) for name in self.names])
        self.is_date = np.arange(len(self.columns)) >= len(schema)
        self.is_numeric = np.array([column.kind == "numeric" for column in self.columns])
        self.is_binary = np.array([column.kind == "binary" for column in self.columns])
        # A score with six grades or more rises smoothly enough to count as a measurement.
        self.is_measured = self.is_numeric & [not 0 < len(c.grades) < 6 for c in self.columns]

    @cached_property
    def association(self) -> Association:
        """Of every column, with each category in the place of its rate of the outcome."""
        scores = self.values.copy()
        for place in np.flatnonzero(~self.is_numeric & ~self.is_binary):
            seen = ~np.isnan(scores[:, place])
            scores[seen, place] = _rates(scores[seen, place].astype(np.int64), self.outcome[seen])
        return Association(scores, self.outcome)

    @cached_property
    def is_duration(self) -> Flags:
        """The columns that are shaped like a length of time."""
        return self.is_numeric & ~self.is_date & like_durations(self.values, self.outcome)


def like_durations(values: Values, outcome: Flags) -> Flags:
    """The columns that are not negative, take many values and, in one class, start near zero."""
    ranked = np.sort(values, axis=0)
    near_zero = _quantile(ranked, 0.9) / 5
    starts = np.fmin(*(_quantile(np.sort(values[r], axis=0), 0.05) for r in (outcome, ~outcome)))
    varied = (ranked[1:] > ranked[:-1]).sum(0) + 1 >= _FEWEST_TIMES
    return varied & (_quantile(ranked, 0.01) >= 0) & (starts <= near_zero)


def _quantile(ranked: Values, share: float) -> Values:
    places = (share * (~np.isnan(ranked)).sum(0)).astype(np.int64)
    return ranked[places, np.arange(ranked.shape[1])]


def _choose_rows(outcome: Flags, patients: Indices | None, columns: int) -> Indices:
    """One row of a patient in each class: more would make a chance link look certain."""
    random = np.random.default_rng(0)
    rows = random.permutation(len(outcome))
    if patients is not None:
        rows = rows[np.sort(np.unique((2 * patients + outcome)[rows], return_index=True)[1])]
    most = int(np.clip(_MOST_CELLS // (2 * max(1, columns)), *_ROWS_OF_A_CLASS))
    return random.permutation(np.r_[rows[outcome[rows]][:most], rows[~outcome[rows]][:most]])


def _rates(levels: Indices, outcome: Flags) -> Values:
    """Each fifth of the rows gets the others' rates; its own would flatter many levels."""
    if not len(levels):
        return np.empty(0)
    part = np.empty(len(levels), np.int64)
    part[np.argsort(outcome, kind="stable")] = np.arange(len(levels)) % 5
    counts = np.zeros((levels.max() + 1, 5, 2))
    np.add.at(counts, (levels, part, outcome.astype(np.int64)), 1)
    others = (counts.sum(1, keepdims=True) - counts)[levels, part]
    return (others[:, 1] + outcome.mean()) / (others.sum(1) + 1)
