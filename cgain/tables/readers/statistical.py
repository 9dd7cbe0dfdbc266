"""Reading the data files of SPSS, Stata and SAS. What they declare to be missing is blank."""

import io
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyreadstat

from cgain.errors import InputError
from cgain.tables.limits import MAX_ROWS, check_size
from cgain.tables.readers.formats import STATISTICAL
from cgain.tables.stored import cell_text
from cgain.tables.table import Table
from cgain.tables.text import fold
from cgain.tables.wording import Wording, counted

_READERS: dict[str, Any] = {
    "SPSS": pyreadstat.read_sav,
    "Stata": pyreadstat.read_dta,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}
_DATA_SET = b"HEADER RECORD*******MEMB"  # starts each one in a SAS transport file
_ERRORS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError, UnicodeError)


def read_statistical(
    path: Path,
    suffix: str,
    content: bytes,
    wording: Wording,
    encoding: str | None,
    numeric: Collection[str],
) -> Table:
    """The table, with value labels in place of codes, except in the `numeric` columns."""
    program = STATISTICAL[suffix]
    if suffix == ".xpt" and (count := content.count(_DATA_SET)) > 1:  # they would run together
        raise InputError(f"{path}: it holds {count} data sets. Export the one that you need alone.")
    read, options = _READERS[program], {"encoding": encoding, "output_format": "dict"}
    try:
        _, meta = read(io.BytesIO(content), metadataonly=True, **options)
        check_size(str(path), rows=meta.number_rows or 0, columns=meta.number_columns)
        cells, meta = read(io.BytesIO(content), row_limit=MAX_ROWS + 1, **options)
        check_size(str(path), rows=meta.number_rows or 0, columns=meta.number_columns)
        label_sets = meta.value_labels or _catalog(path, options)
    except _ERRORS as error:
        raise InputError(
            f"{path}: it cannot be read as {program} data ({error}). If its text is at fault, "
            f"state the encoding, as in {wording.option('encoding', 'cp1252')}"
        ) from error
    arrays, as_codes, labelled = [], set(map(fold, numeric)), 0
    for name in meta.column_names:
        column = cells.pop(name)
        labels = label_sets.get(meta.variable_to_label.get(name), {})
        if fold(name) not in as_codes and (words := _words(column, labels)):
            column, labelled = list(map(words.get, column)), labelled + 1
        array = pa.array(column, from_pandas=True)
        if meta.readstat_variable_types[name] == "float" and pa.types.is_floating(array.type):
            array = array.cast(pa.float32())
        arrays.append(pa.chunked_array([array]))
    table = Table.from_arrow(str(path), meta.column_names, arrays)
    notes = (f"Read {counted(labelled, 'column')} by their value labels.",) if labelled else ()
    return replace(table, encoding=encoding or meta.file_encoding, notes=notes)


def _catalog(path: Path, options: Mapping[str, Any]) -> dict[str, dict[Any, str]]:
    """SAS keeps value labels in a file beside the data."""
    for catalog in (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")):
        if path.suffix.lower() == ".sas7bdat" and catalog.is_file():
            return pyreadstat.read_sas7bcat(catalog, **options)[1].value_labels
    return {}


def _words(column: list[Any], labels: Mapping[Any, str]) -> dict[Any, str]:
    """Each code's text; nothing if few have a label, as on a scale with only its ends named."""
    if not labels:
        return {}
    codes = {code for code in column if cell_text(code)}
    if 2 * sum(bool(labels.get(code, "").strip()) for code in codes) <= len(codes):
        return {}
    uses = Counter(map(fold, labels.values()))
    words = {code: labels.get(code, "").strip() or cell_text(code) for code in codes}
    return {
        code: f"{word} ({cell_text(code)})" if uses[fold(word)] > 1 else word
        for code, word in words.items()
    }
