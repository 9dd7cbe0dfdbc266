"""What is to be written: a table's rows, with some cells replaced and some columns added."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from cgain.tables.fills import Fill
from cgain.tables.table import RawColumn, Table


@dataclass(frozen=True)
class Block:
    """One copy of a table's rows. All the blocks of a file add the same columns.

    Attributes:
        before: Columns to put in front, by name. Each is an array or a list with a cell for each
            row, in which NaN and None are blank.
        after: Columns to put behind, in the same form.
        replaced: New text for some cells of the table's own columns.
    """

    before: Mapping[str, Any] = field(default_factory=dict)
    after: Mapping[str, Any] = field(default_factory=dict)
    replaced: Mapping[RawColumn, Fill] = field(default_factory=dict)

    def columns(self, table: Table) -> list[RawColumn]:
        """The added columns and the table's own, in order."""
        for column in table.columns:
            if column.name in self.before or column.name in self.after:
                raise table.error(f'it already has a column "{column.name}". Rename that one.')
        return [*_added(self.before), *table.columns, *_added(self.after)]


def _added(columns: Mapping[str, Any]) -> list[RawColumn]:
    arrays = (pa.chunked_array([pa.array(cells, from_pandas=True)]) for cells in columns.values())
    return list(map(RawColumn.from_arrow, columns, arrays))
