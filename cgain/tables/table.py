"""A table as it was given: its headers and cells, before any is given a meaning."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgain.errors import InputError, suggestion
from cgain.schema import Flags, Indices
from cgain.tables.text import fold, number_text, tidy
from cgain.tables.wording import excerpt


@dataclass(frozen=True, eq=False)
class RawColumn:
    header: str
    data: pa.ChunkedArray  # text, or the type that the source stored
    stored_as_number: Flags | None = None  # in a column of text, cells that the source typed
    categorical: bool = False  # the source said so

    @property
    def name(self) -> str:
        return tidy(self.header)

    @property
    def is_number(self) -> bool:
        return pa.types.is_integer(self.data.type) or pa.types.is_floating(self.data.type)

    @classmethod
    def from_arrow(cls, header: str, data: pa.ChunkedArray) -> "RawColumn":
        categorical = pa.types.is_dictionary(data.type)
        if categorical:
            data = data.cast(data.type.value_type)
        if pa.types.is_float16(data.type):
            data = data.cast(pa.float32())
        kind = data.type
        usable = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean)
        if any(test(kind) for test in (*usable, pa.types.is_string, pa.types.is_large_string)):
            return cls(header, data, categorical=categorical)
        plain = cls.from_objects(header, data.to_pylist())
        return cls(header, plain.data, plain.stored_as_number, categorical)

    @classmethod
    def from_objects(cls, header: str, cells: Sequence[Any]) -> "RawColumn":
        """From cells of mixed types, as in a workbook."""
        text = pa.chunked_array([pa.array(map(cell_text, cells), pa.string())])
        return cls(header, text, np.array([isinstance(cell, float) for cell in cells], bool))


def cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return "" if np.isnan(cell) else number_text(cell)
    if isinstance(cell, datetime) and cell.tzinfo is None and cell.time() == time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell)


def as_text(data: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    if pa.types.is_floating(data.type):
        data = pc.if_else(pc.is_nan(data), None, data)
    return data.cast(pa.large_string()).fill_null("")


def is_blank(data: pa.ChunkedArray) -> Flags:
    return pc.equal(pc.utf8_trim_whitespace(as_text(data)), "").to_numpy()


@dataclass(frozen=True, eq=False)
class Table:
    source: str  # for messages
    columns: tuple[RawColumn, ...]
    row_numbers: Indices  # as the user would count them
    delimiter: str | None = None
    encoding: str | None = None
    notes: tuple[str, ...] = ()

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
        found = self.matches(name)
        if not found:
            raise self.no_such_columns([name])
        if len(found) > 1:
            raise self.error(f"{self.repeated(name)} Rename one of them.")
        return found[0]

    def repeated(self, name: str) -> str:
        first, second = (self.columns.index(column) + 1 for column in self.matches(name)[:2])
        return f'columns {first} and {second} of the header row are both named "{excerpt(name)}".'

    def no_such_columns(self, names: Sequence[str]) -> InputError:
        listed = ", ".join(f'"{name}"' for name in names[:30])
        if len(names) > 30:
            listed += f" and {len(names) - 30} more"
        known = [column.name for column in self.columns]
        hint = suggestion(names[0], known) if len(names) == 1 else ""
        if not hint and len(known) == 1 and self.delimiter:
            hint = " Only one column was found: separate columns with commas, semicolons or tabs."
        there = "there is no column" if len(names) == 1 else "there are no columns"
        return self.error(f"{there} {listed}.{hint}")

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.source}: {cause}")
