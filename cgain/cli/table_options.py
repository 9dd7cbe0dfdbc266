"""The options and checks that the commands on a user's table share."""

import argparse
import os
from pathlib import Path

from cgain.data.settings import DataSettings
from cgain.errors import InputError

TABLE_HELP = "the patients, one to a row: .csv, .tsv, .txt, .xlsx or .parquet"


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file")
    group.add_argument(
        "--type",
        action="append",
        default=[],
        metavar="COL=TYPE",
        help="state that a column is numeric, binary or categorical (repeatable)",
    )
    group.add_argument(
        "--missing",
        action="append",
        default=[],
        metavar="[COL=]CODE",
        help="a further value that marks a gap, such as -999, hemolysed or chol=0 (repeatable)",
    )
    group.add_argument(
        "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,"
    )
    group.add_argument("--sheet", metavar="NAME", help="the workbook's sheet")


def add_cohort_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=TABLE_HELP)
    parser.add_argument("--target", required=True, metavar="COL", help="the outcome's column")
    parser.add_argument(
        "--positive",
        metavar="VALUE",
        help="the outcome value to give the risk of; needed unless it is 1, yes or true",
    )
    parser.add_argument(
        "--id", metavar="COL", help="the patient's identifier; rows that share it stay together"
    )
    parser.add_argument(
        "--drop", action="append", default=[], metavar="COL", help="leave a column out (repeatable)"
    )
    parser.add_argument("--config-dir", type=Path, metavar="DIR", help="a folder of your own YAML")
    add_reading_options(parser)


def stated_types(arguments: argparse.Namespace) -> dict[str, str]:
    types = {}
    for statement in arguments.type:
        column, _, kind = statement.rpartition("=")
        if not column:
            raise InputError(f'--type takes COL=TYPE, such as ward=categorical, not "{statement}".')
        types[column] = kind.strip().lower()
    return types


def data_settings(arguments: argparse.Namespace) -> DataSettings:
    return DataSettings(
        name="table",
        path=arguments.file,
        target=arguments.target,
        positive=arguments.positive,
        id=arguments.id,
        drop=arguments.drop,
        types=stated_types(arguments),
        missing_codes=arguments.missing,
        decimal=arguments.decimal,
        sheet=arguments.sheet,
    )


def check_output_file(out: Path, *inputs: Path) -> None:
    """Before any work is done."""
    if out.is_dir():
        raise InputError(f"{out}: it is a folder. Give --out the name of a file.")
    if out.exists() and not out.is_file():
        raise InputError(f"{out}: it is not a regular file. Give --out the name of one.")
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{out}: it is an input, which is never overwritten. Give another --out.")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"{out}: {folder} is not a folder that you can write to.")
