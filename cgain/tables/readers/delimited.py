"""Reading delimited text. Every cell stays text, and every row must be as wide as the header.

Python's strict parser is the rule. It reads the first rows, and any file that is at all irregular;
Arrow reads the rest of the others, in a small part of the time.
"""

import codecs
import csv
import io
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from cgain.errors import InputError
from cgain.schema import Indices
from cgain.tables.limits import check_size
from cgain.tables.readers.dialect import Dialect, fit_header, sniff
from cgain.tables.readers.encoding import detect
from cgain.tables.readers.formats import binary_file, refuse_other_text
from cgain.tables.readers.header import HEAD_ROWS, find_header, skipped_note
from cgain.tables.table import RawColumn, Table, filled_rows
from cgain.tables.wording import Wording, counted

Body = tuple[list[pa.ChunkedArray], Indices]  # the columns, and each row's number

_BLOCK_CELLS = 500_000


class Row(NamedTuple):
    """A row that is not blank, with its number from 1."""

    number: int
    cells: list[str]
    lines: int  # in the file, up to this row's end


def read_delimited(
    source: str, content: bytes, expected: Collection[str], wording: Wording, stated: str | None
) -> Table:
    """The table below the header. `stated` is the encoding, if it is not to be detected."""
    encoding, media_type = (stated, None) if stated else detect(content)
    if encoding is None:
        raise binary_file(source, media_type)
    state_it = f"state the encoding, as in {wording.option('encoding', 'cp1250')}"
    try:
        if encoding != "ascii" or stated:
            content = content.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    except UnicodeError as error:
        raise InputError(
            f"{source}: it is not valid {encoding} text. Save it as UTF-8, or {state_it}"
        ) from error
    refuse_other_text(source, content)
    height = max(content.count(end) for end in (b"\n", b"\r")) - 1
    check_size(source, rows=height)
    dialect = sniff(_lines(content))
    rows = _filled_rows(source, content, dialect)
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        raise InputError(f"{source}: the file is empty.")
    check_size(source, rows=height, columns=len(head[-1].cells))
    start = find_header([row.cells for row in head], expected)
    header, body = head[start], head[start + 1 :]
    lines = _lines(content)
    offset = sum(len(line.encode()) for line in islice(lines, header.lines))
    names = fit_header(header.cells, [row.cells for row in body], next(lines, ""))
    bulk = _read_in_bulk(content, offset, dialect, len(names), header.number + 1)
    columns, numbers = bulk or _read_strictly(source, len(names), chain(body, rows))
    notes = skipped_note(start)
    if names[1:] == header.cells and any(names):
        notes += ("The header is one cell short, so each row's first cell is its name, as in R.",)
    if stated:
        notes += (f"Read the text as {encoding}.",)
    elif not encoding.startswith(("ascii", "utf-")):
        notes += (f"Read the text as {encoding}. If its letters look wrong, {state_it}",)
    named = tuple(map(RawColumn, names, columns))
    return Table(source, named, numbers, dialect.delimiter, encoding, notes)


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def _filled_rows(source: str, content: bytes, dialect: Dialect) -> Iterator[Row]:
    number = 0
    reader = csv.reader(
        _lines(content), delimiter=dialect.delimiter, skipinitialspace=dialect.padded, strict=True
    )
    try:
        for number, cells in enumerate(reader, 1):
            if any(map(str.strip, cells)):
                yield Row(number, cells, reader.line_num)
    except csv.Error as error:
        raise InputError(
            f"{source}: row {number + 1} cannot be read ({error}). "
            "Look there for a quotation mark that is not closed or not doubled."
        ) from error


def _read_strictly(source: str, width: int, rows: Iterator[Row]) -> Body:
    """Rows into columns, a block at a time, so that few cells are ever Python objects."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    numbers: list[int] = []
    while True:
        block: list[str] = []
        for number, cells, _ in islice(rows, max(_BLOCK_CELLS // width, 500)):
            if len(cells) != width:
                raise InputError(
                    f"{source}: row {number} has {counted(len(cells), 'cell')}, but the header has "
                    f"{width}. Give it one cell for each column, with quotation marks around "
                    "any that holds the separator, or delete the row."
                )
            numbers.append(number)
            block += cells
        if not block:
            break
        height, by_column = len(block) // width, np.arange(len(block)).reshape(-1, width).T
        text = pa.array(block, pa.string()).take(by_column.ravel())
        for position, column in enumerate(chunks):
            column.append(text.slice(position * height, height))
    return [pa.chunked_array(c, pa.string()) for c in chunks], np.array(numbers, np.int64)


def _read_in_bulk(
    content: bytes, offset: int, dialect: Dialect, width: int, first_row: int
) -> Body | None:
    """The rows from byte `offset` on; None where Arrow might differ from the strict parser."""
    body, quoted = pa.py_buffer(content)[offset:], content.find(b'"', offset) >= 0
    if dialect.padded or (quoted and not _is_well_quoted(body, dialect.delimiter)):
        return None
    if content.startswith(codecs.BOM_UTF8, offset) or content.find(b"\0", offset) >= 0:
        return None
    names = [str(position) for position in range(width)]
    try:
        data = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=names, block_size=max(2**22, 5000 * width)),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    columns = data.columns
    cells = pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())
    if (pc.max(pc.binary_length(cells)).as_py() or 0) > csv.field_size_limit():
        return None
    filled = filled_rows(columns, len(data))
    if not filled.all():
        columns = data.filter(filled).columns
    return columns, np.flatnonzero(filled) + first_row


def _is_well_quoted(body: pa.Buffer, delimiter: str) -> bool:
    """Arrow lets a quotation go unclosed, or be followed by more text."""
    ends = rf"{delimiter}\r\n"
    cell = rf'("([^"]|"")*"|[^"{ends}][^{ends}]*)?'
    offsets = pa.py_buffer(np.array([0, len(body)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, body])
    return pc.match_substring_regex(whole, rf"\A{cell}([{ends}]{cell})*\z")[0].as_py()
