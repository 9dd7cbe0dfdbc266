"""Recognising a patient's identifier by how it behaves."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgain.schema import Flags, Indices
from cgain.tables.cells import Cells
from cgain.tables.numbers import matching
from cgain.tables.plan import names, shapes
from cgain.tables.plan.answers import Answer
from cgain.tables.plan.copies import FEW_ROWS
from cgain.tables.plan.questions import Question
from cgain.tables.plan.resemblance import Witnesses, certainty_for, combine, likeness, row_codes
from cgain.tables.plan.shapes import MANY

_MOST_WITNESSES = 40
_MOST_ROWS_OF_A_MEASUREMENT = 100
_CODE = r"^[^ /]*\d[^ /]*$"
_LONG_CODE = r"^[^ ]*\d{5}[^ ]*$|^[0-9a-f-]{12,}$"


def identifier_keys(text: pa.Array) -> pa.Array:
    """007, 7 and 7.0 are one patient; 12.1 and 12.10 may be two."""
    return pc.replace_substring_regex(text, r"^0*(\d+)(?:\.0)?$", r"\1")


def number_patients(cells: Cells) -> Indices:
    """Equal for rows that share an identifier. A row with none is a patient of its own.

    But where each identifier is written once, above blanks, those rows are that patient's too.
    """
    if _is_written_once(cells):
        return np.cumsum(~cells.gap[cells.by_row])
    by_value = identifier_keys(cells.text).dictionary_encode().indices.to_numpy()
    own = len(by_value) + np.arange(len(cells.by_row))
    return np.where(cells.gap[cells.by_row], own, by_value[cells.by_row])


def _is_written_once(cells: Cells) -> bool:
    starts = np.flatnonzero(~cells.gap[cells.by_row])
    if cells.counts.max() != 1 or starts[0] or len(starts) > 0.8 * len(cells.by_row):
        return False
    return bool(np.diff(starts, append=len(cells.by_row)).max() <= _MOST_ROWS_OF_A_MEASUREMENT)


@dataclass(frozen=True, eq=False)
class Suspect:
    """A column that is, or may be, the patient's identifier."""

    cells: Cells
    verdict: Literal["patient", "code", "number"]  # the last two only may be patients
    evidence: str
    likeness: float = 0

    def question(self) -> Question:
        """Whether it tells patients apart. The safe answer is that it does."""
        name, patients = self.cells.name, np.count_nonzero(self.cells.counts)
        other = "categorical" if self.verdict == "code" else "numeric"
        kind = "a hospital, a diagnosis or the like" if other == "categorical" else "a measurement"
        return Question(
            name,
            f"may tell {patients:,} patients apart: {self.evidence}.",
            (Answer("it does", "role", "patient"), Answer(f"it is {kind}", "type", other)),
            safe="It is left out, and rows that share it stay together.",
        )


def find_identifiers(
    candidates: Collection[Cells], columns: Sequence[Cells], outcome: Flags | None
) -> list[Suspect]:
    """The candidates that repeat as a patient's identifier would, judged by all the columns."""
    repeating = [cells for cells in candidates if _could_identify(cells)]
    if not repeating:
        return []
    varied = (cells for cells in columns if np.count_nonzero(cells.counts) > 1)
    jury = _Jury([c for c, _ in zip(varied, range(_MOST_WITNESSES), strict=False)], outcome)
    certainty = certainty_for(len(repeating))
    judged = [suspect for cells in repeating if (suspect := _judge(cells, jury, certainty))]
    # Beside an identifier, a number that is constant for each patient is a measurement.
    coded = [suspect for suspect in judged if suspect.verdict != "number"]
    return coded or sorted(judged, key=lambda suspect: suspect.likeness)[-1:]


def _could_identify(cells: Cells) -> bool:
    distinct, filled = np.count_nonzero(cells.counts), cells.counts.sum()
    if distinct < MANY / 2:
        return False
    if names.names_patients(cells.name, holds_words=shapes.is_mostly_words(cells)):
        return len(np.unique(number_patients(cells))) < len(cells.by_row)
    if names.names_records(cells.name) and _is_written_once(cells):
        return True
    is_code = not _has_fractions(cells) or np.mean(cells.counts[~cells.gap] > 1) > 0.8
    return bool(is_code and distinct < filled and 2 * filled >= len(cells.by_row))


def _has_fractions(cells: Cells) -> bool:
    return not shapes.is_mostly_words(cells) and shapes.whole_numbers(cells) is None


class _Jury:
    """The other columns, and the outcome."""

    def __init__(self, columns: Sequence[Cells], outcome: Flags | None) -> None:
        self.columns, codes = columns, [row_codes(cells) for cells in columns]
        numeric = [not shapes.is_mostly_words(c) and len(c.counts) > 3 for c in columns]
        known = np.zeros(len(codes[0]), np.int64) if outcome is None else outcome.astype(np.int64)
        self.witnesses = Witnesses.of([*codes, known], [*numeric, False])
        self.is_first_copy = np.zeros(len(known), bool)
        self.is_first_copy[np.unique(combine(codes), return_index=True)[1]] = True

    def likeness(
        self, cells: Cells, key: Indices, certainty: float, *, ordered: bool
    ) -> tuple[float, bool]:
        """In the outcome; and whether in several other columns, one of them a measurement."""
        *others, outcome = likeness(key, self.witnesses, certainty, ordered=ordered)
        alike = (np.array(others) > 0.5) & [column is not cells for column in self.columns]
        measured = (alike & self.witnesses.numeric[:-1]).any()
        return float(outcome), bool(measured and alike.sum() >= max(2, len(alike) / 5))


