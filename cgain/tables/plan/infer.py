"""Deciding one feature's type, and what its cells mean."""

from dataclasses import replace

import numpy as np

from cgain.schema import MIN_CELL, Column, Indices, Values
from cgain.tables.categories import (
    Category,
    both_sides,
    find_categories,
    level_positions,
    shared_categories,
    spelling_matters,
)
from cgain.tables.cells import Cells, marks_shown
from cgain.tables.limits import MAX_CATEGORIES
from cgain.tables.match import read_column
from cgain.tables.plan import names, shapes
from cgain.tables.plan.answers import Answer
from cgain.tables.plan.codes import (
    ask_about_codes,
    codes_among_words,
    find_codes,
    gap_word_among_words,
    has_spike_at_zero,
    sorted_values,
)
from cgain.tables.plan.entries import NUMBER_TYPES
from cgain.tables.plan.findings import Findings
from cgain.tables.plan.questions import OpenQuestions
from cgain.tables.plan.screening import NO_VALUES, SCATTERED
from cgain.tables.plan.tick_boxes import doubt_about, doubt_about_others, find_mark
from cgain.tables.text import TRUTH, category_key
from cgain.tables.wording import counted, listed

_MOST_GRADES = 10
_AS_NUMBERS = Answer("they are measurements", "type", "numeric")


def infer_feature(
    cells: Cells, patients: Indices | None, findings: Findings
) -> tuple[Cells, Values | None]:
    """The cells under their finished entry, and each row's value unless the column is left out."""
    try:
        if not cells.counts.any():
            cells = _left_out(cells, NO_VALUES)
        elif cells.entry.column:  # the source's format fixes it
            pass
        elif _holds_measurements(cells, findings):
            cells = _numeric(cells, patients, findings)
        else:
            cells = _categorical(cells, patients, findings)
        if cells.entry.column is None:
            return cells, None
        read = read_column(cells, cells.entry.column)
    except OpenQuestions as error:
        findings.ask(*error.questions)
        if cells.is_word.any() and shapes.holds_numbers(cells):  # so that the rest is asked too
            words = cells.text.filter(cells.is_word).to_pylist()
            cells = cells.stating(missing=(*cells.entry.missing, *words))
            return infer_feature(cells, patients, findings)
        return _left_out(cells, "a question"), None
    findings.notes += read.notes
    if rare := int(read.unknown.sum()):
        findings.note(
            cells.name,
            f"the model sees a gap in {counted(rare, 'cell')} with a value that fewer than "
            f"{MIN_CELL} patients share.",
        )
    return cells, read.values


def _left_out(cells: Cells, reason: str) -> Cells:
    return cells.stating(role="drop", evidence=reason, column=None)


def _holds_measurements(cells: Cells, findings: Findings) -> bool:
    if cells.entry.type is not None:
        return cells.entry.type in NUMBER_TYPES
    are_codes = names.names_codes(cells.name) or shapes.has_leading_zeros(cells)
    if cells.column.categorical or cells.entry.exact or are_codes or shapes.are_bands(cells):
        return False
    if (units := shapes.with_units(cells)) is not None:
        raise cells.error(
            units,
            "is a number with a unit. Remove the units to use it as a measurement.",
            Answer("you can do without it", "role", "drop"),
            Answer("they are categories", "type", "categorical"),
        )
    if (lists := shapes.ticked_lists(cells)) is not None and cells.is_word.any():
        return False
    if lists is not None and (lists.sum() > 2 or "." in marks_shown(cells.table)):
        finding = "could be a number with a decimal comma, or a list."
    elif (lists := shapes.two_spellings(cells)) is not None:
        finding = "is also written with another number of zeros, as distinct codes would be."
    elif (lists := shapes.opposite_bounds(cells)) is not None:
        finding = "and the opposite bound would be read as the same number."
    else:
        return shapes.holds_numbers(cells)
    answers = Answer("they are codes", "type", "categorical"), _AS_NUMBERS
    findings.ask(cells.question(lists, finding, *answers, safe="They are read as categories."))
    return False


