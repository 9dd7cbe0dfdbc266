"""The aggregates that a model keeps of its training cohort, to judge new patients by."""

import hashlib
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Self

import numpy as np

from cgain.data.by_column import map_columns
from cgain.data.cohort import Cohort
from cgain.schema import Column, Flags, Values

FEWEST_VALUES = 20  # with fewer, a column's quantiles would be single patients' values
TAIL = 0.005
DIGITS = 4  # the significant ones that are kept


@dataclass(frozen=True)
class Spread:
    """Where a numeric column's values lie. Zeros, which no change of units moves, are left out."""

    low: float  # the signed ends of all but the outermost half percent on each side
    high: float
    small: float  # the same for absolute values, with their median and their ninth decile
    median: float
    large: float
    largest: float
    signed: bool  # whether negative values are more than a stray or two


@dataclass(frozen=True)
class ColumnProfile:
    """One feature. None is what too few patients, or a format 1 model, cannot say."""

    gaps: float | None = None  # their share, with any values too rare to be a level
    shares: list[float] | None = None  # of each level or grade, among the other cells
    mean: float | None = None
    sd: float | None = None
    quartiles: list[float] | None = None
    spread: Spread | None = None


@dataclass(frozen=True)
class Profile:
    """The training cohort, with a `ColumnProfile` for each feature."""

    columns: tuple[ColumnProfile, ...]
    rows: int | None = None
    events: int | None = None
    digest: str | None = None  # `rows_digest` of the training rows
    simulated: bool = False

    @classmethod
    def of(cls, cohort: Cohort) -> Self:
        """Summarise a cohort."""
        return cls(
            tuple(map_columns(profile_column, cohort.schema, cohort.values)),
            len(cohort.outcome),
            int(cohort.outcome.sum()),
            rows_digest(cohort.values, cohort.outcome),
            bool(cohort.simulated),
        )

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        """The reverse of `dataclasses.asdict`."""
        columns = (
            ColumnProfile(**own | {"spread": own["spread"] and Spread(**own["spread"])})
            for own in record["columns"]
        )
        return replace(cls(**record), columns=tuple(columns))


def profile_column(column: Column, values: Values) -> ColumnProfile:
    """Summarise one column's cells, which are NaN in its gaps."""
    seen = np.sort(values[~np.isnan(values)])  # quantiles are found sooner in order
    gaps = round(1 - len(seen) / len(values), 4)
    if len(seen) < FEWEST_VALUES:
        return ColumnProfile(gaps)
    kinds = column.grades or range(len(column.levels))
    counts = np.bincount(np.searchsorted(kinds, seen), minlength=len(kinds))[: len(kinds)]
    shares = (counts / len(seen)).round(3).tolist() or None
    if column.kind != "numeric":
        return ColumnProfile(gaps, shares)
    sd, *quartiles = _rounded(seen.std(), *np.quantile(seen, [0.25, 0.5, 0.75]))
    # The mean is as fine as the sd, which for a column of years takes more digits.
    mean = round(float(seen.mean()), max(kept_decimals(sd), kept_decimals(*_rounded(seen.mean()))))
    spread = None
    if len(sizes := np.abs(seen[seen != 0])) >= FEWEST_VALUES:
        ends, ladder = np.quantile(seen, [TAIL, 1 - TAIL]), [TAIL, 0.5, 0.9, 1 - TAIL]
        low, high, small, median, large, largest = _rounded(*ends, *np.quantile(sizes, ladder))
        signed = low < 0 or bool((seen < 0).sum() >= 3)
        spread = Spread(low, high, small, median, large, largest, signed)
    return ColumnProfile(gaps, shares, mean, sd, quartiles, spread)


def rows_digest(values: Values, outcome: Flags) -> str:
    """A hash of labelled rows, whatever their order. No single row can be tested against it."""
    rows = outcome.astype(np.uint64)
    for cells in values.T:
        bits = np.where(np.isnan(cells), np.inf, cells + 0.0).view(np.uint64)
        rows = (rows ^ bits) * np.uint64(0x9E3779B97F4A7C15)
        rows ^= rows >> np.uint64(29)
    return hashlib.sha256(np.sort(rows).data).hexdigest()[:32]


def kept_decimals(number: float) -> int:
    """The decimals to which a profile's number is known. Below 0, not even its units are."""
    digits = Decimal(repr(number)).normalize()
    return max(DIGITS, len(digits.as_tuple().digits)) - 1 - digits.adjusted()


def _rounded(*numbers: float) -> list[float]:
    return [float(f"{number:.{DIGITS}g}") for number in numbers]
