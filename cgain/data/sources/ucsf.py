"""A file in the format of the paper's UCSF trauma cohort."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.settings import DataSettings
from cgain.data.sources.appendix import SCHEMA, TARGET
from cgain.data.sources.table import assemble_cohort, assign_roles
from cgain.errors import InputError
from cgain.schema import Column
from cgain.tables.categories import read_levels
from cgain.tables.cells import Cells
from cgain.tables.match import ReadColumn, read_column
from cgain.tables.plan.infer import Features
from cgain.tables.readers.read import read_table
from cgain.tables.rules import Rules, check_missing_codes
from cgain.tables.table import Table
from cgain.tables.text import fold
from cgain.tables.wording import CONFIG

_NAMES = (*(column.name for column in SCHEMA), TARGET)
_GENDER_WORDS = (("female", "male"), ("f", "m"))


def read_ucsf(settings: DataSettings) -> Cohort:
    if settings.path is None:
        raise InputError(
            "data=ucsf needs data.path=FILE. The UCSF cohort is private; "
            "data=simulated is a stand-in in the same format."
        )
    if settings.types:
        raise InputError("data=ucsf has fixed column types. To state your own, use data=table.")
    rules = Rules({}, settings.missing_codes, settings.decimal, CONFIG)
    table = read_table(Path(settings.path).expanduser(), _NAMES, settings.sheet, CONFIG)
    table = _with_standard_names(table)
    check_missing_codes(table, rules.missing_codes)
    drop = [_standard(name) for name in settings.drop]
    schema = tuple(column for column in SCHEMA if column.name not in drop)
    target = _standard(settings.target or TARGET)
    if absent := [n for n in (*(c.name for c in schema), target) if not table.matches(n)]:
        raise table.no_such_columns(absent)
    present = [name for name in drop if name not in _NAMES or table.matches(name)]
    roles = assign_roles(table, table.find(target), replace(settings, drop=present))
    schema = tuple(column for column in schema if table.find(column.name) in roles.candidates)
    read = [_read(Cells(table, table.find(column.name), rules), column) for column in schema]
    features = Features(
        schema,
        np.column_stack([column.values for column in read]),
        tuple((c.name, "not in Appendix A") for c in roles.candidates if c.name not in _NAMES[:-1]),
        tuple(note for column in read for note in column.notes("that is not 0 or 1")),
    )
    return assemble_cohort("ucsf", table, roles, features, rules, settings.positive)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


def _standard(name: str) -> str:
    return next((known for known in _NAMES if _letters(known) == _letters(name)), name)


def _with_standard_names(table: Table) -> Table:
    columns = (replace(column, header=_standard(column.header)) for column in table.columns)
    return replace(table, columns=tuple(columns))


def _read(cells: Cells, column: Column) -> ReadColumn:
    if column.kind == "numeric":
        return read_column(cells, column)
    values = read_levels(cells, column.levels)
    for words in _GENDER_WORDS if column.name == "Gender" else ():
        values = np.fmax(values, read_levels(cells, words))
    if (stray := np.isnan(values) & ~cells.gap).any():
        advice = cells.rules.wording.missing(f"{cells.name}={cells.first(stray)}")
        raise cells.error(stray, f"is neither 0 nor 1. If it marks a gap, use {advice}")
    return ReadColumn(column.name, values[cells.by_row], cells.gap[cells.by_row])
