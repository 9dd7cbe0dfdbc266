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
    if not cells.is_yes_or_no and len(column.levels) != 1:
        return None
    mark, *others = find_categories(cells)
    if others or (looks_numeric(mark.key) and mark.key != "1"):  # the key of yes is 1, of no 0
        return None
    levels = both_sides(mark.spelling) if cells.is_yes_or_no else ("no", mark.spelling)
    return Column(column.name, "binary", levels, ticked=True)


def tick_box_note(column: Column, wording: Wording) -> str:
    blank, mark = column.levels
    return (
        f'"{column.name}": every cell is {mark} or blank, so a blank is read as {blank}. '
        f"If it means unknown, use {wording.drop(column.name)}"
    )
