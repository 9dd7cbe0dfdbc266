"""Recognising columns that are not measurements: identifiers, dates and free text."""

import re

import numpy as np
import pyarrow.compute as pc

from cgain.tables.cells import Cells
from cgain.tables.numbers import matching

IDENTIFIER, DATE, FREE_TEXT = "an identifier", "dates or times", "free text"
MANY = 20  # distinct values, beyond which a column of codes is no longer a handful of groups
PATIENT_IF_WORDS = "pt"  # in numbers, it is the prothrombin time

_PATIENT = re.compile(
    r"(unique|anon)?(patient|pat|pt|subject|subj|person|participant)"
    r"(id|identifier|no|nr|nbr|num|number|code|key|name)|"
    r"(full)?name|patient|subject|participant|id|pid|mrn|ssn|usubjid|nhs(no|number)|medicalrecord(no|number)"
)
_RECORD = re.compile(
    r"(record|case|study|stay|icustay|patientunitstay|encounter|visit|hadm|admission|row|chart|"
    r"account|hospital|sample|serial)(id|no|nr|nbr|num|number)|index|level0|unnamed\d+"
)
_PERSONAL = re.compile(
    r"(patient|pt|subject|participant)?((first|last|full|given|family|middle|sur|fore)?name|"
    r"initials|email|(home|street)?address|(tele)?phone(no|number)?)"
)
_NOTES = {"note", "notes", "comment", "comments", "remark", "remarks", "narrative"}
_DATE_WORDS = {"date", "datetime", "timestamp", "dob", "dod", "birthdate", "datum"}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})|(19|20)\d\d-[01]\d|"
    rf"\d\d?[-. ]*{_MONTH}[-, ]*\d{{2,4}}|{_MONTH}[- ](\d\d?,? )?\d{{2,4}})($|[ t,:])|"
    r"^(\d+ days?,? )?\d\d?:[0-5]\d(:\d\d(\.\d+)?)?( ?[ap]m)?$"
)
_SPREADSHEET_DAYS = (36_526, 51_136)  # 2000 to 2040


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def names_patients(name: str) -> bool:
    return _PATIENT.fullmatch("".join(_words(name))) is not None


def is_mostly_words(cells: Cells) -> bool:
    return 2 * cells.counts[cells.is_word].sum() > cells.counts.sum()


def names_codes(name: str) -> bool:
    """Such as `site_id`, whose numbers have no order."""
    return _words(name)[-1:] in (["id"], ["identifier"], ["uuid"], ["guid"], ["mrn"])


def has_leading_zeros(cells: Cells) -> bool:
    if cells.column.is_number:
        return False
    text = cells.text.filter(~cells.gap)
    # Codes are padded to one length; 07 among hours or ages is still a number.
    return bool(matching(text, r"^0\d\d+$").any() and matching(text, r"^\d+$").all())


def reason_to_leave_out(cells: Cells) -> str | None:
    """For a column with at least one value."""
    words, distinct, filled = _words(cells.name), np.count_nonzero(cells.counts), cells.counts.sum()
    compact = "".join(words)
    many = distinct > min(MANY, filled / 2)
    if distinct < filled and cells.is_yes_or_no:  # PID is also a disease, and `patient` no control
        return None
    if names_patients(cells.name) or _PERSONAL.fullmatch(compact):
        return IDENTIFIER
    if many and compact == PATIENT_IF_WORDS and is_mostly_words(cells):
        return IDENTIFIER
    if many and (names_codes(cells.name) or _RECORD.fullmatch(compact) or has_leading_zeros(cells)):
        return IDENTIFIER
    if not cells.is_word.any():
        return _reason_for_numbers(cells, named_as_date=not _DATE_WORDS.isdisjoint(words))
    if 2 * cells.counts[matching(cells.text, _DATE)].sum() > filled:
        return DATE
    mean_length = pc.utf8_length(cells.text).to_numpy() @ cells.counts / filled
    if mean_length > 60 or (words and words[-1] in _NOTES):
        return FREE_TEXT
    return None


def _reason_for_numbers(cells: Cells, named_as_date: bool) -> str | None:
    numbers = np.fmin(cells.readings.point, cells.readings.comma)[~cells.gap]
    low, high = numbers.min(), numbers.max()
    if not np.isfinite([low, high]).all():
        return None
    if named_as_date and high > 3_000:
        return DATE
    if len(numbers) < MANY / 2 or (numbers % 1).any():
        return None
    is_yyyymmdd = (abs(numbers // 100 % 100 - 6.5) < 6) & (abs(numbers % 100 - 16) < 16)
    if low > 1900_00_00 and high < 2100_00_00 and is_yyyymmdd.all():
        return DATE
    if len(numbers) == len(cells.by_row) >= MANY:  # no gaps and no repeats
        running = high - low < 1.2 * len(numbers) or (np.diff(numbers) > 0).all()
        long_codes = low >= 1e6 and high < 1e11 and len(str(int(low))) == len(str(int(high)))
        if running or long_codes:
            return IDENTIFIER
    if _SPREADSHEET_DAYS[0] <= low and high <= _SPREADSHEET_DAYS[1]:
        return DATE
    return None
