"""Reading the sheet of a workbook that holds the table."""

from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from cgain.errors import InputError, suggestion
from cgain.tables.limits import check_size
from cgain.tables.readers.header import HEAD_ROWS, count_expected, find_header, skipped_note
from cgain.tables.table import RawColumn, Table, cell_text
from cgain.tables.wording import Wording


def read_workbook(
    path: Path, expected: Collection[str], sheet_name: str | None, wording: Wording
) -> Table:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            if sheet_name is not None and sheet_name not in names:
                hint = suggestion(sheet_name, names)
                raise InputError(f'{path}: there is no sheet "{sheet_name}".{hint}')
            wanted = names if sheet_name is None else [sheet_name]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in wanted]
    except CalamineError as error:
        raise InputError(f"{path}: it cannot be read as a workbook ({error}).") from error
    sheet = _choose(path, [sheet for sheet in sheets if sheet.height], expected, wording)
    check_size(str(path), rows=sheet.height, columns=sheet.width)
    rows = [
        (number, cells)
        for number, cells in enumerate(_unmerged(sheet), 1)
        if any(cell_text(cell).strip() for cell in cells)
    ]
    if not rows:
        raise InputError(f"{path}: the file is empty.")
    head = [list(map(cell_text, cells)) for _, cells in rows[:HEAD_ROWS]]
    start = find_header(head, expected)
    body = rows[start + 1 :]
    columns = tuple(
        RawColumn.from_objects(header, [cells[position] for _, cells in body])
        for position, header in enumerate(head[start])
    )
    notes = (f'Read the sheet "{sheet.name}".',) if len(names) > 1 else ()
    numbers = np.array([number for number, _ in body], np.int64)
    return Table(str(path), columns, numbers, notes=notes + skipped_note(start))


def _unmerged(sheet: CalamineSheet) -> list[list[Any]]:
    """A cell that is merged over several rows holds for each of them."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _choose(
    path: Path, sheets: list[CalamineSheet], expected: Collection[str], wording: Wording
) -> CalamineSheet:
    """The sheet whose header has most of the expected names."""
    if not sheets:
        raise InputError(f"{path}: the file is empty.")
    scores = []
    for sheet in sheets:
        head = [list(map(cell_text, cells)) for cells in islice(sheet.iter_rows(), HEAD_ROWS)]
        scores.append(count_expected(head[find_header(head, expected)], expected))
    best = [sheet for sheet, score in zip(sheets, scores, strict=True) if score == max(scores)]
    if len(best) > 1 and max(scores):
        listed = ", ".join(f'"{sheet.name}"' for sheet in best)
        raise InputError(
            f"{path}: the sheets {listed} could each be the table. "
            f"Choose one, as in {wording.option('sheet', best[0].name)}."
        )
    return best[0]
