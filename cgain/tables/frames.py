"""DataFrames as tables, under the same rules as files, and back with their gaps filled."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cgain.schema import Column, Flags, Values
from cgain.tables.categories import level_positions
from cgain.tables.limits import check_size
from cgain.tables.table import RawColumn, Table, cell_text
from cgain.tables.text import TRUTH, category_key, looks_numeric


def frame_table(frame: pd.DataFrame, names: Sequence[str]) -> Table:
    """The frame's columns under these names. Messages call it X."""
    check_size("X", rows=len(frame), columns=len(names))
    columns = (_raw(name, frame.iloc[:, position]) for position, name in enumerate(names))
    return Table("X", tuple(columns), np.arange(len(frame)))


def _raw(name: str, series: pd.Series) -> RawColumn:
    try:
        return RawColumn.from_arrow(name, pa.chunked_array(pa.table([series], ["x"])[0]))
    except (pa.ArrowException, OverflowError, TypeError):  # cells of several types
        cells = series.astype(object).where(series.notna(), None).tolist()
        return RawColumn.from_objects(name, cells)


def fill_series(
    series: pd.Series, source: RawColumn, column: Column, gaps: Flags, full: Values
) -> pd.Series:
    """A copy with its gaps filled, in its own type where that can hold the new values."""
    if column.kind == "numeric":
        return pd.Series(full, series.index)
    levels = np.array([_as_cell(level, source) for level in column.levels], object)
    if isinstance(series.dtype, pd.CategoricalDtype):
        positions = level_positions(column.levels)
        for category in series.cat.categories:
            if (key := category_key(cell_text(category))) in positions:
                levels[positions[key]] = category
    cells = series.to_numpy(object, copy=True)
    cells[gaps] = levels[full[gaps].astype(np.int64)]
    filled = pd.Series(cells, series.index)
    if isinstance(series.dtype, pd.CategoricalDtype):
        known = series.cat.categories
        new = [level for level in levels if level not in known]
        return filled.astype(pd.CategoricalDtype([*known, *new], series.cat.ordered))
    return filled.infer_objects()


def _as_cell(level: str, source: RawColumn) -> Any:
    key = category_key(level)
    if pa.types.is_boolean(source.data.type) and key in TRUTH:
        return TRUTH[key]
    is_empty = source.data.null_count == len(source.data)
    if source.is_number and looks_numeric(key):
        return float(key) if "." in key or "e" in key else int(key)
    if source.is_number and key in TRUTH and not is_empty:
        return int(TRUTH[key])
    return level
