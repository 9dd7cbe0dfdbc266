"""Finding the header among a file's first rows, and the totals that are not a patient."""

from collections.abc import Collection, Sequence

import numpy as np

from cgain.tables.table import Table, as_text
from cgain.tables.text import fold, looks_numeric
from cgain.tables.wording import counted

HEAD_ROWS = 60
_TOTALS = {"total", "totals", "grand total", "sum"}


def find_header(rows: Sequence[Sequence[str]], expected: Collection[str]) -> int:
    """The row above the data that holds most expected names; failing that, the first full one."""
    filled = [[cell for cell in row if cell.strip()] for row in rows]
    widest = max(map(len, filled))
    scores: list[tuple[int, bool]] = []
    for cells in filled:
        full = 2 * len(cells) > widest
        is_data = full and 2 * sum(map(looks_numeric, cells)) > len(cells)
        if is_data and any(was_full for _, was_full in scores):
            break
        scores.append((count_expected(cells, expected), full))
    return scores.index(max(scores))


def count_expected(cells: Sequence[str], expected: Collection[str]) -> int:
    """How many of the names are among the cells, in any case."""
    return len(set(map(fold, cells)) & set(map(fold, expected)))


def skipped_note(rows_above: int) -> tuple[str, ...]:
    """A note on the rows above the header, if there are any."""
    return (f"Skipped {counted(rows_above, 'row')} above the header.",) if rows_above else ()


def refuse_totals(table: Table) -> None:
    """A last row that is labelled as a total, and holds a column's sum, is not a patient."""
    if len(table) < 3:
        return
    last = (column.data[-1].as_py() or "" for column in table.columns if not column.is_number)
    if not any(fold(str(cell)).rstrip(":") in _TOTALS for cell in last):
        return
    for column in table.columns:
        cells = as_text(column.data).to_pylist()
        numbers = [float(fold(c).replace(",", ".")) if looks_numeric(c) else 0 for c in cells]
        if np.count_nonzero(numbers) > 2 and np.isclose(sum(numbers[:-1]), numbers[-1]):
            raise table.error(
                f"row {table.row_numbers[-1]} holds totals, and is not a patient. Delete it."
            )
