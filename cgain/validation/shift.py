"""How new patients, and their gaps, differ from the training cohort."""

import math
from dataclasses import dataclass

import numpy as np

from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.wording.phrases import number
from cgain.saved.profile import ColumnProfile, profile_column
from cgain.schema import MIN_CELL, Column, Values
from cgain.tables.wording import listed
from cgain.validation.sample import Sample

MARKED = 0.3  # a standardised difference that is worth naming
MOST_ROWS = 60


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


def shift_sentences(shifts: list[Shift], sample: Sample) -> str:
    """The outcome's share, and the features whose values or gaps have changed most."""
    profile, rows = sample.saved.profile, len(sample.values)
    if not profile.rows or profile.events is None:
        return (
            "This model holds no summary of its training cohort, so these patients cannot be "
            "compared with it, or told from it. A model fitted by this version of cgain does."
        )

    def marked(differences: list[tuple[str, float, int]]) -> str:
        # Each must also be three standard errors, or small samples would always differ.
        sizes = {n: abs(d) for n, d, count in differences if abs(d) > max(MARKED, 3 / count**0.5)}
        return listed(sorted(sizes, key=sizes.__getitem__, reverse=True))

    values = marked([(s.name, s.difference, s.known) for s in shifts if s.known])
    gaps = marked([(s.name, s.gap_difference, rows) for s in shifts])
    before, now = np.mean([shift.gaps for shift in shifts], axis=0)
    share = profile.events / profile.rows
    sentences = [
        f"In training, {1 - share if sample.opposite else share:.1%} had the outcome.",
        f"These patients differ from that cohort in {values}."
        if values
        else "No feature's values differ markedly from that cohort's.",
    ]
    if before or now:
        change = f"; the change is marked in {gaps}" if gaps else ""
        sentences.append(f"Here {now:.1%} of cells are gaps, against {before:.1%}{change}.")
    return " ".join(sentences)


def shift_table(shifts: list[Shift], sample: Sample) -> TextTable | None:
    """A row for each of the most changed features."""
    if not shifts or sample.seen == "training":
        return None
    rows = [
        Row(
            [
                shift.name + shift.measure,
                *shift.texts,
                "–" if math.isnan(shift.difference) else number(shift.difference, 2),
                *(number(100 * share) for share in shift.gaps),
            ]
        )
        for shift in shifts[:MOST_ROWS]
    ]
    columns = [
        *headings("Feature"),
        *headings("Training", "Here", "Standardised difference", group="Values"),
        *headings("Training", "Here", group="Gaps (%)"),
    ]
    notes = [
        "The most changed first. A number has its mean (sd), and a category the share of the level "
        "that changed most. A dash stands for too few patients to show."
    ]
    if len(shifts) > MOST_ROWS:
        notes.append(f"The other {len(shifts) - MOST_ROWS:,} features changed less.")
    return TextTable("shift", "These patients beside the training cohort", columns, rows, notes)


def _shift(column: Column, before: ColumnProfile, values: Values) -> Shift:
    now, known = profile_column(column, values), int((~np.isnan(values)).sum())
    name, gaps = column.name, (before.gaps or 0.0, now.gaps or 0.0)
    if before.mean is not None and before.sd and now.mean is not None and now.sd is not None:
        decimals = max(0, 2 - math.floor(math.log10(before.sd)))
        first, second = (
            f"{number(mean, decimals)} ({number(sd, decimals)})"
            for mean, sd in ((before.mean, before.sd), (now.mean, now.sd))
        )
        difference = (now.mean - before.mean) / math.sqrt((before.sd**2 + now.sd**2) / 2)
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


def _of_shares(before: float, now: float) -> float:
    """Cohen's h, which unlike the plain form stays finite when a share is 0 or 1."""
    return 2 * (math.asin(math.sqrt(now)) - math.asin(math.sqrt(before)))
