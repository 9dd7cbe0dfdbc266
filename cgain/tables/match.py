"""Reading a table's cells as the features of a plan."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from cgain.errors import InputError
from cgain.schema import Column, Flags, Schema, Values
from cgain.tables.categories import level_positions, read_levels
from cgain.tables.cells import Cells, read_cells
from cgain.tables.distinct import column_batches
from cgain.tables.plan.entries import NUMBER_TYPES, Plan
from cgain.tables.plan.options import Options
from cgain.tables.plan.questions import OpenQuestions, Question
from cgain.tables.plan.stating import apply_options
from cgain.tables.table import RawColumn, Table
from cgain.tables.text import category_key, looks_numeric
from cgain.tables.wording import COMMAND, Wording, counted
from cgain.threads import in_threads


@dataclass(frozen=True, eq=False)
class ReadColumn:
    """One feature's cells as numbers, and how they were written."""

    values: Values  # (rows,)
    gaps: Flags  # the cells that hold no value, even if the plan says what that means
    decimal_mark: str = "."  # followed by % if the column is written in percents
    notes: tuple[str, ...] = ()

    @property
    def unknown(self) -> Flags:
        """The cells whose category is no level."""
        return np.isnan(self.values) & ~self.gaps


def read_column(cells: Cells, column: Column, *, format: int = 2) -> ReadColumn:
    """The cells as values of this feature. `format` is the plan's."""
    mark, notes = ".", []
    if column.kind == "numeric":
        values, mark = cells.numbers(), cells.decimal_mark
        if cells.entry.type == "percent" or cells.share(cells.readings.percent) > 0.5:
            mark += "%"
        if bounds := int(cells.counts[cells.readings.bound].sum()):
            notes.append(f"read {counted(bounds, 'cell')} with < or > as the bound itself.")
    else:
        values = read_levels(cells, column.levels)
    if cells.entry.blank is not None:
        values[cells.blank] = _blank_value(cells, column)
    elif column.ticked:
        values[cells.gap if format == 1 else cells.blank] = 0
    named = tuple(f'"{column.name}": {note}' for note in notes)
    return ReadColumn(values[cells.by_row], cells.gap[cells.by_row], mark, named)


def _blank_value(cells: Cells, column: Column) -> float:
    stated = str(cells.entry.blank)
    if column.kind == "numeric" and looks_numeric(stated):
        return float(category_key(stated)) / (100 if cells.entry.type == "percent" else 1)
    if column.kind == "numeric":
        raise cells.table.error(f'"{cells.name}" holds numbers, so a blank cannot mean "{stated}".')
    if stated in column.levels:
        return column.levels.index(stated)
    return level_positions(column.levels).get(category_key(stated), np.nan)


@dataclass(frozen=True, eq=False)
class Matched:
    """A table's cells as a plan's features. Arrays are (rows, features), stored by column."""

    sources: tuple[RawColumn, ...]  # the table's column for each feature
    values: Values
    gaps: Flags  # the cells to fill; a blank that stands for a value has that one in `values`
    unknown: Flags  # the cells whose category is no level: NaN in `values`, but no gaps
    decimal_marks: tuple[str, ...]
    notes: tuple[str, ...]
    vouched: dict[int, Flags]  # for a feature with values stated to be real, the rows with one


def match_plan(
    table: Table, plan: Plan, options: Options | None = None, wording: Wording = COMMAND
) -> Matched:
    """`options` say how this table differs from the one that the plan was made for."""
    options, schema = options or Options(), plan.schema
    sources = _find_columns(table, schema, wording)
    learnt = (entry for entry in plan.entries if entry.column)
    entries = apply_options(table, dict(zip(sources, learnt, strict=True)), options)
    values = np.empty((len(schema), len(table)))
    gaps = np.empty(values.shape, bool)
    marks, notes = ["."] * len(schema), [tuple[str, ...]()] * len(schema)
    vouched = {}

    def read_batch(positions: range) -> list[Question]:
        questions: list[Question] = []
        own = {sources[position]: entries[sources[position]] for position in positions}
        for position, cells in zip(positions, read_cells(table, own, options.decimal), strict=True):
            try:
                _check_coding(cells, schema[position])
                read = read_column(cells, schema[position], format=plan.format)
            except OpenQuestions as error:
                questions += map(_for_a_fitted_model, error.questions)
                continue
            values[position], gaps[position] = read.values, read.gaps
            marks[position], notes[position] = read.decimal_mark, read.notes
            if cells.entry.values:
                vouched[position] = cells.among(cells.entry.values)[cells.by_row]
        return questions

    if questions := [*chain(*in_threads(read_batch, column_batches(*values.shape)))]:
        raise OpenQuestions(table.source, questions, wording, options)
    unknown = np.isnan(values) & ~gaps
    return Matched(
        tuple(sources), values.T, gaps.T, unknown.T, tuple(marks), tuple(chain(*notes)), vouched
    )


def _find_columns(table: Table, schema: Schema, wording: Wording) -> list[RawColumn]:
    if absent := [column.name for column in schema if not table.matches(column.name)]:
        error = table.no_such_columns(absent)
        if wording.interface == "python":
            raise InputError(f"{error} Every feature is needed: give None for an unknown value.")
        raise error
    sources = [table.find(column.name) for column in schema]
    if len(set(sources)) < len(sources):  # a lone "K" must not stand for both "k" and "K"
        pairs = zip(schema, sources, strict=True)
        raise table.no_such_columns(
            [c.name for c, source in pairs if c.name != source.name and sources.count(source) > 1]
        )
    return sources


def _check_coding(cells: Cells, column: Column) -> None:
    stated = cells.entry.type
    coded = column.kind == "binary" and all(map(looks_numeric, column.levels))
    if (stated in NUMBER_TYPES) != (column.kind == "numeric") and not coded:
        raise cells.table.error(
            f'the model learnt "{column.name}" as {column.kind}. '
            f"To read it as {stated}, state that when fitting."
        )
    # Several words and no number are another coding, which calling them gaps would throw away.
    is_recoded = cells.is_word.sum() > 1 and cells.share(cells.is_word) == 1
    if is_recoded and (
        column.grades or (coded and stated != "categorical" and not cells.is_yes_or_no)
    ):
        raise cells.error(
            cells.is_word, "is a word, where the model learnt numbers. Recode the column."
        )
    # `male` where the model learnt 0 and 1 is another coding, not a new category.
    if coded and stated != "categorical" and cells.is_word.any():
        stray = cells.is_word & np.isnan(read_levels(cells, column.levels))
        if stray.any():
            cause = f"is neither {' nor '.join(column.levels)}. Recode it."
            raise cells.error(stray, cause, *cells.as_gaps(stray))


def _for_a_fitted_model(question: Question) -> Question:
    """A feature can no longer be dropped."""
    return replace(question, answers=tuple(a for a in question.answers if a.key != "role"))
