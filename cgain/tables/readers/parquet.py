"""Reading Parquet."""

import pyarrow as pa
import pyarrow.parquet as pq

from cgain.errors import InputError
from cgain.tables.limits import check_size
from cgain.tables.table import Table


def read_parquet(source: str, content: bytes) -> Table:
    """The table, with the types that the file stores."""
    try:
        parquet = pq.ParquetFile(pa.BufferReader(content))
        check_size(source, rows=parquet.metadata.num_rows, columns=len(parquet.schema_arrow))
        data = parquet.read()
        # pandas stores an unnamed index under a name of its own.
        headers = ["" if name.startswith("__index_level_") else name for name in data.column_names]
        return Table.from_arrow(source, headers, data.columns)
    except (pa.ArrowException, OSError, OverflowError, UnicodeError) as error:
        raise InputError(f"{source}: it cannot be read as Parquet ({error}).") from error
