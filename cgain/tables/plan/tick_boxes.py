"""Columns that are marked where something holds, and are otherwise left blank."""

from cgain.schema import MIN_CELL
from cgain.tables.categories import Category, both_sides
from cgain.tables.cells import Cells
from cgain.tables.plan.answers import Answer
from cgain.tables.plan.questions import Question
from cgain.tables.text import TRUTH, looks_numeric

_USUAL_BLANKS = 0.3  # with fewer, a column of one value may as well be a constant with gaps
_TICKS = ("x", "✓", "✔", "√", "ja", "oui", "si", "sí", "sim")
_NOES = ("nein", "nee", "nej", "non", "não", "nao", "-", "o", "none")


def find_mark(cells: Cells, found: list[Category]) -> Category | None:
    """The one value of a column that looks like a tick box. A few slips do not hide it."""
    mark = max(found, key=lambda category: category.rows)
    others = [category.rows for category in found if category is not mark]
    if others and (max(others) >= MIN_CELL or sum(others) > mark.rows / 10):
        return None
    if TRUTH.get(mark.key) is False or (looks_numeric(mark.key) and mark.key != "1"):
        return None
    blanks = cells.blank[cells.by_row]
    return mark if blanks.sum() >= min(MIN_CELL, _USUAL_BLANKS * len(blanks)) else None


def doubt_about_others(cells: Cells, found: list[Category]) -> Question | None:
    """For a tick box in which other words are too common to be slips. None of them says no."""
    mark = max(found, key=lambda category: category.rows)
    says_no = any(TRUTH.get(each.key) is False or each.key in _NOES for each in found)
    is_ticked = not looks_numeric(mark.spelling) and (TRUTH.get(mark.key) or mark.key in _TICKS)
    if not is_ticked or says_no or cells.blank[cells.by_row].mean() < _USUAL_BLANKS:
        return None
    return _about_blanks(cells, mark, "most") if 2 * mark.rows > cells.counts.sum() else None


def doubt_about(cells: Cells, mark: Category, found: list[Category]) -> Question | None:
    """Blanks may be gaps if they are few, or if some cells say no."""
    is_usual = cells.blank[cells.by_row].mean() >= _USUAL_BLANKS
    if is_usual and not any(TRUTH.get(each.key) is False for each in found):
        return None
    return _about_blanks(cells, mark, "nearly all")


def _about_blanks(cells: Cells, mark: Category, how_many: str) -> Question:
    (blank, marked), share = both_sides(mark.spelling), cells.blank[cells.by_row].mean()
    return Question(
        cells.name,
        f'is blank in {share:.0%} of the rows, and {how_many} of its other cells are "{marked}".',
        (
            Answer(f"a blank means {blank}", "blank", blank),
            Answer("it means unknown", "type", "categorical"),
        ),
        safe=f"A blank is read as {blank}.",
    )
