"""Writing an .xlsx workbook. Text is stored as text, so none of it can run as a formula."""

import io
import math
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from cgain.blocks import blocks
from cgain.errors import InputError
from cgain.tables.table import RawColumn, as_text

_ROWS, _COLUMNS, _CHARACTERS = 1_048_575, 16_384, 32_767  # the most that a sheet holds


def workbook_bytes(name: str, data: pa.Table) -> bytes:
    """`name` is for messages."""
    if len(data) > _ROWS or data.num_columns > _COLUMNS:
        raise _too_large(name, f"{_ROWS:,} rows and {_COLUMNS:,} columns")
    columns = [_for_sheet(column) for column in data.columns]
    with xlsxwriter.Workbook(content := io.BytesIO(), {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 12)
        day, moment = (book.add_format({"num_format": f"yyyy-mm-dd{t}"}) for t in ("", " hh:mm"))
        styles = [
            day if pa.types.is_date(c.type) else moment if pa.types.is_timestamp(c.type) else None
            for c in columns
        ]
        for row, cells in enumerate(_rows(data.column_names, columns)):
            for place, cell in enumerate(cells):
                if isinstance(cell, float) and not math.isfinite(cell):
                    cell = None if math.isnan(cell) else str(cell)
                if not isinstance(cell, str):
                    sheet.write(row, place, cell, styles[place])
                elif len(cell) > _CHARACTERS:
                    raise _too_large(name, f"{_CHARACTERS:,} characters in a cell")
                elif cell.startswith("<r>"):  # which the library would take for its own markup
                    sheet.write_rich_string(row, place, "<", "r", cell[2:])
                elif cell:
                    sheet.write_string(row, place, cell)
    return content.getvalue()


def _too_large(name: str, limit: str) -> InputError:
    return InputError(f"{name}: a sheet holds at most {limit}. Write .csv or .parquet instead.")


def _for_sheet(stored: pa.ChunkedArray) -> pa.ChunkedArray:
    """In a type that a sheet holds without loss."""
    kind, data = stored.type, RawColumn.from_arrow("", stored).data
    if pa.types.is_date(kind) or (pa.types.is_timestamp(kind) and kind.tz is None):
        years = pc.min_max(pc.year(stored)).as_py()
        if years["min"] and years["min"] > 1900 and years["max"] < 10_000:
            return stored if pa.types.is_date(kind) else stored.cast(pa.timestamp("ms"), safe=False)
    if pa.types.is_integer(data.type):
        extremes = pc.min_max(data).as_py().values()
        if any(abs(number or 0) >= 10**15 for number in extremes):
            return as_text(data)
    return data


def _rows(header: list[str], columns: list[pa.ChunkedArray]) -> Iterator[Sequence[Any]]:
    yield header
    for block in blocks(len(columns[0]), max(500_000 // len(columns), 100)):
        yield from zip(*(c[block].to_pylist() for c in columns), strict=True)
