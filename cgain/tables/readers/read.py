"""The one way in for a user's file."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from cgain.errors import InputError
from cgain.tables.limits import check_size
from cgain.tables.readers.delimited import read_delimited
from cgain.tables.readers.header import refuse_totals
from cgain.tables.readers.parquet import read_parquet
from cgain.tables.readers.workbook import read_workbook
from cgain.tables.table import Table, is_blank
from cgain.tables.wording import COMMAND, Wording

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls")
PARQUET = (".parquet", ".pq")


def read_table(
    path: Path,
    expected: Collection[str] = (),
    sheet: str | None = None,
    wording: Wording = COMMAND,
) -> Table:
    """Read a file. The column names in `expected` help to find its sheet and its header."""
    if not path.is_file():
        cause = "it is not a regular file" if path.exists() else "there is no such file"
        raise InputError(f"{path}: {'it is a folder, not a file' if path.is_dir() else cause}.")
    check_size(str(path), size=path.stat().st_size)
    try:
        if path.suffix.lower() in WORKBOOKS:
            table = read_workbook(path, expected, sheet, wording)
        elif path.suffix.lower() in PARQUET:
            table = read_parquet(path)
        else:
            table = read_delimited(path, expected)
    except PermissionError as error:
        raise InputError(f"{path}: you have no permission to read it.") from error
    if not len(table):
        raise table.error("there are no rows below the header.")
    used = (c for c in table.columns if c.name or not is_blank(c.data).all())
    table = replace(table, columns=tuple(used))
    refuse_totals(table)
    return table
