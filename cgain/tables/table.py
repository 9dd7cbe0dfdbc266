"""A table as it was given: its headers and cells, before any is given a meaning."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgain.errors import InputError, suggestion
from cgain.schema import Flags, Indices
from cgain.tables.readers.encoding import detect
from cgain.tables.stored import NUMBERS, cell_text, plain_array
from cgain.tables.text import fold, tidy
from cgain.tables.wording import excerpt, first_few


@dataclass(frozen=True, eq=False)
class RawColumn:
    """A header and its cells."""

    header: str
    data: pa.ChunkedArray  # text, whole numbers, float64 or truth values
    stored_as_number: Flags | None = None  # in a column of text, cells that the source typed
    categorical: bool = False  # the source said so
    stored: pa.ChunkedArray | None = None  # in the source's own type, to be written back in it

    @cached_property
    def name(self) -> str:
        """The header, without stray spaces or invisible characters."""
        return tidy(self.header)

    @property
    def is_number(self) -> bool:
        """Whether the source stores every cell as a number."""
        return pa.types.is_integer(self.data.type) or pa.types.is_floating(self.data.type)

    def take(self, rows: slice | Indices) -> "RawColumn":
        """These rows alone, to be read and not written back."""
        data = self.data[rows] if isinstance(rows, slice) else self.data.take(rows)
        typed = None if self.stored_as_number is None else self.stored_as_number[rows]
        return replace(self, data=data, stored_as_number=typed)

    @classmethod
    def from_arrow(cls, header: str, stored: pa.ChunkedArray) -> "RawColumn":
        """From cells of one type, as in Parquet."""
        categorical = pa.types.is_dictionary(stored.type)
        data = stored.cast(stored.type.value_type) if categorical else stored
        if (plain := plain_array(data)) is None:
            plain = cls.from_objects(header, data.to_pylist()).data
        return cls(header, plain, None, categorical, stored)

    @classmethod
    def from_objects(cls, header: str, cells: Sequence[Any]) -> "RawColumn":
        """From cells of mixed types, as in a workbook."""
        undecoded = b"\n".join(cell for cell in cells if isinstance(cell, bytes))
        encoding = (undecoded and detect(undecoded)[0]) or "utf-8"
        text = pa.array([cell_text(cell, encoding) for cell in cells], pa.string())
        is_number = np.array([isinstance(cell, NUMBERS) for cell in cells], bool)
        return cls(header, pa.chunked_array([text]), is_number)


def as_text(data: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Each cell as text, which is empty for a null or a NaN."""
    if pa.types.is_floating(data.type):
        data = pc.if_else(pc.is_nan(data), None, data)
        if (pc.max(pc.abs(data)).as_py() or 0) >= 1e10:  # Arrow would give an identifier as 1e+10
            return pc.fill_null(_long_numbers(data), "")
    text = data.cast(pa.large_string())
    return text.fill_null("") if text.null_count else text  # a wide table pays for each call


def _long_numbers(data: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    whole = pc.and_(pc.equal(pc.floor(data), data), pc.less(pc.abs(data), 2.0**53))
    digits = pc.if_else(whole, data, None).cast(pa.int64()).cast(pa.large_string())
    return pc.coalesce(digits, data.cast(pa.large_string()))


def is_blank(data: pa.ChunkedArray) -> Flags:
    """The cells that are null, NaN or only spaces."""
    if pa.types.is_floating(data.type):
        return pc.is_null(data, nan_is_null=True).to_numpy()
    return pc.equal(pc.utf8_trim_whitespace(as_text(data)), "").to_numpy()


def filled_rows(columns: Iterable[pa.ChunkedArray], height: int) -> Flags:
    """The rows with a cell that is not blank."""
    filled = np.zeros(height, bool)
    for column in columns:
        if filled.all():
            break
        filled[~filled] = ~is_blank(column.filter(~filled))
    return filled


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of one height, and how their file was read."""

    source: str  # for messages
    columns: tuple[RawColumn, ...]
    row_numbers: Indices  # as the user would count them
    delimiter: str | None = None
    encoding: str | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def from_arrow(
        cls, source: str, headers: Sequence[str], arrays: Sequence[pa.ChunkedArray]
    ) -> "Table":
        """From a file that stores types, without its empty rows."""
        columns = tuple(map(RawColumn.from_arrow, headers, arrays))
        height = len(arrays[0]) if arrays else 0
        filled = filled_rows((column.data for column in columns if column.header), height)
        if not filled.all():
            columns = tuple(map(RawColumn.from_arrow, headers, (a.filter(filled) for a in arrays)))
        return cls(source, columns, np.flatnonzero(filled) + 1)

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def _by_folded_name(self) -> dict[str, list[RawColumn]]:
        columns = defaultdict(list)
        for column in self.columns:
            if column.name:
                columns[fold(column.name)].append(column)
        return dict(columns)

    def matches(self, name: str) -> list[RawColumn]:
        """The columns with exactly this name or, failing that, with it in another case."""
        alike = self._by_folded_name.get(fold(name), [])
        return [column for column in alike if column.name == tidy(name)] or alike

    def find(self, name: str) -> RawColumn:
        """The one column that `matches`. Raises InputError if there is none, or several."""
        found = self.matches(name)
        if not found:
            raise self.no_such_columns([name])
        if len(found) > 1:
            raise self.error(f"{self.repeated(name)} Rename one of them.")
        return found[0]

    def repeated(self, name: str) -> str:
        """A sentence on where a name stands twice in the header."""
        first, second = (self.columns.index(column) + 1 for column in self.matches(name)[:2])
        return f'columns {first} and {second} of the header row are both named "{excerpt(name)}".'

    def no_such_columns(self, names: Sequence[str]) -> InputError:
        """The error for names that the table lacks, with a hint if there is one."""
        absent = first_few([f'"{name}"' for name in names], 30)
        known = [column.name for column in self.columns]
        hint = suggestion(names[0], known) if len(names) == 1 else ""
        if not hint and len(known) == 1 and self.delimiter:
            hint = " Only one column was found: separate columns with commas, semicolons or tabs."
        there = "there is no column" if len(names) == 1 else "there are no columns"
        return self.error(f"{there} {absent}.{hint}")

    def error(self, cause: str) -> InputError:
        """An error that starts with the table's source."""
        return InputError(f"{self.source}: {cause}")
