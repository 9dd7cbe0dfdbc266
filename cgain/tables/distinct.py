"""A column's distinct values, each read once, and those of many columns in one pass."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgain.blocks import blocks
from cgain.schema import Flags, Indices
from cgain.tables.numbers import Readings, matching, read_numbers
from cgain.tables.table import RawColumn, as_text
from cgain.tables.text import fold, tidy

_FAILED_FORMULAS = ("#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!")
GAPS = ("", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "\\n", "?", ".", *_FAILED_FORMULAS)
_BATCH = 1_000_000  # cells; each call into Arrow has a cost, which a wide table would multiply


@dataclass(frozen=True, eq=False)
class Distinct:
    """Arrays are over the distinct values, in order of appearance."""

    values: pa.Array
    by_row: Indices
    readings: Readings
    gap_word: Flags  # one of GAPS
    empty: Flags
    padded: Flags  # with zeros in front, as in 042
    folded: pa.Array | None = None

    @cached_property
    def text(self) -> pa.Array:
        """Trimmed and in lower case."""
        return _fold(as_text(self.values)) if self.folded is None else self.folded

    @cached_property
    def spellings(self) -> list[str]:
        """Trimmed, in the case in which they were written."""
        return [tidy(value) for value in as_text(self.values).to_pylist()]


def column_batches(columns: int, rows: int) -> list[range]:
    """The columns' positions, in runs that are worth one call or one thread's turn."""
    return [range(columns)[block] for block in blocks(columns, _BATCH // max(rows, 1))]


def read_distinct(columns: Sequence[RawColumn]) -> Iterator[Distinct]:
    """Each column's, in order."""
    for positions in column_batches(len(columns), len(columns[0].data) if columns else 0):
        batch = [columns[position] for position in positions]
        texts = _of_text([column for column in batch if not column.is_number])
        yield from (_of_numbers(column) if column.is_number else next(texts) for column in batch)


def _of_numbers(column: RawColumn) -> Distinct:
    values, by_row = _encode(column.data)
    numbers = values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    plain, empty = np.zeros(len(numbers), bool), np.isnan(numbers)
    return Distinct(values, by_row, Readings(numbers, numbers, plain, plain), empty, empty, plain)


def _of_text(columns: Iterable[RawColumn]) -> Iterator[Distinct]:
    encoded = {column: _encode(column.data) for column in columns}
    text = _fold(pa.concat_arrays([as_text(values) for values, _ in encoded.values()]))
    readings = read_numbers(text)
    gap_word = pc.is_in(text, pa.array(GAPS, text.type)).to_numpy(zero_copy_only=False)
    empty = pc.binary_length(text).to_numpy() == 0
    padded = pc.starts_with(text, "0").to_numpy(zero_copy_only=False) & (readings.point >= 1)
    end = 0
    for column, (values, by_row) in encoded.items():
        part = slice(end, end := end + len(values))
        own = readings[part]
        if column.stored_as_number is not None:
            typed = by_row[column.stored_as_number]
            own.comma[typed] = own.point[typed]
        yield Distinct(values, by_row, own, gap_word[part], empty[part], padded[part], text[part])


def _encode(data: pa.ChunkedArray) -> tuple[pa.Array, Indices]:
    encoded = data.combine_chunks().dictionary_encode(null_encoding="encode")
    return encoded.dictionary, encoded.indices.to_numpy()


def _fold(values: pa.Array) -> pa.Array:
    text = pc.ascii_lower(pc.ascii_trim_whitespace(values))
    unusual = matching(text, r"[^ -~]|  ")
    if unusual.any():
        folded = pa.array(map(fold, text.filter(unusual).to_pylist()), text.type)
        text = pc.replace_with_mask(text, pa.array(unusual), folded)
    return text
