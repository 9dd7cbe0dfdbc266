"""The one way in for a user's file. A format's libraries are loaded only when it is met."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from cgain.errors import InputError
from cgain.tables.limits import check_size
from cgain.tables.readers.formats import ARCHIVES, PARQUET, STATISTICAL, WORKBOOKS
from cgain.tables.readers.header import refuse_totals
from cgain.tables.table import Table, is_blank
from cgain.tables.wording import COMMAND, Wording


def read_table(
    path: Path,
    expected: Collection[str] = (),
    sheet: str | None = None,
    wording: Wording = COMMAND,
    encoding: str | None = None,
    numeric: Collection[str] = (),
) -> Table:
    """Read a file as a table of cells.

    Args:
        path: The file. Its suffix says its format; any unknown one means delimited text.
        expected: Column names, which help to find the sheet and the header.
        sheet: The workbook's sheet, if it is not to be found.
        wording: How messages spell options.
        encoding: The text's encoding, if it is not to be detected.
        numeric: Columns of an SPSS, Stata or SAS file to read as codes, not as value labels.
    """
    if encoding is not None:
        _check_encoding(encoding)
    source, (suffix, content) = str(path), _load(path)
    if not content:
        raise InputError(f"{path}: the file is empty.")
    if suffix in WORKBOOKS:
        from cgain.tables.readers.workbook import read_workbook

        table = read_workbook(source, content, expected, sheet, wording)
    elif suffix in PARQUET:
        from cgain.tables.readers.parquet import read_parquet

        table = read_parquet(source, content)
    elif suffix in STATISTICAL:
        from cgain.tables.readers.statistical import read_statistical

        table = read_statistical(path, suffix, content, wording, encoding, numeric)
    else:
        from cgain.tables.readers.delimited import read_delimited

        table = read_delimited(source, content, expected, wording, encoding)
    if not len(table):
        raise table.error("there are no rows below the header.")
    used = (c for c in table.columns if c.name or not is_blank(c.data).all())
    table = replace(table, columns=tuple(used))
    refuse_totals(table)
    return table


def _check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(
            f'There is no encoding "{encoding}". Give one such as utf-8, cp1250 or gbk.'
        ) from error


def _load(path: Path) -> tuple[str, bytes]:
    """The suffix and the content, both from inside any archive."""
    if not path.is_file():
        cause = "it is not a regular file" if path.exists() else "there is no such file"
        raise InputError(f"{path}: {'it is a folder, not a file' if path.is_dir() else cause}.")
    check_size(str(path), size=path.stat().st_size)
    try:
        if path.suffix.lower() in ARCHIVES:
            from cgain.tables.readers.archive import unpack

            return unpack(path)
        return path.suffix.lower(), path.read_bytes()
    except PermissionError as error:
        raise InputError(
            f"{path}: you have no permission to read it, or another program has locked it."
        ) from error