def _judge(cells: Cells, jury: _Jury, certainty: float) -> Suspect | None:
    words, counts = shapes.is_mostly_words(cells), np.sort(cells.counts[cells.counts > 0])
    if names.names_patients(cells.name, holds_words=words):
        return Suspect(cells, "patient", "its name")
    if _is_written_once(cells):
        return Suspect(cells, "patient", "it is written once, above each patient's rows")
    size = shapes.usual_size(counts[:-1])  # the commonest value may stand for "unknown"
    is_small, is_many = size <= FEW_ROWS, len(counts) > MANY
    is_named, digits = names.names_records(cells.name), _digits(cells)
    is_code = words or is_named or digits >= 5 or shapes.has_leading_zeros(cells)
    if not is_code and size > _MOST_ROWS_OF_A_MEASUREMENT:
        return None
    key = row_codes(cells)
    if _has_fractions(cells) and not is_named:  # only the outcome can tell it from a measurement
        key = np.where(jury.is_first_copy, key, -1)
        outcome, _ = jury.likeness(cells, key, certainty, ordered=True)
        evidence = "rows that share a value share their outcome"
        return Suspect(cells, "number", evidence, outcome) if is_many and outcome > 0.7 else None
    leads = not is_code and _leads_the_table(cells, key)
    if not is_code and not leads:
        key = np.where(jury.is_first_copy, key, -1)
    outcome, others = jury.likeness(cells, key, certainty, ordered=not is_code)
    if leads and (any_order := jury.likeness(cells, key, certainty, ordered=False)[0]) > 0.95:
        outcome = any_order  # the patients were numbered after sorting them by outcome
    if outcome > (0.3 if is_small and is_many else 0.5 if is_many else 0.8):
        evidence = "rows that share a value share their outcome"
    elif others and (is_small or is_code or leads):
        evidence = "rows that share a value are alike in other columns"
    else:
        return _by_shape(cells, counts, is_small, is_named, digits, is_code or leads)
    if not is_code and not leads:
        return Suspect(cells, "number", evidence, outcome)
    is_even, is_group = counts[-2] <= counts.sum() / 10, names.names_groups(cells.name)
    if (is_small and (outcome > 0.8 or not is_group)) or (is_named and not is_group):
        return Suspect(cells, "patient", evidence)
    if outcome > 0.8 and is_even and (is_named or is_many):
        return Suspect(cells, "patient", evidence)
    return Suspect(cells, "code", evidence) if outcome > 0.8 or (is_even and not is_group) else None


def _by_shape(
    cells: Cells, counts: Indices, is_small: bool, is_named: bool, digits: int, is_code: bool
) -> Suspect | None:
    """Where a value's rows are not shown to be alike, as when few repeat."""
    filled, is_group = int(counts.sum()), names.names_groups(cells.name)
    numbers = shapes.whole_numbers(cells)
    if numbers is not None and shapes.is_too_distinct(numbers, filled):
        return Suspect(cells, "patient", "its numbers run on, and a few repeat")
    is_long = digits >= 6 or (numbers is None and digits >= 5)
    if is_small and (is_named or is_long) and (filled - len(counts) > 2 or is_named):
        is_patient = not is_group or len(counts) > filled / 2
        return Suspect(cells, "patient", "a few rows share each code") if is_patient else None
    if is_group or len(counts) <= MANY or not is_code:
        return None
    is_regular = np.mean(counts == np.median(counts)) > 0.8
    is_nearly_unique = np.median(counts) == 1
    if is_nearly_unique and (numbers is not None or cells.share(matching(cells.text, _CODE)) < 0.9):
        return None
    if is_regular and counts[-2] < 8:
        return Suspect(cells, "patient", "a few rows share each code")
    if is_long and counts[-2] <= 3 * np.median(counts):
        return Suspect(cells, "code", "it holds long codes, and none is common")
    return None


def _digits(cells: Cells) -> int:
    """Of a code. Long codes with letters count as five."""
    if (numbers := shapes.whole_numbers(cells)) is not None:
        return shapes.digits_of_code(numbers)
    return 5 if cells.share(matching(cells.text, _LONG_CODE)) > 0.9 else 0


def _leads_the_table(cells: Cells, key: Indices) -> bool:
    """Whether each value's rows are together, as when a table is listed by patient."""
    runs = np.count_nonzero(np.diff(key[key >= 0])) + 1
    return bool(runs == np.count_nonzero(cells.counts) < 0.9 * cells.counts.sum())
