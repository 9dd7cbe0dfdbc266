"""Deciding which columns of a table are features, and of what type."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cgain.schema import Column, Indices, Schema, Values
from cgain.tables.categories import MIN_PATIENTS, both_sides, find_categories, shared_categories
from cgain.tables.cells import Cells
from cgain.tables.limits import MAX_CATEGORIES
from cgain.tables.match import read_column
from cgain.tables.numbers import matching
from cgain.tables.plan import screening
from cgain.tables.plan.tick_boxes import as_tick_box, tick_box_note
from cgain.tables.rules import Rules, check_missing_codes
from cgain.tables.table import RawColumn, Table
from cgain.tables.text import number_text
from cgain.tables.wording import counted

NO_VALUES = "no values"
_MOST_GRADES = 10
_USUAL_MISSING_CODES = (-9999, -999, -99, 999, 9999, 99999)
_BOOKKEEPERS_NEGATIVE = r"^(\([\d.,]+\)|[\d.,]+-)$"
_TWO_NUMBERS = r"^[\d.,]+ ?/ ?[\d.,]+$"
_WITH_UNIT = r"^([$€£] ?[\d.,]+|[<>]?-?[\d.,]+ ?[^\d\s.,+-][^\d]{0,9})$"


@dataclass(frozen=True, eq=False)
class Features:
    schema: Schema
    values: Values
    left_out: tuple[tuple[str, str], ...]  # each column's name, and why
    notes: tuple[str, ...]


def infer_features(
    table: Table,
    columns: Iterable[RawColumn],
    rules: Rules,
    patients: Indices | None = None,
    *,
    screen: bool = True,
) -> Features:
    """`screen` leaves out identifiers, dates and free text, unless their type is stated."""
    stated = {table.find(name): kind for name, kind in rules.types.items()}
    check_missing_codes(table, rules.missing_codes)
    columns = list(columns)
    values = np.empty((len(table), len(columns)))
    schema: list[Column] = []
    left_out, notes = [], []
    for raw in columns:
        if not raw.name:
            left_out.append((f"column {table.columns.index(raw) + 1}", "no name"))
            continue
        if len(table.matches(raw.name)) > 1:
            advice = f"Rename one, or leave out both with {rules.wording.drop(raw.name)}"
            raise table.error(f"{table.repeated(raw.name)} {advice}")
        cells = Cells(table, raw, rules)
        column = _infer_column(cells, stated.get(raw), patients, screen)
        if isinstance(column, str):
            left_out.append((raw.name, column))
            continue
        if raw not in stated and (ticked := as_tick_box(cells, column)):
            column = ticked
            notes.append(tick_box_note(column, rules.wording))
        read = read_column(cells, column)
        values[:, len(schema)] = read.values
        schema.append(column)
        notes += read.notes(f"that fewer than {MIN_PATIENTS} patients share")
        notes += _suspect_codes(cells, column, read.values)
    values = np.ascontiguousarray(values[:, : len(schema)])
    if not schema:
        reasons = "".join(f' "{name}": {reason}.' for name, reason in left_out[:5])
        raise table.error(f"no column is left to learn from.{reasons}")
    return Features(tuple(schema), values, tuple(left_out), tuple(notes))


def _infer_column(
    cells: Cells, kind: str | None, patients: Indices | None, screen: bool
) -> Column | str:
    """The column, or the reason to leave it out."""
    if not cells.counts.any():
        return NO_VALUES
    if kind == "numeric":
        return _numeric(cells, cells.numbers())
    if kind is not None:
        return _categorical(cells, patients, stated=kind)
    if screen and (reason := screening.reason_to_leave_out(cells)):
        return reason
    are_codes = screen and (screening.names_codes(cells.name) or screening.has_leading_zeros(cells))
    if cells.column.categorical or are_codes or not _holds_numbers(cells):
        return _categorical(cells, patients)
    numbers = cells.numbers(may_retype=True)
    distinct = np.unique(numbers[~cells.gap])
    are_two_codes = len(distinct) == 2 and (abs(distinct) < 10).all() and not (distinct % 1).any()
    if are_two_codes and not cells.readings.bound.any():
        return Column(cells.name, "binary", tuple(map(number_text, distinct)))
    return _numeric(cells, numbers)


def _holds_numbers(cells: Cells) -> bool:
    """Whether any words in the column are strays among numbers."""
    if not cells.is_word.any():
        return True
    if cells.is_yes_or_no:
        return False
    plain = cells.readings.is_number & ~cells.readings.bound & ~cells.gap
    most_cells = 2 * cells.counts[plain].sum() >= cells.counts.sum()
    negatives = matching(cells.text, _BOOKKEEPERS_NEGATIVE).sum()
    most_values = plain.sum() + negatives >= max(5, cells.is_word.sum() - negatives)
    with_unit = matching(cells.text, _WITH_UNIT) & cells.is_word
    if with_unit.sum() > max(screening.MANY, 0.9 * cells.is_word.sum()) and not most_cells:
        wording = cells.rules.wording
        raise cells.error(
            with_unit,
            f"is a number with a unit. Remove the units, or use {wording.drop(cells.name)} "
            f"or {wording.type(cells.name, 'categorical')}",
        )
    return bool(most_cells or most_values)


def _numeric(cells: Cells, numbers: Values) -> Column:
    seen = numbers[~cells.gap]
    with np.errstate(over="ignore"):
        places = (n for n in range(7) if (seen[:99].round(n) == seen[:99]).all())
        decimals = next((n for n in places if (seen.round(n) == seen).all()), None)
    distinct = np.unique(seen) if decimals == 0 else seen
    is_graded = decimals == 0 and len(distinct) <= min(_MOST_GRADES, cells.counts.sum() / 10)
    grades = tuple(map(int, distinct)) if is_graded else ()
    return Column(cells.name, "numeric", decimals=decimals, grades=grades)


def _categorical(cells: Cells, patients: Indices | None, stated: str | None = None) -> Column | str:
    wording, filled = cells.rules.wording, cells.counts.sum()
    if stated is None and np.count_nonzero(cells.counts) > max(screening.MANY, filled / 2):
        return _why_few_repeat(cells)
    found = find_categories(cells)
    if stated == "binary" and len(found) > 2:
        rarest = min(found, key=lambda category: category.rows)
        flagged = np.array([key == rarest.key for key in cells.keys])
        raise cells.error(
            flagged,
            f"is one of {len(found)} values in a binary column. If it marks a gap, use "
            f"{wording.missing(cells.first(flagged))}; otherwise "
            f"{wording.type(cells.name, 'categorical')}",
        )
    if cells.is_yes_or_no:
        spellings = tuple(category.spelling for category in found)
        return Column(cells.name, "binary", spellings if found[1:] else both_sides(spellings[0]))
    shared = shared_categories(cells, patients)
    if not shared:
        return f"no value that {MIN_PATIENTS} patients share"
    people = filled if patients is None else len(np.unique(patients))
    scattered = len(found) > max(screening.MANY, people / 5)
    if stated is None and (scattered or 2 * sum(category.rows for category in shared) < filled):
        return _why_few_repeat(cells)
    if len(shared) > MAX_CATEGORIES:
        raise cells.table.error(
            f'column "{cells.name}" has {len(shared):,} categories, and the limit is '
            f"{MAX_CATEGORIES:,}. Group them, or use {wording.drop(cells.name)}"
        )
    levels = tuple(category.spelling for category in shared)
    return Column(cells.name, "binary" if len(levels) == 2 else "categorical", levels)


def _why_few_repeat(cells: Cells) -> str:
    if 2 * cells.counts[matching(cells.text, _TWO_NUMBERS)].sum() > cells.counts.sum():
        return "two numbers in a cell, as in 120/80; give each a column"
    return f"{screening.IDENTIFIER} or {screening.FREE_TEXT}"


def _suspect_codes(cells: Cells, column: Column, values: Values) -> list[str]:
    """Notes on values such as -999 that stand far from the rest of their column."""
    notes = []
    for code in _USUAL_MISSING_CODES if column.kind == "numeric" else ():
        if count := int(np.count_nonzero(values == code)):
            others = values[(values != code) & ~np.isnan(values)]
            if (others * np.sign(code) < abs(code) / 2).all():
                notes.append(
                    f'"{column.name}": {code} in {counted(count, "cell")} is read as a '
                    f"measurement. If it marks a gap, use {cells.rules.wording.missing(str(code))}"
                )
    return notes
