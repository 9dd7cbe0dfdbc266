"""Reading the sheet of a workbook that holds the table."""

import io
from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from cgain.errors import InputError, suggestion
from cgain.tables.limits import check_size
from cgain.tables.readers.archive import DAMAGE
from cgain.tables.readers.encoding import detect
from cgain.tables.readers.formats import refuse_other_text
from cgain.tables.readers.header import HEAD_ROWS, count_expected, find_header, skipped_note
from cgain.tables.readers.xlsx import Layout, survey
from cgain.tables.stored import Percent, cell_text
from cgain.tables.table import RawColumn, Table
from cgain.tables.wording import Wording, counted, listed

_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"  # of .xls files, and of any workbook that is encrypted


def read_workbook(
    source: str, content: bytes, expected: Collection[str], name: str | None, wording: Wording
) -> Table:
    """The table on the sheet of this name, or else on the one that has the expected columns."""
    try:
        content, layouts = survey(source, content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            sheet = _choose(source, book, expected, name, wording)
            has_others = len(book.sheet_names) > 1
    except InputError:
        raise
    except (CalamineError, ParseError, ValueError, *DAMAGE) as error:
        raise _unreadable(source, content, error) from error
    check_size(source, rows=sheet.height, columns=sheet.width)
    layout = layouts.get(sheet.name, Layout())
    rows = _filled_rows(sheet, layout)
    if not rows:
        raise InputError(f"{source}: the file is empty.")
    head = [list(map(cell_text, cells)) for cells in islice(rows.values(), HEAD_ROWS)]
    start = find_header(head, expected)
    places, body = list(rows)[start + 1 :], list(rows.values())[start + 1 :]
    columns = tuple(map(_column, head[start], zip(*body, strict=True)))
    named = (f'Read the sheet "{sheet.name}".',) if has_others else ()
    notes = (*named, *skipped_note(start), *_hidden_notes(layout, places, head[start]))
    return Table(source, columns, np.array(places, np.int64) + 1, notes=notes)


def _unreadable(source: str, content: bytes, error: Exception) -> InputError:
    if content.startswith(_OFFICE_CONTAINER):
        certain = "EncryptedPackage".encode("utf-16-le") in content
        cause = "protected by a password" if certain else "protected by a password, or damaged"
        return InputError(f"{source}: it is {cause}. Open it, and save a copy without one.")
    refuse_other_text(source, content)
    encoding, media_type = detect(content)
    if encoding:
        cause = "it is plain text. If it is delimited, give its name the ending .csv"
    elif content.startswith(b"PK"):
        cause = f"it seems to be damaged, or another kind of document ({error})"
    else:
        cause = f"its type is {media_type}"
    return InputError(f"{source}: it cannot be read as a workbook: {cause}.")


def _choose(
    source: str,
    book: CalamineWorkbook,
    expected: Collection[str],
    stated: str | None,
    wording: Wording,
) -> CalamineSheet:
    """The sheet that was asked for, or the visible one whose header has most expected names."""
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    if stated is not None and stated not in (sheet.name for sheet in worksheets):
        raise InputError(f'{source}: there is no sheet "{stated}".{suggestion(stated, names)}')
    scores, trouble = {}, None
    for name in names if stated is None else [stated]:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        except CalamineError as error:
            trouble = f'the sheet "{name}" cannot be read ({error}).'
            continue
        if sheet.height:
            head = [list(map(cell_text, cells)) for cells in islice(sheet.iter_rows(), HEAD_ROWS)]
            scores[sheet] = count_expected(head[find_header(head, expected)], expected)
    most = max(scores.values(), default=0)
    if not scores or (trouble and not most):
        raise InputError(f"{source}: {trouble or 'the file is empty.'}")
    best = [sheet for sheet, score in scores.items() if score == most]
    if len(best) > 1 and most:
        alike = listed(sheet.name for sheet in best)
        raise InputError(
            f"{source}: the sheets {alike} could each be the table. "
            f"Choose one, as in {wording.option('sheet', best[0].name)}."
        )
    return best[0]


def _filled_rows(sheet: CalamineSheet, layout: Layout) -> dict[int, list[Any]]:
    """The cells of each row that has any, by the row's place in the user's sheet."""
    cells: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    places = layout.rows or range(len(cells))
    rows = dict(zip(places, cells, strict=False))
    columns = (layout.columns or range(len(cells[0])))[: len(cells[0])]
    positions = {column: position for position, column in enumerate(columns)}
    for row, column in layout.percent_cells:
        if row in rows and column in positions and type(rows[row][positions[column]]) is float:
            rows[row][positions[column]] = Percent(rows[row][positions[column]])
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        if top in rows and left in positions:  # a cell merged over rows holds for each of them
            for below in cells[bisect_right(places, top) : bisect_right(places, bottom)]:
                below[positions[left]] = rows[top][positions[left]]
    return {place: row for place, row in rows.items() if any(cell_text(c).strip() for c in row)}


def _column(header: str, cells: Sequence[Any]) -> RawColumn:
    column = RawColumn.from_objects(header, cells)
    kinds = {type(cell) for cell in cells if cell != ""}
    if kinds and all(issubclass(kind, date) for kind in kinds):
        stamps = np.array(
            [cell or None for cell in cells], "M8[D]" if kinds == {date} else "M8[ms]"
        )
        return replace(column, stored=pa.chunked_array([stamps]))
    return column


def _hidden_notes(layout: Layout, rows: list[int], header: list[str]) -> tuple[str, ...]:
    """Hidden cells are read, as they would be in a CSV file that was saved from the sheet."""
    notes = []
    if hidden := len(layout.hidden_rows.intersection(rows)):
        notes.append(f"Read {counted(hidden, 'hidden row')} too. Delete any that do not belong.")
    columns = zip(layout.columns or range(len(header)), header, strict=False)
    if names := [name for column, name in columns if name and column in layout.hidden_columns]:
        notes.append(f"Read {counted(len(names), 'hidden column')} too: {listed(names, 30)}.")
    return tuple(notes)
