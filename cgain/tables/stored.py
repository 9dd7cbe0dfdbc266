"""The types that files and DataFrames store, as the few that cgain reads: numbers and text."""

from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgain.tables.text import number_text

NUMBERS = (float, np.floating, Decimal, timedelta, np.timedelta64)
_DAY = np.timedelta64(1, "D")  # the unit of durations, as in a workbook
_SAS_ZERO = 16.0**-65  # what pandas makes of 0 in a SAS transport file


class Percent(float):
    """A fraction that a workbook shows as a percentage."""


def plain_array(data: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """As whole numbers, float64, truth values or text; None if it must be read cell by cell."""
    kind, types = data.type, pa.types
    if types.is_float64(kind):
        is_zero = pc.equal(data, _SAS_ZERO)
        return pc.if_else(is_zero, 0.0, data) if pc.any(is_zero).as_py() else data
    if types.is_float16(kind):
        return pa.chunked_array([data.to_numpy().astype(str).astype(float)])
    if types.is_decimal(kind) and kind.scale == 0:  # identifiers, which a float would round
        fits = pc.all(pc.less(pc.binary_length(data.cast(pa.string())), 19)).as_py()
        return data.cast(pa.int64() if fits else pa.string())
    if types.is_float32(kind) or types.is_decimal(kind):  # by its digits, so that 0.1 stays 0.1
        return data.cast(pa.large_string()).cast(pa.float64())
    if types.is_duration(kind):
        return pa.chunked_array([data.to_numpy() / _DAY])
    if types.is_timestamp(kind) or types.is_time(kind):
        return _times(data)
    if types.is_date(kind) or types.is_string_view(kind):
        return data.cast(pa.large_string())
    usable = (types.is_integer, types.is_boolean, types.is_string, types.is_large_string)
    return data if any(test(kind) for test in usable) else None


def _times(data: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        text = data.cast(pa.large_string())
    except pa.ArrowInvalid:  # this computer does not know the time zone
        utc = data.cast(pa.timestamp(data.type.unit)).cast(pa.large_string())
        text = pc.replace_substring_regex(utc, "^(.+)$", r"\1Z")
    text = pc.replace_substring_regex(text, r"\.0+($|[Z+-])", r"\1")
    return pc.replace_substring_regex(text, " 00:00:00$", "")


def cell_text(cell: Any, encoding: str = "utf-8") -> str:
    """One cell of any type as text. `encoding` is for bytes."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Percent):
        return f"{Decimal(number_text(cell)).scaleb(2):f}%"
    if isinstance(cell, float):
        return "" if cell != cell else "0" if cell == _SAS_ZERO else number_text(cell)
    if isinstance(cell, Decimal) and cell.is_finite() and cell == int(cell):
        return str(int(cell))
    if isinstance(cell, timedelta | np.timedelta64):
        return cell_text(float(np.timedelta64(cell) / _DAY))
    if isinstance(cell, np.floating | Decimal):
        return cell_text(float(str(cell)))
    if isinstance(cell, bytes):
        return cell.decode(encoding, "backslashreplace")
    if isinstance(cell, datetime) and cell.tzinfo is None and cell.time() == time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell)
