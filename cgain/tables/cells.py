"""The rules that make a cell a gap, a number or a category. Each distinct value is read once."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgain.errors import InputError
from cgain.schema import Flags, Indices, Values
from cgain.tables.numbers import Readings, matching, read_numbers
from cgain.tables.rules import Rules
from cgain.tables.table import RawColumn, Table, as_text
from cgain.tables.text import TRUTH, category_key, fold, number_text, tidy
from cgain.tables.wording import excerpt

_FAILED_FORMULAS = ("#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!")
GAPS = ("", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "\\n", "?", ".", *_FAILED_FORMULAS)
_MOST_SPELLINGS = 50  # of yes and no; it spares a look at every value of a large column


class Cells:
    """One column. Arrays are over its distinct values; `by_row` spreads one over the rows."""

    def __init__(self, table: Table, column: RawColumn, rules: Rules) -> None:
        self.table, self.column, self.rules, self.name = table, column, rules, column.name
        data = column.data if column.is_number else as_text(column.data)
        encoded = data.combine_chunks().dictionary_encode(null_encoding="encode")
        self._distinct: pa.Array = encoded.dictionary
        self.by_row: Indices = encoded.indices.to_numpy()

    @cached_property
    def text(self) -> pa.Array:
        """Trimmed and in lower case."""
        text = pc.ascii_lower(pc.ascii_trim_whitespace(as_text(self._distinct)))
        unusual = matching(text, r"[^ -~]|  ")
        if unusual.any():
            folded = pa.array(map(fold, text.filter(unusual).to_pylist()), text.type)
            text = pc.replace_with_mask(text, pa.array(unusual), folded)
        return text

    @cached_property
    def spellings(self) -> list[str]:
        return [tidy(value) for value in as_text(self._distinct).to_pylist()]

    @cached_property
    def keys(self) -> list[str]:
        """Equal for the spellings of one category."""
        if self.column.is_number:
            return [number_text(number) for number in self.readings.point]
        return [category_key(value) for value in self.text.to_pylist()]

    @cached_property
    def readings(self) -> Readings:
        if self.column.is_number:
            numbers = self._distinct.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
            return Readings(numbers, numbers, np.zeros(len(numbers), bool))
        readings = read_numbers(self.text)
        if self.column.stored_as_number is not None:
            typed = self.by_row[self.column.stored_as_number]
            readings.comma[typed] = readings.point[typed]
        return readings

    @cached_property
    def gap(self) -> Flags:
        codes = self.rules.codes_for(self.name)
        if self.column.is_number:
            gap = np.isnan(self.readings.point)
        else:
            words = pa.array([*GAPS, *codes], self.text.type)
            gap = pc.is_in(self.text, words).to_numpy(zero_copy_only=False)
        if codes:  # -999 also means -999.0 and -999,0
            numeric = _likeliest(read_numbers(pa.array(codes)), self.rules.decimal)
            cells = _likeliest(self.readings, self.rules.decimal)
            gap = gap | (np.isin(cells, numeric) & ~self.readings.bound)
        return gap

    @cached_property
    def counts(self) -> Indices:
        """The rows that hold each value; 0 for gaps."""
        return np.bincount(self.by_row, minlength=len(self.gap)) * ~self.gap

    @property
    def is_word(self) -> Flags:
        return ~self.gap & ~self.readings.is_number

    @cached_property
    def is_yes_or_no(self) -> bool:
        held = np.flatnonzero(self.counts)
        return len(held) < _MOST_SPELLINGS and all(self.keys[place] in TRUTH for place in held)

    @cached_property
    def decimal_mark(self) -> str:
        """As stated; else as this column shows; else as the others do. 1,234 is never guessed."""
        if self.rules.decimal:
            return self.rules.decimal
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
        marks, delimiter = _marks_shown(self.table), self.table.delimiter
        if only_points and delimiter == ",":  # there, "1,2" may be a list of ticked boxes
            marks = {"."} if "." in marks or not marks else set()
        elif only_points and delimiter != ";":
            marks = marks or {"."}
        if len(marks) == 1:
            return next(iter(marks))
        option = self.rules.wording.option
        raise self.error(
            ambiguous,
            "could hold a decimal mark or a thousands separator. State the decimal mark: "
            f"{option('decimal', '.')} or {option('decimal', ',')}",
        )

    def numbers(self, *, may_retype: bool = False) -> Values:
        """Each value as a number, NaN for gaps. Anything else is an error."""
        wording = self.rules.wording
        if self.is_word.any():
            raise self.error(self.is_word, f"is not a number. {self._advice_on_word(may_retype)}")
        mark = self.decimal_mark
        numbers = self.readings.point if mark == "." else self.readings.comma
        numbers = np.where(self.gap, np.nan, numbers)
        if (unread := np.isnan(numbers) & ~self.gap).any():
            raise self.error(unread, f'is not a number with the decimal mark "{mark}".')
        if (infinite := np.isinf(numbers)).any():
            advice = wording.missing(self.first(infinite))
            raise self.error(infinite, f"is infinity. If it marks a gap, use {advice}")
        return numbers

    def _advice_on_word(self, may_retype: bool) -> str:
        wording, word = self.rules.wording, self.first(self.is_word)
        advice = f"If it marks a gap, use {wording.missing(word)}"
        if may_retype:
            advice += f"; if the column holds categories, {wording.type(self.name, 'categorical')}"
        if any(map(str.isdigit, word)):
            advice = f"Write it without units or remarks, and with any minus in front. {advice}"
        elif self.is_word[0] and self.counts[self.is_word].sum() == 1 < len(self.by_row):
            advice = f"If that row holds units or a second header, delete it. {advice}"
        return advice

    def first(self, flagged: Flags) -> str:
        """The first flagged cell, short enough for a message."""
        position = int(np.argmax(flagged))  # distinct values are in order of appearance
        return excerpt(tidy(as_text(self._distinct[position : position + 1])[0].as_py()))

    def error(self, flagged: Flags, cause: str) -> InputError:
        row = self.table.row_numbers[np.argmax(flagged[self.by_row])]
        return self.table.error(f'row {row}, column "{self.name}": "{self.first(flagged)}" {cause}')


def _likeliest(readings: Readings, mark: str | None) -> Values:
    first, second = (readings.point, readings.comma)[:: -1 if mark == "," else 1]
    return np.where(np.isnan(first), second, first)


_MARKS_SHOWN: WeakKeyDictionary[Table, set[str]] = WeakKeyDictionary()


def _marks_shown(table: Table) -> set[str]:
    """The decimal marks that the top of the table's columns of numbers leave no doubt about.

    A number that a workbook stores as such says nothing of how its user types one.
    """
    if table in _MARKS_SHOWN:
        return _MARKS_SHOWN[table]
    marks = _MARKS_SHOWN[table] = set()
    for column in table.columns:
        if not column.is_number:
            typed = None if column.stored_as_number is None else column.stored_as_number[:1000]
            top = Cells(table, RawColumn(column.header, column.data[:1000], typed), Rules())
            if top.counts[top.is_word].sum() <= top.counts.sum() / 10:
                shown = ((".", top.readings.needs_point), (",", top.readings.needs_comma))
                marks |= {mark for mark, needed in shown if needed.any()}
    return marks
