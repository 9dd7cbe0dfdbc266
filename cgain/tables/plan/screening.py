"""Recognising columns that are not measurements: identifiers, dates and free text."""

import numpy as np
import pyarrow.compute as pc

from cgain.schema import Values
from cgain.tables.cells import Cells
from cgain.tables.numbers import matching
from cgain.tables.plan import names, shapes
from cgain.tables.plan.answers import Answer
from cgain.tables.plan.entries import DATE_TYPES
from cgain.tables.plan.questions import Question
from cgain.tables.plan.shapes import MANY

IDENTIFIER, DATE, FREE_TEXT = "an identifier", "dates or times", "free text"
SCATTERED = f"{IDENTIFIER} or {FREE_TEXT}"
NO_VALUES = "no values"

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# A time zone can carry 9999-12-31, which stands for "not yet", into the year 10000.
_DATE = (
    r"^(\d{4,5}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})|(19|20)\d\d-[01]\d|"
    rf"\d\d?[-. ]*{_MONTH}[-, ]*\d{{2,4}}|{_MONTH}[- ](\d\d?,? )?\d{{2,4}})($|[ t,:])"
)
_CLOCK = r"^(\d+ days?,? )?\d\d?:[0-5]\d(:\d\d(\.\d+)?)?( ?[ap]m)?$"
_RATIO = r"^[<>≤≥=]* ?1:\d+$"
_TWO_NUMBERS = r"^[\d.,]+ ?/ ?[\d.,]+$"
_RECENT_DAYS = (36_526, 51_136)  # 2000 to 2040, as a spreadsheet counts days
_SCATTERED_BELOW = 8  # rows to a value


def reason_to_leave_out(cells: Cells) -> tuple[str, Question | None] | None:
    """For a column with at least one value. Where it is only the safer guess, also a question."""
    reason = _by_name(cells)
    if not reason and cells.is_word.any():
        reason = _for_words(cells)
    elif not reason and (numbers := shapes.whole_numbers(cells)) is not None:
        return _for_whole_numbers(cells, numbers)
    elif not reason and _are_days(cells.readings.likeliest()[~cells.gap], cells.name):
        reason = DATE
    return (reason, None) if reason else None


def _by_name(cells: Cells) -> str | None:
    if cells.entry.type in DATE_TYPES:
        return DATE
    distinct, filled = np.count_nonzero(cells.counts), cells.counts.sum()
    many = bool(distinct > min(MANY, filled / 2))
    holds_words = many and shapes.is_mostly_words(cells)
    if names.names_patients(cells.name, holds_words=holds_words) or names.names_personal_details(
        cells.name
    ):
        # PID is also a disease, and `patient` no control.
        return None if distinct < filled and cells.is_yes_or_no else IDENTIFIER
    if many and names.names_records(cells.name):
        is_group = names.names_groups(cells.name) and not _is_scattered(cells)
        return None if is_group else IDENTIFIER
    return None


def _for_words(cells: Cells) -> str | None:
    if cells.is_yes_or_no:
        return None
    is_titre = cells.share(matching(cells.text, _RATIO)) > 0.5
    if not is_titre and cells.share(matching(cells.text, f"{_DATE}|{_CLOCK}")) > 0.5:
        return DATE
    mean_length = pc.utf8_length(cells.text).to_numpy() @ cells.counts / cells.counts.sum()
    if mean_length > 60 or names.names_notes(cells.name):
        return FREE_TEXT
    if np.count_nonzero(cells.counts) <= MANY:
        return None
    if cells.share(matching(cells.text, _TWO_NUMBERS)) > 0.5:
        return "two numbers in a cell, as in 120/80; give each a column"
    if shapes.holds_numbers(cells) or shapes.with_units(cells) is not None:
        return None
    return SCATTERED if _is_scattered(cells) else None


def _is_scattered(cells: Cells) -> bool:
    return shapes.usual_size(cells.counts) < _SCATTERED_BELOW


def _are_days(numbers: Values, name: str) -> bool:
    """With times of day as fractions."""
    return names.names_dates(name) and numbers.min() > 18_000 and numbers.max() < _RECENT_DAYS[1]


def _for_whole_numbers(cells: Cells, numbers: Values) -> tuple[str, Question | None] | None:
    low, high, filled = numbers.min(), numbers.max(), int(cells.counts.sum())
    named_as_date, enough = names.names_dates(cells.name), len(numbers) >= MANY / 2
    if (named_as_date or enough) and _are_dates(numbers):
        return DATE, None
    if len(numbers) > MANY and _is_scattered(cells) and shapes.has_leading_zeros(cells):
        return IDENTIFIER, None
    if len(numbers) == filled >= MANY:  # no value repeats
        rising = filled == len(cells.by_row) and (np.diff(numbers) > 0).all()
        if rising or high - low < 1.2 * filled or shapes.is_too_distinct(numbers, filled):
            return IDENTIFIER, None
        if 6 <= shapes.digits_of_code(numbers) < 19 and not _thins_out(numbers):
            finding = "holds long numbers that never repeat, as an identifier would."
            is_first = cells.column is cells.table.columns[0]
            return IDENTIFIER, None if is_first else _ask(cells, finding, "it is an identifier")
    if named_as_date and high > 3_000:
        if high > _RECENT_DAYS[1] and shapes.digits_of_code(numbers) not in (6, 10, 11, 13):
            return None  # such as a cost to date
        finding = "is named as a date, and its numbers could count days."
        return DATE, None if _are_days(numbers, cells.name) else _ask(cells, finding, "they do")
    return None


def _are_dates(numbers: Values) -> bool:
    low, high = numbers.min(), numbers.max()
    if low > 1900_00_00 and high < 2100_00_00:
        return bool(((abs(numbers // 100 % 100 - 6.5) < 6) & (abs(numbers % 100 - 16) < 16)).all())
    return bool(_RECENT_DAYS[0] <= low and high <= _RECENT_DAYS[1])


def _thins_out(numbers: Values) -> bool:
    """A measurement has one peak and two tails. Identifiers are spread evenly, or in blocks."""
    counts = np.histogram(numbers, 5)[0]
    widest_step = np.diff(np.sort(numbers))[len(numbers) // 10 : -len(numbers) // 10].max()
    return bool(max(counts[[0, -1]]) < counts[1:-1].max() / 3 and widest_step < np.ptp(numbers) / 8)


def _ask(cells: Cells, finding: str, when: str) -> Question:
    answers = Answer(when, "role", "drop"), Answer("it is a measurement", "type", "numeric")
    return Question(cells.name, finding, answers, safe="It is left out.")
