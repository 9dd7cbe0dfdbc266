"""Imputed values, spelt as their columns spell the observed ones."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgain.schema import Column, Indices, Schema, Values
from cgain.tables.match import Matched
from cgain.tables.table import RawColumn, as_text


class Fill(NamedTuple):
    """New text for some cells of a column."""

    rows: Indices  # in rising order
    text: pa.Array

    def into(self, text: pa.Array, start: int = 0) -> pa.Array:
        """A copy of `text`, which is the column from row `start` on, with the new cells in it."""
        first, last = np.searchsorted(self.rows, [start, start + len(text)])
        if first == last:
            return text
        replaced = np.zeros(len(text), bool)
        replaced[self.rows[first:last] - start] = True
        return pc.replace_with_mask(text, pa.array(replaced), self.text[first:last])


def spell_fills(schema: Schema, matched: Matched, full: Values) -> dict[RawColumn, Fill]:
    """Each feature's gaps as `full` has them. Where that has NaN, the cell becomes blank."""
    fills = {}
    for position, (column, source) in enumerate(zip(schema, matched.sources, strict=True)):
        if len(rows := np.flatnonzero(matched.gaps[:, position])):
            text = _spell(column, full[rows, position], matched.decimal_marks[position])
            fills[source] = Fill(rows, text)
    return fills


def _spell(column: Column, values: Values, style: str) -> pa.Array:
    """`style` is the decimal mark, followed by % in a column of percentages."""
    blank = np.isnan(values)
    if column.kind != "numeric":
        levels = pa.array([*column.levels, ""], pa.large_string())
        return levels.take(np.where(blank, len(column.levels), values).astype(np.int64))
    if column.grades:
        grades = np.array(column.grades, float)
        nearest = grades[np.searchsorted((grades[:-1] + grades[1:]) / 2, values)]
        values = np.where(blank, np.nan, nearest)
    elif column.decimals is not None:
        values = values.round(column.decimals) + 0.0  # adding zero turns -0 into 0
    if in_percent := style.endswith("%"):
        values = (100 * values).round(10)
    text = pc.replace_substring(as_text(pa.array(values)), ".", style[0])
    return pc.replace_substring_regex(text, "^(.+)$", r"\1%") if in_percent else text
