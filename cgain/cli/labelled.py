"""What `validate` and `recalibrate` share: a saved model, and labelled patients to try it on."""

import argparse
from dataclasses import replace
from typing import TYPE_CHECKING

from cgain.cli.applying import add_applying_options, open_patients, outcome_of
from cgain.cli.table_options import stated_options
from cgain.errors import InputError

if TYPE_CHECKING:
    from cgain.validation.sample import Sample


def add_labelled_options(parser: argparse.ArgumentParser, out: str, about_out: str) -> None:
    """The model, the patients, `--out` with this metavar and help, and the outcome's options."""
    add_applying_options(parser, out, about_out)
    parser.add_argument(
        "--target", metavar="COL", help="the outcome's column, if not named as in training"
    )
    parser.add_argument(
        "--positive",
        metavar="VALUE",
        help="the value that stands for the model's positive outcome, if not spelt as in training",
    )
    parser.add_argument(
        "--id", metavar="COL", help="the patient's identifier; rows that share it count as one"
    )


def open_sample(arguments: argparse.Namespace, **judging: list[str]) -> "Sample":
    """`judging` names the columns to `score` against, and to split `by`."""
    from cgain.saved.model_file import load_model
    from cgain.validation.labelled import read_labelled
    from cgain.validation.sample import score_sample

    saved = load_model(arguments.model)
    outcome = outcome_of(arguments, saved)
    table, patients = open_patients(arguments, saved)
    target = arguments.target or outcome.name
    if not arguments.target and not table.matches(target):
        raise InputError(
            f"{table.no_such_columns([target])} The patients' outcomes are needed: "
            "name their column with --target COL."
        )
    stated = {"positive": arguments.positive, "id": arguments.id, **judging}
    options = replace(stated_options(arguments), **stated)
    return score_sample(saved, patients, read_labelled(saved, table, target, options))
