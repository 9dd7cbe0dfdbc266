"""The rules that make a cell a gap, a number or a category."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgain.schema import MIN_CELL, Flags, Indices, Values
from cgain.tables.distinct import Distinct, read_distinct
from cgain.tables.numbers import Readings, matching, read_numbers
from cgain.tables.plan.answers import Answer
from cgain.tables.plan.entries import Entry
from cgain.tables.plan.questions import OpenQuestions, Question
from cgain.tables.table import RawColumn, Table, as_text
from cgain.tables.text import TRUTH, category_key, fold, number_text, tidy
from cgain.tables.wording import excerpt

_MOST_SPELLINGS = 50  # of yes and no; it spares a look at every value of a large column


class Cells:
    """One column, read as its entry says.

    Arrays are over its distinct values; `by_row` spreads one over the rows.
    """

    def __init__(
        self,
        table: Table,
        column: RawColumn,
        entry: Entry | None = None,
        decimal: str | None = None,
        distinct: Distinct | None = None,
    ) -> None:
        self.table, self.column, self.name, self.decimal = table, column, column.name, decimal
        self.entry = entry or Entry(self.name)
        self.distinct = distinct or next(read_distinct([column]))
        self.by_row, self.readings = self.distinct.by_row, self.distinct.readings

    def stating(self, **changes: Any) -> "Cells":
        """The same cells under a changed entry."""
        entry = replace(self.entry, **changes)
        return Cells(self.table, self.column, entry, self.decimal, self.distinct)

    @property
    def text(self) -> pa.Array:
        """The values, trimmed and in lower case."""
        return self.distinct.text

    @cached_property
    def keys(self) -> list[str]:
        """Equal for the spellings of one category."""
        if self.column.is_number:
            return [number_text(number) for number in self.readings.point]
        if self.entry.exact:
            return self.distinct.spellings
        return [category_key(value) for value in self.text.to_pylist()]

    def among(self, codes: Sequence[str]) -> Flags:
        """-999 also means -999.0 and -999,0."""
        if not codes:
            return np.zeros(len(self.readings.point), bool)
        words, readings = _read_codes(tuple(codes))
        numbers = readings.likeliest(self.decimal)[~readings.bound]
        found = np.isin(self.readings.likeliest(self.decimal), numbers) & ~self.readings.bound
        if self.column.is_number:
            return found
        return found | pc.is_in(self.text, words).to_numpy(zero_copy_only=False)

    @cached_property
    def gap(self) -> Flags:
        """The values that mark a gap, by the usual words or by the entry."""
        gap = self.distinct.gap_word | self.among(self.entry.missing)
        return gap & ~self.among(self.entry.values) if self.entry.values else gap

    @cached_property
    def blank(self) -> Flags:
        """The gaps that nobody marked as unknown: empty cells, or what stands for them here."""
        unmarked = self.gap & ~self.among([*self.entry.missing, "?"])
        # R writes NA in every empty cell, and SAS a dot.
        if self.distinct.empty.any() or unmarked[self.by_row].sum() < MIN_CELL:
            return self.distinct.empty & unmarked
        return unmarked

    @cached_property
    def counts(self) -> Indices:
        """The rows that hold each value; 0 for gaps."""
        return np.bincount(self.by_row, minlength=len(self.gap)) * ~self.gap

    @cached_property
    def is_word(self) -> Flags:
        """The values that are neither gaps nor numbers."""
        return ~self.gap & ~self.readings.is_number

    def share(self, flagged: Flags) -> float:
        """Of the cells that are filled."""
        return float(self.counts[flagged].sum() / max(self.counts.sum(), 1))

    @cached_property
    def is_yes_or_no(self) -> bool:
        """Whether every filled cell is a way to say yes or no."""
        held = np.flatnonzero(self.counts)
        return len(held) < _MOST_SPELLINGS and all(self.keys[place] in TRUTH for place in held)

    @cached_property
    def decimal_mark(self) -> str:
        """As stated; else as this column shows; else as the others do. 1,234 is never guessed."""
        if self.decimal:
            return self.decimal
        point, comma = self.readings.needs_point & ~self.gap, self.readings.needs_comma & ~self.gap
        if point.any() and comma.any():
            odd, usual = (point, "commas") if point.sum() < comma.sum() else (comma, "points")
            raise self.error(odd, f"is among numbers with decimal {usual}. Use one decimal mark.")
        if point.any() or comma.any():
            return "." if point.any() else ","
        ambiguous = self.readings.ambiguous & ~self.gap
        if not ambiguous.any():
            return "."
        only_points = not matching(self.text.filter(ambiguous), ",").any()
        marks, delimiter = marks_shown(self.table), self.table.delimiter
        if only_points and delimiter == ",":  # there, "1,2" may be a list of ticked boxes
            marks = {"."} if "." in marks or not marks else set()
        elif only_points and delimiter != ";":
            marks = marks or {"."}
        if len(marks) == 1:
            return next(iter(marks))
        raise self.error(
            ambiguous,
            "could hold a decimal mark or a thousands separator.",
            Answer("the decimal mark is a point", "decimal", "."),
            Answer("it is a comma", "decimal", ","),
        )

    def numbers(self, *other_answers: Answer) -> Values:
        """Each value as a number, NaN for gaps. Anything else is a question."""
        if self.is_word.any():
            cause = f"is not a number.{self._advice_on_word()}"
            raise self.error(self.is_word, cause, *self.as_gaps(self.is_word), *other_answers)
        mark = self.decimal_mark
        numbers = self.readings.point if mark == "." else self.readings.comma
        numbers = np.where(self.gap, np.nan, numbers)
        if (unread := np.isnan(numbers) & ~self.gap).any():
            raise self.error(unread, f'is not a number with the decimal mark "{mark}".')
        if (infinite := np.isinf(numbers)).any():
            raise self.error(infinite, "is infinity.", *self.as_gaps(infinite))
        if self.entry.type == "percent":
            return np.where(self.readings.percent, numbers, (numbers / 100).round(14))
        if self.readings.percent.any():
            self._check_percents(numbers)
        return numbers

    def _check_percents(self, numbers: Values) -> None:
        """Beside 55%, a plain 0.55 is the same. A plain 55 probably is too."""
        percent = self.readings.percent & ~self.gap
        plain = ~self.readings.percent & ~self.gap
        if percent.any() and (odd := plain & (numbers > min(1, 2 * numbers[percent].max()))).any():
            raise self.error(
                odd,
                "has no % sign, and other cells have one.",
                Answer("they are all percents", "type", "percent"),
                Answer("they are on different scales", "role", "drop"),
            )

    def _advice_on_word(self) -> str:
        if any(map(str.isdigit, self.first(self.is_word))):
            return " Write it without units or remarks, and with any minus in front."
        if self.is_word[0] and self.counts[self.is_word].sum() == 1 < len(self.by_row):
            return " If that row holds units or a second header, delete it."
        return ""

    def as_gaps(self, flagged: Flags) -> tuple[Answer, ...]:
        """The answer that makes gaps of these cells, if they are few enough to be marks."""
        if flagged.sum() > _MOST_SPELLINGS:
            return ()
        marks = {fold(cell): tidy(cell) for cell in self._cells(np.flatnonzero(flagged))}
        when = "it marks a gap" if len(marks) == 1 else "it and the others mark gaps"
        return (Answer(when, "missing", tuple(marks.values())),) if len(marks) <= 10 else ()

    def _cells(self, places: Any) -> list[str]:
        return as_text(self.distinct.values.take(places)).to_pylist()

    def first(self, flagged: Flags) -> str:
        """The first flagged cell, short enough for a message."""
        return excerpt(tidy(self._cells([int(np.argmax(flagged))])[0]))

    def question(self, flagged: Flags, finding: str, *answers: Answer, safe: str = "") -> Question:
        """A question that shows the first flagged cell and its row."""
        row = int(self.table.row_numbers[np.argmax(flagged[self.by_row])])
        return Question(self.name, finding, answers, safe, row, self.first(flagged))

    def error(self, flagged: Flags, finding: str, *answers: Answer) -> OpenQuestions:
        """The `question`, as an error to raise."""
        return OpenQuestions(self.table.source, [self.question(flagged, finding, *answers)])


def read_cells(
    table: Table, entries: Mapping[RawColumn, Entry], decimal: str | None = None
) -> Iterator[Cells]:
    """Each column under its entry. Many are read faster together than one by one."""
    for column, distinct in zip(entries, read_distinct(list(entries)), strict=True):
        yield Cells(table, column, entries[column], decimal, distinct)


@cache
def _read_codes(codes: tuple[str, ...]) -> tuple[pa.Array, Readings]:
    words = pa.array(map(fold, codes), pa.large_string())
    return words, read_numbers(words)


_MARKS_SHOWN: WeakKeyDictionary[Table, set[str]] = WeakKeyDictionary()


def marks_shown(table: Table) -> set[str]:
    """The decimal marks that the top of the table's columns of numbers leave no doubt about.

    A number that a workbook stores as such says nothing of how its user types one.
    """
    if table in _MARKS_SHOWN:
        return _MARKS_SHOWN[table]
    marks: set[str] = set()
    tops = (column.take(slice(1000)) for column in table.columns if not column.is_number)
    for top in read_cells(table, dict.fromkeys(tops, Entry(""))):
        if top.share(top.is_word) <= 0.1:
            shown = ((".", top.readings.needs_point), (",", top.readings.needs_comma))
            marks |= {mark for mark, needed in shown if needed.any()}
    return _MARKS_SHOWN.setdefault(table, marks)  # only now, or another thread would see a part
