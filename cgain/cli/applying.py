"""What the commands that apply a model share: a saved model, and a table matched to it."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cgain.cli.table_options import (
    TABLE_HELP,
    add_reading_options,
    check_output_file,
    stated_options,
)
from cgain.errors import InputError

if TYPE_CHECKING:
    from cgain.saved.apply import Patients
    from cgain.saved.model import Outcome, SavedModel
    from cgain.tables.table import Table


def add_applying_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a model saved by `cgain fit`")
    parser.add_argument("file", type=Path, metavar="FILE", help=TABLE_HELP)
    parser.add_argument(
        "--out",
        required=True,
        type=Path,
        metavar="FILE",
        help="the .csv, .tsv, .xlsx or .parquet file to write",
    )
    add_checking_options(parser)


def add_checking_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--accept",
        action="append",
        default=[],
        metavar="COL",
        help="vouch for a column whose values are unlike those in training (repeatable)",
    )
    add_reading_options(parser)


def open_model(arguments: argparse.Namespace) -> "SavedModel":
    from cgain.saved.model_file import is_model_file, load_model
    from cgain.tables.write import check_output_format

    out = arguments.out
    check_output_file(out, arguments.model, arguments.file)
    check_output_format(out)
    if out.exists() and is_model_file(out):
        raise InputError(f"{out}: it is a saved model. Give another --out.")
    return load_model(arguments.model)


def open_patients(arguments: argparse.Namespace, saved: "SavedModel") -> tuple["Table", "Patients"]:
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


def for_event(arguments: argparse.Namespace, saved: "SavedModel") -> tuple["SavedModel", "Outcome"]:
    """The model, turned if need be to give the risk of the value in --positive, and its outcome."""
    from cgain.tables.categories import level_positions
    from cgain.tables.plan.outcome import ask_for_positive
    from cgain.tables.plan.questions import OpenQuestions
    from cgain.tables.text import category_key

    if (outcome := saved.outcome) is None:
        raise InputError(f"{arguments.model}: it is an imputer, and gives no risk. Use `impute`.")
    labels = (str(outcome.negative), str(outcome.positive))
    if arguments.positive is None and not outcome.stated:
        question = ask_for_positive(outcome.name, labels, "the model was not told the event")
        raise OpenQuestions(str(arguments.model), [question])
    wanted = labels[1] if arguments.positive is None else arguments.positive
    if (place := level_positions(labels).get(category_key(wanted))) is None:
        raise InputError(f'--positive must be "{labels[0]}" or "{labels[1]}" for this model.')
    if place:
        return saved, outcome
    outcome = replace(outcome, negative=outcome.positive, positive=outcome.negative)
    return replace(saved, outcome=outcome, turned=True), outcome
