"""Columns that are marked where something holds, and are otherwise left blank."""

from cgain.schema import Column
from cgain.tables.categories import both_sides, find_categories
from cgain.tables.cells import Cells
from cgain.tables.text import looks_numeric
from cgain.tables.wording import Wording

FEWEST_BLANKS = 0.3  # with fewer, a column of one value is a constant with gaps


def as_tick_box(cells: Cells, column: Column) -> Column | None:
    if cells.counts.sum() > (1 - FEWEST_BLANKS) * len(cells.by_row):
        return None
    if cells.is_yes_or_no:
        mark, *others = find_categories(cells)
        levels = both_sides(mark.spelling) if mark.key == "1" else None
    elif len(column.levels) == 1:
        mark, *others = find_categories(cells)
        levels = None if looks_numeric(mark.key) else ("no", mark.spelling)
    else:
        return None
    return Column(column.name, "binary", levels, ticked=True) if levels and not others else None


def tick_box_note(column: Column, wording: Wording) -> str:
    blank, mark = column.levels
    return (
        f'"{column.name}": every cell is {mark} or blank, so a blank is read as {blank}. '
        f"If it means unknown, use {wording.drop(column.name)}"
    )
