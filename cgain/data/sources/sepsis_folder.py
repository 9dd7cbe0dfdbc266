"""Finding the sepsis data's files under the path that the user gave."""

import os
from collections.abc import Iterator
from pathlib import Path

from cgain.data.sources.sepsis_format import (
    UNFINISHED,
    is_patient_file,
)
from cgain.errors import InputError


def find_files(path: Path) -> list[str]:
    """The .psv files in or below a folder; or else the one archive or CSV that holds them."""
    if not path.exists():
        raise InputError(
            f"{path}: there is no such file or folder. "
            "`cgain download sepsis DIR` fetches the sepsis data."
        )
    if not path.is_dir():
        return [str(path)]
    if files := sorted(_patient_files(str(path), set())):
        return files
    if (path / "Dataset.csv").is_file():
        return [str(path / "Dataset.csv")]
    raise InputError(
        f"{path}: there are no .psv files in this folder or below it. Give the folder that holds "
        "training_setA and training_setB, an archive of them, or Kaggle's Dataset.csv."
    )


def _patient_files(folder: str, visited: set[str]) -> Iterator[str]:
    """Every .psv below a folder. Links are followed, but a folder is entered only once."""
    if (real := os.path.realpath(folder)) in visited:
        return
    visited.add(real)
    with os.scandir(folder) as entries:
        for entry in entries:
            if is_patient_file(entry.name):
                yield entry.path
            elif entry.name == UNFINISHED:
                raise InputError(
                    f"{folder}: its download did not finish. Resume it with "
                    "`cgain download sepsis DIR`, on the same folder as before."
                )
            elif entry.is_dir() and not entry.name.startswith("."):
                yield from _patient_files(entry.path, visited)
