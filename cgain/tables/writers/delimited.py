"""Writing delimited text, in which no cell can run as a spreadsheet's formula."""

import codecs
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from cgain.blocks import blocks
from cgain.tables.table import RawColumn, Table, as_text
from cgain.tables.writers.block import Block
from cgain.threads import in_threads

_BLOCK_CELLS = 1_000_000
_BLOCKS_HELD = 16  # in memory at once, as text
_FORMULA = r"^\s*[=+@-]"
_HARMLESS = r"^\s*([+-]?[\d.,'’\s\x{a0}\x{202f}]*([eE][+-]?\d+)?%?|\++|-+|\+/-)\s*$"


def write_delimited(path: Path, table: Table, copies: Iterable[Block], delimiter: str) -> None:
    """The header, and then the table's rows once for each of the `copies`, in UTF-8."""
    with path.open("wb") as out:
        for block in copies:
            columns = block.columns(table)
            if not out.tell():
                headers = pa.array([column.header for column in columns], pa.large_string())
                out.write(codecs.BOM_UTF8 if _needs_mark(table) else b"")
                out.write(_lines(headers, len(columns), delimiter))
            parts = blocks(len(table), max(_BLOCK_CELLS // len(columns), 500))
            spell = partial(_rows, columns, block, delimiter)
            for held in blocks(len(parts), _BLOCKS_HELD):
                out.writelines(in_threads(spell, parts[held]))


def _rows(columns: list[RawColumn], block: Block, delimiter: str, part: slice) -> pa.Buffer:
    cells = []
    for column in columns:
        text = as_text(pa.concat_arrays(column.data[part].chunks))
        fill = block.replaced.get(column)
        cells.append(text if fill is None else fill.into(text, part.start))
    return _lines(pa.concat_arrays(cells), len(columns), delimiter)


def _needs_mark(table: Table) -> bool:
    """Excel shows accents only after a byte-order mark, so its users' files get one."""
    if table.delimiter and table.encoding in ("ascii", "utf-8"):
        return False
    texts = (as_text(column.data) for column in table.columns if not column.is_number)
    return not all(column.header.isascii() for column in table.columns) or not all(
        pc.all(pc.string_is_ascii(text)).as_py() for text in texts
    )


def _lines(cells: pa.Array, width: int, delimiter: str) -> pa.Buffer:
    """`cells` holds one column after another, so a wide table costs no more than a long one."""
    cells, height = _escape(cells, delimiter), len(cells) // width
    columns = [cells.slice(start, height) for start in range(0, len(cells), height)]
    lines = _join(*columns[:-1], _join(columns[-1], "\n"), separator=delimiter)
    return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]


def _escape(cells: pa.Array, delimiter: str) -> pa.Array:
    # Most cells are plain numbers, which are told apart faster than a pattern is matched.
    plain = pc.is_in(pc.ascii_rtrim(cells, "0123456789."), pa.array(["", "-", "NA"], cells.type))
    if not plain.false_count:
        return cells
    text = others = cells.filter(pc.invert(plain))
    if (starts := pc.match_substring_regex(text, _FORMULA)).true_count:
        formula = pc.and_not(starts, pc.match_substring_regex(text, _HARMLESS))
        text = pc.if_else(formula, _join("'", text), text)
    # Semicolons too: a spreadsheet that splits on them must not find a formula behind one.
    if (special := pc.match_substring_regex(text, f'[{delimiter};\t"\r\n]')).true_count:
        text = pc.if_else(special, _join('"', pc.replace_substring(text, '"', '""'), '"'), text)
    return cells if text is others else pc.replace_with_mask(cells, pc.invert(plain), text)


def _join(*parts: pa.Array | str, separator: str = "") -> pa.Array:
    typed = (
        pa.scalar(part, pa.large_string()) if isinstance(part, str) else part
        for part in (*parts, separator)
    )
    return pc.binary_join_element_wise(*typed)
