"""Checking, before any work is done, that a command's output file can be written at no loss."""

import os
from pathlib import Path

from cgain.data.settings import DataSettings
from cgain.errors import InputError
from cgain.report.rendering.ownership import check_inputs


def input_files(data: DataSettings) -> list[Path]:
    """The table and any column plan, which no output may replace."""
    return [Path(name).expanduser() for name in (data.path, data.columns) if name]


def check_output_file(out: Path, *inputs: Path) -> None:
    """Raises InputError for a folder, one of the `inputs`, or a place that cannot be written."""
    if out.is_dir():
        raise InputError(f"{out}: it is a folder. Give --out the name of a file.")
    if out.exists() and not out.is_file():
        raise InputError(f"{out}: it is not a regular file. Give --out the name of one.")
    check_inputs([out], inputs)
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"{out}: {folder} is not a folder that you can write to.")


def check_model_output(out: Path, *inputs: Path) -> None:
    """As `check_output_file`, and a model replaces nothing but another model or an empty file."""
    from cgain.saved.model_file import is_model_file

    check_output_file(out, *inputs)
    if out.exists() and out.stat().st_size and not is_model_file(out):
        raise InputError(f"{out}: it exists and is not a saved model. Give another --out.")
