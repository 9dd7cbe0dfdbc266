"""Reading delimited text. Every cell stays text, and every row must be as wide as the header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import chardet
import clevercsv
import numpy as np
import pyarrow as pa

from cgain.errors import InputError
from cgain.tables.limits import check_size
from cgain.tables.readers.header import HEAD_ROWS, find_header, skipped_note
from cgain.tables.table import RawColumn, Table
from cgain.tables.wording import counted

Row = tuple[int, list[str]]  # its number, and its cells

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE_CHARACTERS = 100_000
_LONG_RUN = re.compile(r'([^,;\t|"\n]{40})[^,;\t|"\n]+')  # the sniffer is quadratic in its length
_BLOCK_CELLS = 500_000


def read_delimited(path: Path, expected: Collection[str]) -> Table:
    encoding, line_count = _survey(path)
    try:
        with path.open(encoding=encoding, newline="") as lines:
            sample = _sample(lines)
            lines.seek(0)
            dialect = clevercsv.Sniffer().sniff(sample, delimiters=",;\t|") if sample else None
            delimiter = (dialect and dialect.delimiter) or ","
            opens_after_space = re.search(f'[{delimiter}] "[^"{delimiter}\n]', sample)
            rows = _filled_rows(path, lines, delimiter, padded=bool(opens_after_space))
            head = list(islice(rows, HEAD_ROWS))
            if not head:
                raise InputError(f"{path}: the file is empty.")
            check_size(str(path), rows=line_count - 1, columns=len(head[-1][1]))
            start = find_header([cells for _, cells in head], expected)
            header, body = head[start][1], head[start + 1 :]
            header = _with_trailing_separators(header, body)
            columns, numbers = _collect(path, header, chain(body, rows))
    except UnicodeError as error:
        raise InputError(f"{path}: it is not valid {encoding} text. Save it as UTF-8.") from error
    return Table(str(path), columns, numbers, delimiter, encoding, skipped_note(start))


def _survey(path: Path) -> tuple[str, int]:
    """The file's encoding, and its number of lines."""
    content = path.read_bytes()
    line_count = max(content.count(b"\n"), content.count(b"\r"))
    check_size(str(path), rows=line_count - 1)
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise InputError(f"{path}: it is not delimited text, an .xlsx workbook or a .parquet file.")
    return found["encoding"].lower(), line_count


def _sample(lines: Iterable[str]) -> str:
    sample = ""
    for line in islice(filter(str.strip, lines), HEAD_ROWS):
        sample += line[:_SAMPLE_CHARACTERS].replace("\0", "").rstrip("\r\n") + "\n"
        if len(sample) > _SAMPLE_CHARACTERS:
            break
    return _LONG_RUN.sub(r"\1", sample)


def _filled_rows(path: Path, lines: io.TextIOBase, delimiter: str, padded: bool) -> Iterator[Row]:
    number = 0
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=True)
    try:
        for number, cells in enumerate(reader, 1):
            if any(map(str.strip, cells)):
                yield number, cells
    except csv.Error as error:
        raise InputError(
            f"{path}: row {number + 1} cannot be read ({error}). "
            "Look there for a quotation mark that is not closed or not doubled."
        ) from error


def _with_trailing_separators(header: list[str], body: list[Row]) -> list[str]:
    """The header at the rows' usual width, if the two differ only by empty cells at the end."""
    if not body:
        return header
    width = Counter(len(cells) for _, cells in body).most_common(1)[0][0]
    surplus = header[width:] + [cell for _, cells in body for cell in cells[len(header) :]]
    return header if any(map(str.strip, surplus)) else (header + [""] * width)[:width]


def _collect(
    path: Path, header: list[str], rows: Iterator[Row]
) -> tuple[tuple[RawColumn, ...], np.ndarray]:
    """Rows into columns, a block at a time, so that few cells are ever Python objects."""
    width = len(header)
    chunks: list[list[pa.Array]] = [[] for _ in header]
    numbers: list[int] = []
    while True:
        block: list[str] = []
        for number, cells in islice(rows, max(_BLOCK_CELLS // width, 500)):
            if len(cells) != width:
                raise InputError(
                    f"{path}: row {number} has {counted(len(cells), 'cell')}, but the header has "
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
    columns = tuple(
        RawColumn(name, pa.chunked_array(column, pa.string()))
        for name, column in zip(header, chunks, strict=True)
    )
    return columns, np.array(numbers, np.int64)
