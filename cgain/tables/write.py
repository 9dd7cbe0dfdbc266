"""The one way out for a user's table. A format's libraries are loaded only when it is asked for."""

from collections.abc import Iterable
from pathlib import Path

from cgain.atomic import replacing
from cgain.errors import InputError
from cgain.tables.readers.formats import ARCHIVES, PARQUET, STATISTICAL, WORKBOOKS
from cgain.tables.table import Table
from cgain.tables.writers.block import Block
from cgain.tables.writers.delimited import write_delimited
from cgain.tables.writers.typed import typed_table


def check_output_format(path: Path) -> None:
    """Refuse a name that promises a format which is not written."""
    suffix = path.suffix.lower()
    if suffix != ".xlsx" and suffix in (*WORKBOOKS, *STATISTICAL, *ARCHIVES, ".json", ".rds"):
        raise InputError(
            f"{path}: cgain writes .csv, .tsv, .xlsx and .parquet files. Name it {path.stem}.csv."
        )


def write_table(path: Path, table: Table, blocks: Iterable[Block]) -> None:
    """Write the table's rows once for each block, in the format that the path's suffix names."""
    check_output_format(path)
    suffix = path.suffix.lower()
    with replacing(path) as scratch:
        if suffix in PARQUET:
            import pyarrow.parquet

            with scratch.open("wb") as out:
                pyarrow.parquet.write_table(typed_table(table, blocks), out)
        elif suffix == ".xlsx":
            from cgain.tables.writers.workbook import workbook_bytes

            scratch.write_bytes(workbook_bytes(str(path), typed_table(table, blocks)))
        else:
            write_delimited(scratch, table, blocks, "\t" if suffix == ".tsv" else ",")
