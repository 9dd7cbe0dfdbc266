"""Parsing and checking the text of the hourly PhysioNet 2019 records."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from cgain.data.sources.sepsis_format import BINARY, COLUMNS, HOUR, LABEL, PATIENT
from cgain.errors import InputError, suggestion
from cgain.schema import Indices, Values

FILES_PER_BATCH = 1000
BLOCK_BYTES = 2**22
GAPS = ("NaN", "nan", "", " ", "NA", "N/A", "#N/A", "NULL", "null")
SPREADSHEET_ROWS = 2**20 - 1  # what Excel keeps below the header


@dataclass(frozen=True)
class Records:
    """A batch of hourly rows, and whose they are."""

    patients: list[str]
    patient_of_row: Indices  # positions in `patients`
    cells: Values  # (rows, COLUMNS)


@dataclass(frozen=True)
class PatientFile:
    """One .psv file, not yet parsed."""

    name: str  # as messages show it
    header: bytes
    body: bytes


def parse_patients(files: Iterable[PatientFile]) -> Iterator[Records]:
    """Many files to a batch. An error names the file and the line at fault."""
    for _, alike in groupby(files, key=lambda file: file.header):
        while batch := list(islice(alike, FILES_PER_BATCH)):
            try:
                yield _parse_together(batch)
            except InputError:
                for file in batch:  # to find the one at fault
                    _parse_together([file])
                raise


def _parse_together(files: list[PatientFile]) -> Records:
    """Parse files with one header as a single table; errors name the first."""
    name = files[0].name
    stream = io.BytesIO(b"\n".join([files[0].header, *(file.body for file in files), b""]))
    cells = np.concatenate([cells for _, cells in _parse(name, stream, "|", COLUMNS)])
    lengths = [file.body.count(b"\n") + 1 for file in files]
    if sum(lengths) != len(cells):
        raise InputError(f"{name}: there is an empty or broken line among its rows.")
    patients = [_patient_id(Path(file.name).stem) for file in files]
    return Records(patients, np.repeat(np.arange(len(files)), lengths), cells)


def parse_kaggle(name: str, stream: IO[bytes]) -> Iterator[Records]:
    """The single CSV of all patients, a block at a time. `name` is for messages."""
    rows = 0
    for batch, cells in _parse(name, stream, ",", (*COLUMNS, PATIENT)):
        coded = batch[PATIENT].dictionary_encode()
        patients = [_patient_id(text) for text in coded.dictionary.to_pylist()]
        if "" in patients:
            raise InputError(f"{name}: a row has no {PATIENT}. Is the file truncated?")
        rows += len(cells)
        yield Records(patients, np.from_dlpack(coded.indices).astype(np.int64), cells)
    if rows == SPREADSHEET_ROWS:
        raise InputError(
            f"{name}: it ends at a spreadsheet's last row, so patients were cut off when it was "
            "saved. Use the file as Kaggle gives it."
        )


def _patient_id(text: str) -> str:
    """The file p000123.psv is Kaggle's patient 123."""
    numbered = re.fullmatch(r"p?0*(\d+)(\.0+)?", text.strip())
    return numbered[1] if numbered else text.strip()


def _parse(
    name: str, stream: IO[bytes], delimiter: str, wanted: Sequence[str]
) -> Iterator[tuple[pa.RecordBatch, Values]]:
    """Blocks of rows, each with its checked numbers in the order of COLUMNS."""
    header = _read_header(name, stream, delimiter, wanted)
    line = 2
    # Blocks are cut here: pyarrow's streaming reader goes on reading, in a thread, after an error.
    while block := stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES):
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(column_names=header, use_threads=False),
                pyarrow.csv.ParseOptions(delimiter=delimiter),
                pyarrow.csv.ConvertOptions(
                    include_columns=wanted,
                    null_values=GAPS,
                    column_types=dict.fromkeys(COLUMNS, pa.float64()) | {PATIENT: pa.string()},
                ),
            )
        except pa.ArrowInvalid as error:
            raise InputError(f"{name}: {_explain(str(error), header, line)}") from None
        for batch in table.to_batches():
            cells = np.asarray(batch.select(COLUMNS).to_tensor(null_to_nan=True, row_major=False))
            _check_cells(name, cells, line)
            line += len(cells)
            yield batch, cells


def _read_header(name: str, stream: IO[bytes], delimiter: str, wanted: Sequence[str]) -> list[str]:
    line = stream.readline(2**16).decode("utf-8-sig", errors="replace").splitlines() or [""]
    header = [cell.strip() for cell in next(csv.reader(line[:1], delimiter=delimiter))]
    if len(line) > 1 or not set(header) & set(wanted):
        raise InputError(
            f"{name}: its first line is not the sepsis data's header. As published, the file is "
            f'UTF-8 text with the columns {delimiter.join(wanted[:3])}… separated by "{delimiter}".'
        )
    for column in wanted:
        if column not in header:
            hint = suggestion(column, set(header) - set(wanted))
            raise InputError(f'{name}: there is no column "{column}".{hint}')
        if header.count(column) > 1:
            raise InputError(f'{name}: there are two columns named "{column}".')
    return header


def _explain(error: str, header: list[str], first_line: int) -> str:
    """Reword pyarrow's message, which counts within a block and quotes whole rows."""
    if found := re.search(r"Row #(\d+): Expected (\d+) columns, got (\d+)", error):
        row, expected, got = map(int, found.groups())
        cause = " The file is truncated or damaged." if got < expected else ""
        return f"line {first_line + row - 1} has {got} cells, not {expected}.{cause}"
    if found := re.search(r"column #(\d+): Row #(\d+):.*invalid value '(.{0,30})", error):
        column, value = header[int(found[1])], found[3].removesuffix("'")
        line = first_line + int(found[2]) - 1
        return f'line {line} has "{value}" for {column}, which is not a number.'
    return f"its rows cannot be read ({error.partition(':')[0]})."


_RULES: tuple[tuple[Sequence[str], Callable[[Values], np.ndarray], str], ...] = (
    ((LABEL, HOUR), np.isnan, "has no {}. The file is truncated or damaged"),
    ((LABEL, *BINARY), lambda x: (x != 0) & (x != 1) & ~np.isnan(x), "has a {} that is not 0 or 1"),
    (COLUMNS, np.isinf, "has an infinite {}"),
)


def _check_cells(name: str, cells: Values, first_line: int) -> None:
    for columns, is_wrong, complaint in _RULES:
        wrong = is_wrong(cells[:, [COLUMNS.index(column) for column in columns]])
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            raise InputError(
                f"{name}: line {first_line + row} {complaint.format(columns[column])}."
            )
