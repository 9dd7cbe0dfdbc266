"""Reading a table's cells as the columns of a known schema."""

from dataclasses import dataclass

import numpy as np

from cgain.schema import Column, Flags, Schema, Values
from cgain.tables.categories import read_levels
from cgain.tables.cells import Cells
from cgain.tables.rules import Rules
from cgain.tables.table import RawColumn, Table
from cgain.tables.text import looks_numeric
from cgain.tables.wording import counted


@dataclass(frozen=True, eq=False)
class ReadColumn:
    name: str
    values: Values  # (rows,)
    gaps: Flags  # a category that is not a level is NaN in `values`, but is no gap
    bounds: int = 0
    decimal_mark: str = "."

    def notes(self, which: str) -> list[str]:
        notes = []
        if self.bounds:
            cells = counted(self.bounds, "cell")
            notes.append(f'"{self.name}": read {cells} with < or > as the bound itself.')
        if unknown := np.count_nonzero(np.isnan(self.values) & ~self.gaps):
            cells = counted(int(unknown), "cell")
            notes.append(f'"{self.name}": the model sees a gap in {cells} with a value {which}.')
        return notes


def read_column(cells: Cells, column: Column) -> ReadColumn:
    gaps = cells.gap[cells.by_row]
    if column.kind != "numeric":
        levels = read_levels(cells, column.levels)
        if column.ticked:
            levels[cells.gap] = 0
        return ReadColumn(column.name, levels[cells.by_row], gaps)
    values = cells.numbers()[cells.by_row]
    bounds = int(cells.counts[cells.readings.bound].sum())
    return ReadColumn(column.name, values, gaps, bounds, cells.decimal_mark)


@dataclass(frozen=True, eq=False)
class Matched:
    sources: tuple[RawColumn, ...]  # the table's column for each of the schema's
    values: Values
    gaps: Flags
    decimal_marks: tuple[str, ...]
    notes: tuple[str, ...]


def _find_columns(table: Table, schema: Schema) -> list[RawColumn]:
    if absent := [column.name for column in schema if not table.matches(column.name)]:
        raise table.no_such_columns(absent)
    sources = [table.find(column.name) for column in schema]
    for column, source in zip(schema, sources, strict=True):
        # Of features "k" and "K", a lone "K" must not stand for both.
        if column.name != source.name and sources.count(source) > 1:
            raise table.no_such_columns([column.name])
    return sources


def match_schema(table: Table, schema: Schema, rules: Rules) -> Matched:
    sources = _find_columns(table, schema)
    stated = {column: kind for name, kind in rules.types.items() for column in table.matches(name)}
    values = np.empty((len(table), len(schema)))
    gaps = np.empty(values.shape, bool)
    marks, notes = [], []
    for position, (column, source) in enumerate(zip(schema, sources, strict=True)):
        cells = Cells(table, source, rules)
        kind = stated.get(source, column.kind)
        coded = column.kind == "binary" and all(map(looks_numeric, column.levels))
        if (kind == "numeric") != (column.kind == "numeric") and not coded:
            raise table.error(
                f'the model learnt "{column.name}" as {column.kind}. '
                f"To read it as {kind}, state that when fitting."
            )
        if coded and kind != "categorical":
            _refuse_stray_words(cells, column)
        read = read_column(cells, column)
        values[:, position], gaps[:, position] = read.values, read.gaps
        marks.append(read.decimal_mark)
        notes += read.notes("that it did not learn")
    return Matched(tuple(sources), values, gaps, tuple(marks), tuple(notes))


def _refuse_stray_words(cells: Cells, column: Column) -> None:
    """`male` where the model learnt 0 and 1 is another coding, not a new category."""
    stray = cells.is_word & np.isnan(read_levels(cells, column.levels))
    if stray.any():
        raise cells.error(
            stray,
            f"is neither {' nor '.join(column.levels)}. Recode it or, if it marks a gap, use "
            f"{cells.rules.wording.missing(cells.first(stray))}",
        )
