"""What `predict` and `impute` share: a saved model, and a table matched to it."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from cgain.cli.table_options import (
    TABLE_HELP,
    add_reading_options,
    check_output_file,
    stated_types,
)
from cgain.errors import InputError

if TYPE_CHECKING:
    from cgain.saved.model import Trained
    from cgain.tables.match import Matched
    from cgain.tables.table import Table


def add_applying_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a model saved by `cgain fit`")
    parser.add_argument("file", type=Path, metavar="FILE", help=TABLE_HELP)
    parser.add_argument(
        "--out", required=True, type=Path, metavar="FILE", help="the .csv or .tsv file to write"
    )
    add_reading_options(parser)


def open_model(arguments: argparse.Namespace) -> "Trained":
    from cgain.saved.model_file import is_model_file, load_model
    from cgain.tables.readers.read import PARQUET, WORKBOOKS

    out = arguments.out
    check_output_file(out, arguments.model, arguments.file)
    if out.suffix.lower() in (*WORKBOOKS, *PARQUET):
        raise InputError(f"{out}: the result is a CSV file. Name it {out.stem}.csv.")
    if out.exists() and is_model_file(out):
        raise InputError(f"{out}: it is a saved model. Give another --out.")
    return load_model(arguments.model)


def read_patients(arguments: argparse.Namespace, trained: "Trained") -> tuple["Table", "Matched"]:
    from cgain.tables.match import match_schema
    from cgain.tables.readers.read import read_table
    from cgain.tables.rules import Rules, check_missing_codes
    from cgain.tables.wording import printable

    codes = (*trained.missing_codes, *arguments.missing)
    rules = Rules(stated_types(arguments), codes, arguments.decimal)
    table = read_table(arguments.file, [column.name for column in trained.schema], arguments.sheet)
    check_missing_codes(table, arguments.missing)
    for name in rules.types:
        table.find(name)
    matched = match_schema(table, trained.schema, rules)
    for note in (*table.notes, *matched.notes, *_range_notes(trained, matched)):
        print(printable(note), file=sys.stderr)
    return table, matched


def _range_notes(trained: "Trained", matched: "Matched") -> list[str]:
    """Columns that may be in other units than those that the model learnt."""
    encoder, notes = trained.model.encoder, []
    for index, low, high in zip(encoder.column, encoder.low, encoder.high, strict=False):
        cells, known = matched.values[:, index], (~matched.gaps[:, index]).sum()
        if (outside := ((cells < low) | (cells > high)).sum()) > known / 4:
            notes.append(
                f'"{trained.schema[index].name}": {outside:,} of {known:,} values lie outside '
                f"{low:g} to {high:g}, the range that the model learnt. Are the units the same?"
            )
    return notes
