"""What the commands that apply a model share: a saved model, and a table matched to it."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from cgain.cli.outputs import check_output_file
from cgain.cli.repeatable import add_repeatable
from cgain.cli.table_options import TABLE_HELP, add_reading_options, stated_options
from cgain.errors import InputError

if TYPE_CHECKING:
    from cgain.saved.apply import Patients
    from cgain.saved.model import Outcome, SavedModel
    from cgain.tables.table import Table


def add_applying_options(
    parser: argparse.ArgumentParser,
    out: str = "FILE",
    about_out: str = "the .csv, .tsv, .xlsx or .parquet file to write",
) -> None:
    """The model, the patients and how they are read, and `--out` with this metavar and help."""
    parser.add_argument("model", type=Path, metavar="MODEL", help="a model saved by `cgain fit`")
    parser.add_argument("file", type=Path, metavar="FILE", help=TABLE_HELP)
    parser.add_argument("--out", required=True, type=Path, metavar=out, help=about_out)
    add_repeatable(
        parser, "--accept", "COL", "vouch for a column whose values are unlike those in training"
    )
    add_reading_options(parser)


def open_model(arguments: argparse.Namespace) -> "SavedModel":
    """Load the model, once `--out` is known to be a table that can be written."""
    from cgain.saved.model_file import is_model_file, load_model
    from cgain.tables.write import check_output_format

    out = arguments.out
    check_output_file(out, arguments.model, arguments.file)
    check_output_format(out)
    if out.exists() and is_model_file(out):
        raise InputError(f"{out}: it is a saved model. Give another --out.")
    return load_model(arguments.model)


def open_patients(arguments: argparse.Namespace, saved: "SavedModel") -> tuple["Table", "Patients"]:
    """Read the file, match it to the model and check it, printing any notes."""
    from cgain.saved.apply import read_patients
    from cgain.tables.readers.read import read_table
    from cgain.tables.text import looks_numeric
    from cgain.tables.wording import printable

    options = stated_options(arguments)
    names = [column.name for column in saved.schema]
    coded = [column.name for column in saved.schema if all(map(looks_numeric, column.levels))]
    table = read_table(
        arguments.file, names, options.sheet, encoding=options.encoding, numeric=coded
    )
    patients = read_patients(saved, table, options, arguments.accept)
    for note in patients.notes:
        print(printable(note), file=sys.stderr)
    return table, patients


def outcome_of(arguments: argparse.Namespace, saved: "SavedModel") -> "Outcome":
    """The model's outcome. Raises InputError if it has none."""
    if saved.outcome is None:
        raise InputError(f"{arguments.model}: it is an imputer, and gives no risk. Use `impute`.")
    return saved.outcome


def for_event(arguments: argparse.Namespace, saved: "SavedModel") -> tuple["SavedModel", "Outcome"]:
    """The model, turned if need be to give the risk of the value in --positive, and its outcome."""
    outcome = outcome_of(arguments, saved)
    place = outcome.place_of(arguments.positive, str(arguments.model))
    if place is None and arguments.positive is not None:
        negative, positive = outcome.labels
        raise InputError(f'--positive must be "{negative}" or "{positive}" for this model.')
    saved = saved.turned_round() if place == 0 else saved
    return saved, outcome_of(arguments, saved)
