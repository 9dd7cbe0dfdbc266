"""Which rows belong to one patient."""

from collections.abc import Iterable

import numpy as np
import pyarrow.compute as pc

from cgain.schema import Indices
from cgain.tables.cells import Cells
from cgain.tables.plan.screening import MANY, PATIENT_IF_WORDS, is_mostly_words, names_patients
from cgain.tables.rules import Rules
from cgain.tables.table import RawColumn, Table


def number_patients(table: Table, column: RawColumn) -> Indices:
    """Equal for rows that share an identifier. A row with none is a patient of its own."""
    cells = Cells(table, column, Rules())
    # 007, 7 and 7.0 are one patient; 12.1 and 12.10 may be two.
    keys = pc.replace_substring_regex(cells.text, r"^0*(\d+)(?:\.0)?$", r"\1").dictionary_encode()
    by_value = keys.indices.to_numpy()
    own = len(by_value) + np.arange(len(table))
    return np.where(cells.gap[cells.by_row], own, by_value[cells.by_row])


def find_repeating_id(
    table: Table, columns: Iterable[RawColumn], typed: Iterable[str]
) -> RawColumn | None:
    """A column named as a patient's identifier in which some patient has several rows.

    A column whose type is stated, by a name in `typed`, is a feature.
    """
    features = [table.find(name) for name in typed]
    counts = {
        column: len(np.unique(number_patients(table, column)))
        for column in columns
        if column not in features and _is_identifier(table, column)
    }
    repeating = [column for column, count in counts.items() if MANY / 2 <= count < len(table)]
    return min(repeating, key=counts.__getitem__, default=None)


def _is_identifier(table: Table, column: RawColumn) -> bool:
    if column.name.lower() == PATIENT_IF_WORDS:
        return is_mostly_words(Cells(table, column, Rules()))
    return names_patients(column.name)
