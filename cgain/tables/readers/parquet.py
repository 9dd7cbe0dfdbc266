"""Reading Parquet."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from cgain.errors import InputError
from cgain.tables.limits import check_size
from cgain.tables.table import RawColumn, Table, is_blank


def read_parquet(path: Path) -> Table:
    with path.open("rb") as file:
        try:
            parquet = pq.ParquetFile(file)
            check_size(str(path), rows=parquet.metadata.num_rows, columns=len(parquet.schema_arrow))
            data = parquet.read()
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{path}: it cannot be read as Parquet ({error}).") from error
    # pandas stores an unnamed index under a name of its own.
    headers = ["" if name.startswith("__index_level_") else name for name in data.column_names]
    filled = np.zeros(len(data), bool)
    for header, column in zip(headers, data.columns, strict=True):
        if header and not filled.all():
            filled |= ~is_blank(RawColumn.from_arrow(header, column).data)
    if not filled.all():
        data = data.filter(filled)
    columns = tuple(map(RawColumn.from_arrow, headers, data.columns))
    return Table(str(path), columns, np.flatnonzero(filled) + 1)
