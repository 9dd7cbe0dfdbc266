"""How new patients, and their gaps, differ from the training cohort."""

import math
from dataclasses import dataclass

import numpy as np

from cgain.report.wording.phrases import number
from cgain.saved.profile import ColumnProfile, kept_decimals, profile_column
from cgain.schema import MIN_CELL, Column, Values
from cgain.validation.sample import Sample


@dataclass(frozen=True)
class Shift:
    """One feature, in training and here. Differences are standardised, and NaN if unknown."""

    name: str
    gaps: tuple[float, float]
    known: int  # the values here
    measure: str = ""  # what `texts` are
    texts: tuple[str, str] = ("–", "–")
    difference: float = math.nan

    @property
    def gap_difference(self) -> float:
        """The standardised difference of the shares of gaps."""
        return _of_shares(*self.gaps)


def compare_cohorts(sample: Sample) -> list[Shift]:
    """Each feature, the most changed first. Empty if the model kept no summary of its cohort."""
    if sample.saved.profile.rows is None:
        return []
    shifts = map(_shift, sample.saved.schema, sample.saved.profile.columns, sample.values.T)
    return sorted(shifts, key=lambda s: -np.nanmax(np.abs([s.difference, s.gap_difference])))


def _shift(column: Column, before: ColumnProfile, values: Values) -> Shift:
    now, known = profile_column(column, values), int((~np.isnan(values)).sum())
    name, gaps = column.name, (before.gaps or 0.0, now.gaps or 0.0)
    if before.mean is not None and before.sd and now.mean is not None and now.sd is not None:
        decimals = max(0, 2 - math.floor(math.log10(before.sd)))
        first, second = (
            f"{_known(mean, decimals)} ({_known(sd, decimals)})"
            for mean, sd in ((before.mean, before.sd), (now.mean, now.sd))
        )
        # Rounded alike, so that a model's coarse mean does not pass for a shift.
        change = round(now.mean, kept_decimals(before.mean)) - before.mean
        difference = change / math.sqrt((before.sd**2 + now.sd**2) / 2)
        return Shift(name, gaps, known, "", (first, second), difference)
    if column.levels and before.shares and now.shares:
        counts = np.bincount(values[~np.isnan(values)].astype(int), minlength=len(column.levels))
        shown = [
            (level, was, share)
            for level, was, share, count in zip(
                column.levels, before.shares, now.shares, counts, strict=True
            )
            if not 0 < min(count, known - count) < MIN_CELL
        ]
        if shown:  # of two levels, the second
            level, was, share = max(shown[::-1], key=lambda s: round(abs(_of_shares(*s[1:])), 2))
            texts = f"{was:.1%}", f"{share:.1%}"
            return Shift(name, gaps, known, f" = {level}", texts, _of_shares(was, share))
    return Shift(name, gaps, known)


def _known(value: float, decimals: int) -> str:
    """To these decimals, or to those that the profile kept."""
    return number(value, max(0, min(decimals, kept_decimals(value))))


def _of_shares(before: float, now: float) -> float:
    """Cohen's h, which unlike the plain form stays finite when a share is 0 or 1."""
    return 2 * (math.asin(math.sqrt(now)) - math.asin(math.sqrt(before)))
