"""Writing a table back, with its gaps filled or with a column added."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgain.atomic import replacing
from cgain.schema import Column, Schema, Values
from cgain.tables.match import Matched
from cgain.tables.table import RawColumn, Table, as_text

_BLOCK_CELLS = 1_000_000
_FORMULA = r"^\s*[=+@-]"
_HARMLESS = r"^\s*([+-]?[\d.,'’\s\x{a0}\x{202f}]*([eE][+-]?\d+)?%?|\++|-+|\+/-)\s*$"


def write_with_column(path: Path, table: Table, name: str, numbers: Values) -> None:
    added = RawColumn(name, pa.chunked_array([numbers]))
    _write(path, table, (*table.columns, added), {})


def write_filled(path: Path, table: Table, schema: Schema, matched: Matched, full: Values) -> None:
    """`full` is read only where a feature has a gap."""
    fills = {}
    for position, (column, source) in enumerate(zip(schema, matched.sources, strict=True)):
        gaps = matched.gaps[:, position]
        text = _spell(column, full[gaps, position], matched.decimal_marks[position])
        fills[source] = (np.flatnonzero(gaps), text)
    _write(path, table, table.columns, fills)


def _spell(column: Column, values: Values, decimal_mark: str) -> pa.Array:
    if column.kind != "numeric":
        return pa.array(column.levels, pa.large_string()).take(values.astype(np.int64))
    if column.grades:
        grades = np.array(column.grades, float)
        values = grades[np.searchsorted((grades[:-1] + grades[1:]) / 2, values)]
    elif column.decimals is not None:
        values = values.round(column.decimals) + 0.0  # adding zero turns -0 into 0
    return pc.replace_substring(as_text(pa.array(values)), ".", decimal_mark)


def _write(
    path: Path,
    table: Table,
    columns: tuple[RawColumn, ...],
    fills: Mapping[RawColumn, tuple[np.ndarray, pa.Array]],  # rows, and their new text
) -> None:
    delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
    step = max(_BLOCK_CELLS // len(columns), 500)
    headers = [pa.array([column.header], pa.large_string()) for column in columns]
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding=_encoding(table), newline="") as out,
    ):
        out.write(_lines(headers, delimiter))
        for start in range(0, len(table), step):
            block = []
            for column in columns:
                text = as_text(column.data[start : start + step]).combine_chunks()
                if column in fills:
                    rows, new = fills[column]
                    first, last = np.searchsorted(rows, [start, start + step])
                    gaps = np.zeros(len(text), bool)
                    gaps[rows[first:last] - start] = True
                    text = pc.replace_with_mask(text, pa.array(gaps), new[first:last])
                block.append(text)
            out.write(_lines(block, delimiter))


def _encoding(table: Table) -> str:
    """Excel shows accents only after a byte-order mark, so its users' files get one."""
    if table.encoding in ("ascii", "utf-8"):
        return "utf-8"
    texts = [column.data for column in table.columns if not column.is_number]
    plain = all(column.header.isascii() for column in table.columns) and all(
        pc.all(pc.string_is_ascii(as_text(text))).as_py() for text in texts
    )
    return "utf-8" if plain else "utf-8-sig"


def _lines(columns: list[pa.Array], delimiter: str) -> str:
    cells = [_escape(text, delimiter) for text in columns]
    return "\n".join(_join(*cells, separator=delimiter).to_pylist()) + "\n"


def _escape(text: pa.Array, delimiter: str) -> pa.Array:
    if pc.any(starts := pc.match_substring_regex(text, _FORMULA)).as_py():
        formula = pc.and_not(starts, pc.match_substring_regex(text, _HARMLESS))
        text = pc.if_else(formula, _join("'", text), text)
    # Semicolons too: a spreadsheet that splits on them must not find a formula behind one.
    if pc.any(special := pc.match_substring_regex(text, f'[{delimiter};\t"\r\n]')).as_py():
        text = pc.if_else(special, _join('"', pc.replace_substring(text, '"', '""'), '"'), text)
    return text


def _join(*parts: pa.Array | str, separator: str = "") -> pa.Array:
    typed = (
        pa.scalar(part, pa.large_string()) if isinstance(part, str) else part
        for part in (*parts, separator)
    )
    return pc.binary_join_element_wise(*typed)
