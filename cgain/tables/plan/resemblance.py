"""Whether rows that share a key are alike in other ways, as one patient's rows are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from cgain.schema import Flags, Indices, Values
from cgain.tables.cells import Cells
from cgain.tables.plan.shapes import is_mostly_words

_MOST_PAIRS, _PAIRS_A_VALUE = 3000, 8


def row_codes(cells: Cells) -> Indices:
    """Equal for equal cells, and -1 for gaps. Numbers keep their order."""
    if is_mostly_words(cells):
        codes = cells.text.dictionary_encode().indices.to_numpy().astype(np.int64)
    else:
        codes = np.unique(cells.readings.likeliest(cells.decimal), return_inverse=True)[1]
    return np.where(cells.gap, -1, codes)[cells.by_row]


def combine(columns: Iterable[Indices]) -> Indices:
    """One code for each combination, in lexical order."""
    key: Indices = np.zeros(1, np.int64)
    for codes in columns:
        size = int(codes.max()) + 2
        if (int(key.max()) + 1) * size >= 2**62:
            key = np.unique(key, return_inverse=True)[1]
        key = key * size + codes + 1
    return np.unique(key, return_inverse=True)[1]


@dataclass(frozen=True, eq=False)
class Witnesses:
    """Columns in which rows are compared."""

    cells: Values  # (rows, witnesses): codes, which for numbers are ranks; NaN for a gap
    numeric: Flags

    @classmethod
    def of(cls, columns: Sequence[Indices], numeric: Sequence[bool]) -> "Witnesses":
        """From each column's `row_codes`, and whether their order means anything."""
        cells = np.column_stack(columns).astype(np.float32)
        cells[cells < 0] = np.nan
        return cls(cells, np.array(numeric))  # type: ignore[arg-type]

    @classmethod
    def of_outcome(cls, outcome: Flags) -> "Witnesses":
        """The outcome alone."""
        return cls.of([outcome.astype(np.int64)], [False])

    def distance(self, rows: Indices, others: Indices) -> Values:
        """(pairs, witnesses): the difference in rank for a number, and else 0 or 1."""
        difference = abs(self.cells[rows] - self.cells[others])
        return np.where(self.numeric, difference, np.minimum(difference, 1))


def likeness(
    key: Indices, witnesses: Witnesses, certainty: float, *, ordered: bool = True
) -> Values:
    """For each witness, from 0 to about 1: how much closer rows are when they share the key.

    They are compared with any rows or, if the key is ordered, with rows whose key is the next one.
    Those are strangers if the key is an identifier, and just as close if it is a measurement.
    A likeness counts only if it exceeds `certainty` standard errors.
    """
    random = np.random.default_rng(0)
    rows = random.permutation(np.flatnonzero(key >= 0))
    rows = rows[np.argsort(key[rows], kind="stable")]
    starts = np.flatnonzero(np.diff(key[rows], prepend=-1))
    places = np.flatnonzero(np.diff(key[rows]) == 0)
    # A value that fills much of the column, such as 0 for "not done", must not outvote the rest.
    places = places[places - starts[np.searchsorted(starts, places, "right") - 1] < _PAIRS_A_VALUE]
    if len(places) < 5 or len(starts) < 2:
        return np.zeros(len(witnesses.numeric))
    places = random.permutation(places)[:_MOST_PAIRS]
    following = np.searchsorted(starts, places, "right")
    following[following == len(starts)] = len(starts) - 2
    sizes = np.diff(starts, append=len(rows))[following]
    neighbours = starts[following] + (random.random(len(places)) * sizes).astype(np.int64)
    same, next_, any_ = (
        witnesses.distance(rows[places], rows[others])
        for others in (places + 1, neighbours, random.integers(len(rows), size=len(places)))
    )
    next_ = next_ if ordered else any_
    known = ~np.isnan(same + next_ + any_)
    pairs = np.maximum(known.sum(0), 1)
    same, next_, any_ = (np.where(known, each, 0) for each in (same, next_, any_))
    gain, middle = (next_ - same).sum(0) / pairs, (next_ + same).sum(0) / (2 * pairs)
    variance = (next_**2 + same**2).sum(0) / (2 * pairs) - middle**2
    is_sure = gain > certainty * np.sqrt(2 * np.maximum(variance, 0) / pairs)
    # A gain over neighbours that are close already must count for little.
    scale = np.maximum(0.7 * any_.sum(0), next_.sum(0)) / pairs
    return np.divide(gain, scale, out=np.zeros(len(gain)), where=is_sure)


def certainty_for(tests: int) -> float:
    """The more keys are tried, the more it takes to rule out chance."""
    return max(3.5, 2 + float(np.sqrt(2 * np.log(max(tests, 1)))))
