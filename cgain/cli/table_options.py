"""The options that the commands on a user's table share."""

import argparse
from dataclasses import asdict
from typing import Any

from cgain.data.settings import DataSettings
from cgain.errors import InputError
from cgain.tables.plan.options import OPTIONS, Options, flag

TABLE_HELP = "the patients, one to a row: CSV, Excel, Parquet, SPSS, Stata or SAS"
_TITLES = {
    "columns": "what the columns are for",
    "comparing": "how the methods are judged",
    "reading": "reading the file",
}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """Those that say how a file's cells are read, which apply to new patients too."""
    _add_options(parser, "reading")


def add_cohort_options(parser: argparse.ArgumentParser, *, comparing: bool = False) -> None:
    """The file to learn from, and what its columns are for; if `comparing`, how to judge too."""
    parser.add_argument("file", metavar="FILE", help=TABLE_HELP)
    parser.add_argument("--target", metavar="COL", help="the outcome's column")
    for group in _TITLES:
        if comparing or group != "comparing":
            _add_options(parser, group)


def _add_options(parser: argparse.ArgumentParser, name: str) -> None:
    group, unstated = parser.add_argument_group(_TITLES[name]), Options()
    for key, option in OPTIONS.items():
        if option.group != name:
            continue
        how: dict[str, Any] = {"metavar": option.metavar, "help": option.help}
        if isinstance(getattr(unstated, key), bool):
            how = {"action": "store_true", "help": option.help}
        elif getattr(unstated, key) is not None:
            how |= {"action": "append", "help": f"{option.help} (repeatable)"}
        # A command may have an option of its own by the same name, such as predict's --positive.
        group.add_argument(flag(key), dest=f"data.{key}", **how)


def stated_options(arguments: argparse.Namespace) -> Options:
    """The options on the table that were given. The rest keep their defaults."""
    given = {key: getattr(arguments, f"data.{key}", None) for key in OPTIONS}
    stated: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    stated["types"] = dict(map(_stated_type, stated.get("types", [])))
    return Options(**stated)


def _stated_type(statement: str) -> tuple[str, str]:
    column, _, kind = statement.rpartition("=")
    if not column:
        raise InputError(f'--type takes COL=TYPE, such as ward=categorical, not "{statement}".')
    return column, kind.strip().lower()


def data_settings(arguments: argparse.Namespace) -> DataSettings:
    """The `data.*` settings that `add_cohort_options` stands for."""
    stated = asdict(stated_options(arguments))
    return DataSettings("table", arguments.file, arguments.target, **stated)
