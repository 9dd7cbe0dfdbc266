"""Find out which method suits your table, by cross-validation."""

import argparse
from dataclasses import replace
from pathlib import Path

from cgain.cli.settings_options import add_settings_options
from cgain.cli.table_options import add_cohort_options, data_settings
from cgain.config.keys import overrides_of
from cgain.tables.wording import COMMAND, printable


def configure(parser: argparse.ArgumentParser) -> None:
    add_cohort_options(parser, comparing=True)
    parser.add_argument(
        "--out",
        required=True,
        type=Path,
        metavar="DIR",
        help="the folder for the results and report.html; running again resumes",
    )
    add_settings_options(
        parser, "settings, such as seeds=3, model=boosting,logistic or missing.rate=0,0.2"
    )
    parser.epilog = "example: cgain compare patients.xlsx --target died --id mrn --out comparison"


def run(arguments: argparse.Namespace) -> int:
    from cgain.cli.advice import advice
    from cgain.cli.overview import overview
    from cgain.cli.sweeping import run_sweep
    from cgain.config.compose import compose_sweep
    from cgain.data.sources.table import read_table_cohort

    every_fold = ["split.tested=0"] if overrides_of(arguments.overrides, "split.folds=") else []
    overrides = ["experiment=compare", *every_fold, *arguments.overrides]
    request = compose_sweep(overrides, True, arguments.config_dir, data_settings(arguments))
    result = run_sweep(
        replace(request, out=arguments.out),
        read=lambda data: read_table_cohort(data, COMMAND),
        introduce=lambda cohort: print(overview(cohort), flush=True),
        report=True,
    )
    if not result.status:
        print(
            "", *map(printable, advice(result, arguments.overrides, arguments.config_dir)), sep="\n"
        )
    return result.status
