"""A file in the format of the paper's UCSF trauma cohort."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from cgain.data.cohort import Cohort
from cgain.data.settings import DataSettings
from cgain.data.sources.appendix import SCHEMA, TARGET
from cgain.data.sources.table import inspect_table, settled
from cgain.errors import InputError
from cgain.tables.categories import read_levels
from cgain.tables.cells import Cells
from cgain.tables.plan.entries import Plan
from cgain.tables.plan.questions import OpenQuestions
from cgain.tables.plan.stating import stated_entries
from cgain.tables.readers.read import read_table
from cgain.tables.table import RawColumn, Table
from cgain.tables.text import fold
from cgain.tables.wording import CONFIG

_NAMES = (*(column.name for column in SCHEMA), TARGET)
_GENDERS = {"female": "0", "f": "0", "male": "1", "m": "1"}


def read_ucsf(settings: DataSettings) -> Cohort:
    """The file's columns of Appendix A, however their names are spaced or capitalised."""
    if settings.path is None:
        raise InputError(
            "data=ucsf needs data.path=FILE. The UCSF cohort is private; "
            "data=simulated is a stand-in in the same format."
        )
    if settings.types or settings.columns:
        raise InputError("data=ucsf has fixed column types. To state your own, use data=table.")
    path = Path(settings.path).expanduser()
    table = read_table(path, _NAMES, settings.sheet, CONFIG, settings.encoding)
    table = _with_standard_names(table)
    drop = [_standard(name) for name in settings.drop]
    schema = {column.name: column for column in SCHEMA if column.name not in drop}
    target = _standard(settings.target or TARGET)
    if absent := [name for name in (*schema, target) if not table.matches(name)]:
        raise table.no_such_columns(absent)
    present = [name for name in drop if name not in _NAMES or table.matches(name)]
    settings = replace(settings, drop=present)
    entries = stated_entries(table, Plan(), settings, target)
    for source, entry in entries.items():
        if entry.role in (None, "feature") and (column := schema.get(entry.name)):
            entries[source] = replace(entry, role="feature", type=column.kind, column=column)
            _refuse_other_codes(Cells(table, source, entries[source], settings.decimal), settings)
        elif entry.role is None:
            entries[source] = replace(entry, role="drop", evidence="not in Appendix A")
    return settled(inspect_table(table, entries, settings, CONFIG), settings, CONFIG)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


def _standard(name: str) -> str:
    return next((known for known in _NAMES if _letters(known) == _letters(name)), name)


def _with_standard_names(table: Table) -> Table:
    """In Appendix A's order, and with its coding of gender."""
    columns = [replace(column, header=_standard(column.header)) for column in table.columns]
    columns.sort(key=lambda c: _NAMES.index(c.name) if c.name in _NAMES else len(_NAMES))
    coded = (_coded(Cells(table, c)) if c.name == "Gender" else c for c in columns)
    return replace(table, columns=tuple(coded))


def _coded(gender: Cells) -> RawColumn:
    text = [
        _GENDERS.get(key, cell)
        for key, cell in zip(gender.keys, gender.distinct.spellings, strict=True)
    ]
    return RawColumn(gender.name, pa.chunked_array([pa.array(text).take(gender.by_row)]))


def _refuse_other_codes(cells: Cells, settings: DataSettings) -> None:
    if cells.entry.type == "numeric":
        return
    if (stray := np.isnan(read_levels(cells, ("0", "1"))) & ~cells.gap).any():
        question = cells.question(stray, "is neither 0 nor 1.", *cells.as_gaps(stray))
        raise OpenQuestions(cells.table.source, [question], CONFIG, settings)
