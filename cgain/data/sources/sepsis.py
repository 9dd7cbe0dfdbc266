"""The sepsis cohort: each patient's first values in the first six hours, and the outcome."""

import json
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from cgain.data.cache import cached
from cgain.data.cohort import Cohort, Grouping
from cgain.data.sources.sepsis_folder import find_files
from cgain.data.sources.sepsis_format import (
    CLINICAL,
    FEATURES,
    HOUR,
    LABEL,
    SCHEMA,
)
from cgain.errors import InputError
from cgain.schema import Indices, Values
from cgain.sealed import Arrays, json_array

if TYPE_CHECKING:
    from cgain.data.sources.sepsis_records import Records

FIRST_HOURS = 6
SITE = "hospital"
FIRST_OF_B = 100_001  # hospital A's patients have lower numbers
VERSION = 1  # of the table; raise it when the same files would give another


def load_sepsis(path: Path, site: str | None = None) -> Cohort:
    """Build the cohort from .psv folders, an archive of them or Kaggle's CSV, or fetch it.

    With `site="hospital"`, each of the two hospitals is held out in turn.
    """
    if site not in (None, SITE):
        raise InputError(f'the sepsis data has no site "{site}". Use data.site={SITE}.')
    try:
        files = find_files(path)
        stats = [os.stat(file) for file in files]  # noqa: PTH116 (Path is slow on 40,000 files)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}.") from error
    # No program can set a file's ctime, so even an edit that restores the size and mtime shows.
    stamps = np.array([(s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in stats])

    def build() -> Arrays:
        from cgain.data.sources.sepsis_files import read_records

        _outwait_clock_tick(int(stamps[:, 2].max()))
        return _build_table(path, read_records(files))

    table = cached("sepsis", (VERSION, os.path.realpath(path), files, stamps), build)
    ids = tuple(json.loads(table["ids"].tobytes()))
    return Cohort(
        name="sepsis",
        schema=SCHEMA,
        values=table["values"],
        outcome=table["outcome"],
        target=LABEL,
        steps=(
            ("patients in the files", int(table["patients_read"])),
            ("with a vital sign or laboratory value in the first six hours", len(table["values"])),
        ),
        ids=ids,
        hideable=np.isin(FEATURES, CLINICAL),
        source=path.resolve().name,
        site=_hospitals(path, ids) if site else None,
    )


def _hospitals(path: Path, ids: tuple[str, ...]) -> Grouping:
    if not all(name.isdecimal() for name in ids):
        raise InputError(f"{path}: the patients have lost the numbers that tell their hospital.")
    in_b = [int(name) >= FIRST_OF_B for name in ids]
    return Grouping(SITE, ("A", "B"), np.array(in_b, np.int64))


def _outwait_clock_tick(changed_ns: int) -> None:
    """Two edits in one tick of the file system's clock share a stamp, so read only after it."""
    tick = 2.0 if changed_ns % 10**7 == 0 else 0.02  # some file systems count whole seconds
    time.sleep(min(max(changed_ns / 1e9 + tick - time.time(), 0), tick))


def _build_table(path: Path, batches: Iterable["Records"]) -> Arrays:
    numbers: dict[str, int] = {}
    everyone, early = [], []
    for batch in batches:
        number = np.array([numbers.setdefault(name, len(numbers)) for name in batch.patients])
        patient, hour = number[batch.patient_of_row], batch.cells[:, FEATURES.index(HOUR)]
        everyone.append(np.column_stack([patient, hour, batch.cells[:, -1]]))
        early.append(batch.cells[hour <= FIRST_HOURS, :-1])
    if not numbers:
        raise InputError(f"{path}: there are no patients in it.")
    ids = np.array(list(numbers))
    patient, hour, label = np.concatenate(everyone).T
    patient = patient.astype(np.int64)
    _refuse_repeated_hours(path, ids, patient, hour)

    values = _first_values(np.concatenate(early), patient[hour <= FIRST_HOURS], len(ids))
    septic = np.bincount(patient, weights=label) > 0
    # In order of patient number, so that every form of the data gives the same table.
    order = np.lexsort((ids, np.strings.str_len(ids)))
    kept = order[~np.isnan(values[order, : len(CLINICAL)]).all(axis=1)]
    if not len(kept):
        raise InputError(f"{path}: no patient has a clinical value in the first six hours.")
    return {
        "values": values[kept],
        "outcome": septic[kept],
        "ids": json_array(ids[kept].tolist()),
        "patients_read": np.array(len(ids)),
    }


def _refuse_repeated_hours(path: Path, ids: np.ndarray, patient: Indices, hour: Values) -> None:
    order = np.lexsort((hour, patient))
    repeated = order[1:][(np.diff(patient[order]) == 0) & (np.diff(hour[order]) == 0)]
    if len(repeated):
        row = repeated[0]
        raise InputError(
            f"{path}: patient {ids[patient[row]]} has two rows with {HOUR} {hour[row]:g}. "
            "Is there a second copy of the data in it?"
        )


def _first_values(rows: Values, patient: Indices, patients: int) -> Values:
    hour = rows[:, FEATURES.index(HOUR)]
    values = np.full((patients, len(FEATURES)), np.nan)
    for now in np.unique(hour):
        known = values[patient[hour == now]]
        values[patient[hour == now]] = np.where(np.isnan(known), rows[hour == now], known)
    values[np.isnan(values)] = np.nan  # one bit pattern for a gap, as the table is hashed
    return values
