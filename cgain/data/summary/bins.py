"""Histograms that show a feature's shape and no single patient."""

from dataclasses import dataclass

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.summary.records import BinsSummary, Histograms
from cgain.schema import MIN_CELL, OTHER, Column, Flags, Indices, Values

MIN_SAMPLE = 4 * MIN_CELL  # so that a whole cell lies beyond each quartile
MAX_LEVELS = 12


def described_rows(cohort: Cohort) -> Indices:
    """A patient's first row with each outcome, so that a count of rows is a count of patients."""
    if cohort.groups is None:
        return np.arange(len(cohort.outcome))
    return np.sort(np.unique(2 * cohort.groups + cohort.outcome, return_index=True)[1])


@dataclass(frozen=True, eq=False)
class NumericBins:
    """Equal bins between round numbers. The two outer bins also take what lies beyond them."""

    start: float
    width: float
    count: int

    def describe(self) -> BinsSummary:
        """The bins, as a run stores them."""
        return {"start": self.start, "width": self.width, "count": self.count}

    def thousandths(self, values: Values) -> list[int] | None:
        """Each bin's share, with sparse bins levelled; None if too few can be shown."""
        # The nudge keeps 0.3, which is 2.999… widths of 0.1, in the bin that starts at 0.3.
        position = np.clip((values - self.start) / self.width + 1e-6, 0, self.count - 1)
        counts = np.bincount(position.astype(int), minlength=self.count)
        return _thousandths(spread_sparse(counts), len(values))


@dataclass(frozen=True, eq=False)
class LevelBins:
    """One bin for each common level. Rare levels, whose very names could identify, share one."""

    labels: list[str]
    bin_of_level: Indices

    def describe(self) -> BinsSummary:
        """The bins, as a run stores them."""
        return {"labels": self.labels}

    def thousandths(self, values: Values) -> list[int] | None:
        """Each bin's share, with small counts as 0; None if too few can be shown."""
        counts = np.bincount(self.bin_of_level[values.astype(int)], minlength=len(self.labels))
        return _thousandths(np.where(counts < MIN_CELL, 0, counts), len(values))


Bins = NumericBins | LevelBins


def choose_bins(column: Column, values: Values, outcome: Flags) -> Bins | None:
    """The bins for one column of the described rows; None if too few cells were observed."""
    seen = ~np.isnan(values)
    observed = values[seen]
    if len(observed) < MIN_SAMPLE:
        return None
    if column.kind == "numeric":
        positives = int(outcome[seen].sum())
        return _numeric_bins(observed, smaller_class=min(positives, len(observed) - positives))
    counts = np.bincount(observed.astype(int), minlength=len(column.levels))
    named = common_levels(counts)
    # The bins are those of every stored run. Only levels that the table names keep their names.
    shown, _ = named_levels(column, observed.astype(int), outcome[seen])
    labels = [column.levels[level] if level in shown else OTHER for level in named]
    bin_of_level = np.full(len(counts), len(named))
    bin_of_level[named] = np.arange(len(named))
    return LevelBins([*labels, OTHER] if len(named) < len(counts) else labels, bin_of_level)


def common_levels(counts: Indices, most: int = MAX_LEVELS) -> list[int]:
    """The `most` commonest of the levels that enough patients share, in their own order."""
    commonest = np.argsort(-counts, kind="stable")[:most]
    return sorted(int(level) for level in commonest if counts[level] >= MIN_CELL)


def named_levels(column: Column, levels: Indices, positive: Flags) -> tuple[list[int], Indices]:
    """The levels that may be named, and every level's counts: by outcome, if any can be shown."""
    negatives, positives = (
        np.bincount(levels[rows], minlength=len(column.levels)) for rows in (~positive, positive)
    )
    table = np.column_stack([negatives + positives, negatives, positives])
    if named := pool_small_cells(table):
        return named, table
    return pool_small_cells(table[:, :1]), table[:, :1]


def pool_small_cells(counts: Indices, most: int = MAX_LEVELS) -> list[int]:
    """The levels to name. The rest are pooled, so no small cell follows even by subtraction."""

    def is_small(row: Indices) -> bool:
        return bool(((row > 0) & (row < MIN_CELL)).any())

    named = [level for level in common_levels(counts[:, 0], most) if not is_small(counts[level])]
    while is_small(counts.sum(0) - counts[named].sum(0)) and named:
        named.remove(min(named, key=lambda level: counts[level, 0]))
    return named


def by_outcome(bins: Bins, values: Values, outcome: Flags) -> Histograms:
    """The histograms, in thousandths, of the negative and then the positive rows."""
    return [bins.thousandths(values[~outcome]), bins.thousandths(values[outcome])]


def spread_sparse(counts: Indices) -> Values:
    """Level each stretch of sparse bins, or empty it if even together they are too few."""
    sparse = counts < MIN_CELL
    stretch = np.cumsum(~sparse)[sparse]
    total = np.bincount(stretch, counts[sparse])[stretch]
    spread = counts.astype(float)
    spread[sparse] = np.where(total < MIN_CELL, 0, total) / np.bincount(stretch)[stretch]
    return spread


def levelled(shares: Values, patients: float = 0) -> Flags:
    """The bins that `spread_sparse` seems to have levelled, in a histogram of so many `patients`.

    They are flat stretches that are low enough, given that up to half may have been withheld.
    """
    is_low = shares * patients <= 2 * MIN_CELL * shares.sum()
    stretch = np.cumsum(np.diff(shares, prepend=np.nan) != 0)
    return (np.bincount(stretch)[stretch] >= 3) & (shares > 0) & is_low


def _thousandths(counts: Values, total: int) -> list[int] | None:
    """None if most of the `total` was withheld: what is left would give the wrong shape."""
    if 2 * counts.sum() <= total:
        return None
    return np.rint(1000 * counts / counts.sum()).astype(int).tolist()


def _numeric_bins(observed: Values, smaller_class: int) -> NumericBins:
    tail = max(MIN_CELL, len(observed) // 100)
    inner = np.sort(observed)[tail:-tail]
    low, high = inner[0], inner[-1]
    steps = np.diff(inner)
    resolution = steps[steps > 0].min() if high > low else 1.0
    wanted = max((high - low) / np.clip(2 * np.sqrt(smaller_class), 10, 40), resolution)
    unit = 10.0 ** np.floor(np.log10(wanted))
    width = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= wanted * (1 - 1e-6))
    start = np.floor(low / width) * width
    if width >= 1 and (inner == np.rint(inner)).all():
        start -= 0.5  # whole numbers then sit inside their bins, not on the edges
    return NumericBins(float(start), float(width), int((high - start) / width + 1e-6) + 1)