def _numeric(cells: Cells, patients: Indices | None, findings: Findings) -> Cells:
    retype = [] if cells.entry.type else [Answer("it is a category", "type", "categorical")]
    values, counts = sorted_values(cells, cells.numbers(*retype))
    if codes := find_codes(cells, values, counts):
        findings.ask(ask_about_codes(cells, codes))
        cells = cells.stating(missing=(*cells.entry.missing, *codes))
        values, counts = sorted_values(cells, cells.numbers())
    are_two_codes = len(values) == 2 and (abs(values) < 10).all() and not (values % 1).any()
    is_plain = cells.entry.type is None and not cells.readings.bound.any()
    if is_plain and not are_two_codes and cells.entry.blank is None and len(values) <= 3:
        are_two_codes = find_mark(cells, find_categories(cells)) is not None
    if is_plain and (are_two_codes or (len(values) == 1 and cells.entry.blank is not None)):
        return _categorical(cells, patients, findings)
    evidence = "percents" if cells.readings.percent.any() else "numbers"
    if has_spike_at_zero(values, counts) and not cells.among(cells.entry.values).any():
        evidence += ", with zeros that stand apart and may mark gaps"
        findings.note(
            cells.name,
            f"0 in {counted(counts[0], 'cell')} stands apart, and is read as a measurement.",
            Answer("it marks a gap", "missing", ("0",)),
        )
    with np.errstate(over="ignore"):
        decimals = next((n for n in range(7) if (values.round(n) == values).all()), None)
    is_graded = decimals == 0 and len(values) <= min(_MOST_GRADES, counts.sum() / 10)
    grades = tuple(map(int, values)) if is_graded else ()
    column = Column(cells.name, "numeric", decimals=decimals, grades=grades)
    return _feature(cells, column, cells.entry.type or "numeric", evidence)


def _categorical(cells: Cells, patients: Indices | None, findings: Findings) -> Cells:
    if codes := codes_among_words(cells):
        findings.ask(ask_about_codes(cells, codes))
        cells = cells.stating(missing=(*cells.entry.missing, *codes))
    if word := gap_word_among_words(cells):
        findings.note(
            cells.name, f"{word} is read as a gap.", Answer("it is real", "values", (word,))
        )
    stated, blank, found = cells.entry.type, cells.entry.blank, find_categories(cells)
    if cells.entry.exact is None and shapes.ticked_lists(cells) is not None:
        cells = cells.stating(exact=True)
        found = find_categories(cells)
    elif cells.entry.exact is None and spelling_matters(found):
        cells = cells.stating(exact=True)
        found = find_categories(cells)
        findings.note(cells.name, "values that differ only in case or zeros are kept apart.")
    elif respelt := [c.spelling for c in found if c.rows >= MIN_CELL and len(c.spellings) > 1]:
        text = f"several spellings are read as one, for {listed(respelt)}."
        findings.note(cells.name, text, Answer("they differ", "exact", True))
    shared = sorted(shared_categories(cells, found, patients), key=lambda each: -each.rows)
    if not shared:
        return _left_out(cells, f"no value that {MIN_CELL} patients share")
    if cells.entry.role is None and 10 * sum(each.rows for each in shared) < cells.counts.sum():
        return _left_out(cells, SCATTERED)
    if stated == "tick" or (stated is None and blank is None and find_mark(cells, found)):
        return _tick_box(cells, shared[0], found, findings)
    if stated is None and blank is None and (question := doubt_about_others(cells, found)):
        findings.ask(question)
        cells = cells.stating(blank=(blank := "no"))
    commonest = {category.key for category in shared[:MAX_CATEGORIES]}
    levels = tuple(category.spelling for category in found if category.key in commonest)
    if blank is not None and blank not in levels:
        levels = _with_blank(levels, blank)
    if stated == "binary" and len(levels) > 2:
        rarest = np.array([key == shared[-1].key for key in cells.keys])
        finding = f"is one of {len(levels)} values in a binary column."
        retype = Answer("it is a category", "type", "categorical")
        raise cells.error(rarest, finding, *cells.as_gaps(rarest), retype)
    column = Column(cells.name, "binary" if len(levels) == 2 else "categorical", levels)
    return _feature(
        cells, column, column.kind, f"{counted(len(levels), 'value')} that patients share"
    )


def _with_blank(levels: tuple[str, ...], blank: str) -> tuple[str, ...]:
    if (key := category_key(blank)) in level_positions(levels):
        return levels
    return (*levels, blank) if TRUTH.get(key) else (blank, *levels)


def _tick_box(cells: Cells, mark: Category, found: list[Category], findings: Findings) -> Cells:
    marks = [each for each in found if TRUTH.get(each.key) is not False and each.rows >= MIN_CELL]
    if len(marks) != 1:
        raise cells.table.error(f'"{cells.name}" is no tick box, which has one mark and blanks.')
    levels = both_sides(marks[0].spelling)
    if cells.entry.type is None and (question := doubt_about(cells, mark, found)):
        findings.ask(question)
    else:
        text = f"its cells are {levels[1]} or blank, so a blank is read as {levels[0]}."
        findings.note(cells.name, text, Answer("it means unknown", "type", "categorical"))
    return _feature(
        cells, Column(cells.name, "binary", levels, ticked=True), "tick", "one mark, or a blank"
    )


def _feature(cells: Cells, column: Column, kind: str, evidence: str) -> Cells:
    if gaps := np.count_nonzero(cells.gap[cells.by_row]):
        evidence += f"; no value in {gaps / len(cells.by_row):.0%} of the rows"
    cells.entry = replace(cells.entry, role="feature", type=kind, evidence=evidence, column=column)
    return cells
