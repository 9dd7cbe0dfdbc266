"""Reading the outcome, and deciding which of its two values is the positive one."""

from dataclasses import replace

import numpy as np

from cgain.schema import Column, Flags, Values
from cgain.tables.categories import find_categories, level_positions, read_levels
from cgain.tables.cells import Cells
from cgain.tables.match import read_column
from cgain.tables.plan.answers import Answer
from cgain.tables.plan.questions import OpenQuestions, Question
from cgain.tables.text import TRUTH, category_key, looks_numeric
from cgain.tables.wording import counted, listed

FEW_EVENTS = 20


def read_outcome(cells: Cells, positive: str | None) -> tuple[Values, tuple[str, str]]:
    """1, 0 or NaN for each row, and the spellings of the negative and the positive value."""
    levels, questions = commonest_two(cells), []
    if (others := np.isnan(read_levels(cells, levels)) & ~cells.gap).any():
        count = len(find_categories(cells))
        finding = f"is one of {count:,} outcome values, and there must be two. Recode them."
        answers = [replace(a, when="such rows have no outcome") for a in cells.as_gaps(others)]
        questions.append(cells.question(others, finding, *answers))
    if positive is None:
        position, cause = evident_positive(levels), "it is not evident which is the positive one"
    else:
        position = level_positions(levels).get(category_key(positive))
        cause = f'"{positive}" is neither'
    if position is None and all(question.answers for question in questions):
        questions.append(ask_for_positive(cells.name, levels, cause))
    if position is None or questions:
        raise OpenQuestions(cells.table.source, questions)
    ordered = (levels[1 - position], levels[position])
    return by_row(cells, ordered), ordered


def by_row(cells: Cells, levels: tuple[str, str]) -> Values:
    """0 or 1 for each row, by its place in `levels`; NaN for a gap or another value."""
    return read_column(cells, Column(cells.name, "binary", levels)).values


def ask_for_positive(name: str, levels: tuple[str, str], cause: str) -> Question:
    """Which of the outcome's two values is the event. `cause` says why it is asked."""
    answers = (Answer(f'you want the risk of "{v}"', "positive", v) for v in reversed(levels))
    return Question(name, f"is the outcome, with {listed(levels)}, and {cause}.", tuple(answers))


def commonest_two(cells: Cells) -> tuple[str, str]:
    """The outcome's two values, if it has only two. Raises InputError if it has fewer."""
    found = sorted(find_categories(cells), key=lambda category: -category.rows)
    if len(found) == 1 and cells.entry.blank and cells.blank.any():
        return cells.entry.blank, found[0].spelling
    if len(found) < 2:
        held = f"only the value {listed([found[0].spelling])}" if found else "no values"
        hint = " If a blank is the other, use --blank." if found and cells.blank.any() else ""
        raise cells.table.error(f'the outcome "{cells.name}" has {held}. It needs two.{hint}')
    return found[0].spelling, found[1].spelling


def evident_positive(levels: tuple[str, str]) -> int | None:
    """The place of a value such as 1, yes or true, if that leaves no doubt."""
    keys = [category_key(level) for level in levels]
    for position, key in enumerate(keys):
        other = keys[1 - position]
        # Beside 2, a 1 means "no" as often as "yes".
        if TRUTH.get(key) and (other in ("0", "-1") or not looks_numeric(other)):
            return position
    return None


def scarcity_notes(outcome: Flags) -> list[str]:
    """A warning if either outcome is in too few rows; else nothing."""
    rarer = int(min(outcome.sum(), (~outcome).sum()))
    note = f"The rarer outcome is in only {counted(rarer, 'row')}: too few for risks to rely on."
    return [note] if rarer < FEW_EVENTS else []
