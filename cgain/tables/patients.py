"""Which rows belong to one patient."""

import numpy as np

from cgain.schema import Indices
from cgain.tables.cells import Cells
from cgain.tables.rules import Rules
from cgain.tables.screening import MANY, names_patients
from cgain.tables.table import RawColumn, Table


def number_patients(table: Table, column: RawColumn) -> Indices:
    """Equal for rows that share an identifier. A row with none is a patient of its own."""
    cells = Cells(table, column, Rules())
    numbers: dict[str, int] = {}
    by_value = np.array([numbers.setdefault(key, len(numbers)) for key in _keys(cells)])
    own = len(numbers) + np.arange(len(table))
    return np.where(cells.gap[cells.by_row], own, by_value[cells.by_row])


def _keys(cells: Cells) -> list[str]:
    # Stored integers may be too long for a float; "12.1" and "12.10" may be two patients.
    return [
        key if text.removesuffix(".0").isdigit() and len(text) < 16 else text
        for key, text in zip(cells.keys, cells.text.to_pylist(), strict=True)
    ]


def find_repeating_id(table: Table, columns: list[RawColumn]) -> RawColumn | None:
    """A column named as a patient's identifier in which some patient has several rows."""
    counts = {
        column: len(np.unique(number_patients(table, column)))
        for column in columns
        if names_patients(column.name)
    }
    repeating = [column for column, count in counts.items() if MANY / 2 <= count < len(table)]
    return min(repeating, key=counts.__getitem__, default=None)
