"""Find out which method suits your table, by cross-validation."""

import argparse
import shlex
import sys
from pathlib import Path

from cgain.cli.table_options import add_cohort_options, data_settings


def configure(parser: argparse.ArgumentParser) -> None:
    add_cohort_options(parser)
    parser.add_argument(
        "--out",
        required=True,
        type=Path,
        metavar="DIR",
        help="the folder for the results and report.html; running again resumes",
    )
    parser.add_argument(
        "overrides",
        nargs="*",
        default=[],
        metavar="KEY=VALUE",
        help="settings, such as seeds=1, model=boosting,logistic or missing.rate=0,0.2",
    )
    parser.epilog = "example: cgain compare patients.xlsx --target died --id mrn --out comparison"


def run(arguments: argparse.Namespace) -> int:
    from cgain.cli.overview import overview
    from cgain.cli.sweep import run_sweep
    from cgain.data.table import read_table_cohort
    from cgain.tables.wording import COMMAND

    data = data_settings(arguments)
    print(overview(read_table_cohort(data, COMMAND)), flush=True)
    overrides = ["experiment=compare", *arguments.overrides]
    return run_sweep(overrides, data=data, out=arguments.out, command=_command(), report=True)


def _command() -> str:
    return shlex.join(["cgain", *sys.argv[1:]])
