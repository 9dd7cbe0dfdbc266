"""Find out which method suits your table, by cross-validation."""

import argparse
import shlex
import sys
from pathlib import Path

from cgain.cli.table_options import add_cohort_options, data_settings
from cgain.experiment.processes import use_one_thread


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
    use_one_thread()
    from cgain.cli.overview import overview
    from cgain.cli.sweep import run_sweep
    from cgain.data.sources.table import read_table_cohort
    from cgain.tables.wording import COMMAND

    data = data_settings(arguments)
    print(overview(read_table_cohort(data, COMMAND)), flush=True)
    status = run_sweep(
        ["experiment=compare", *arguments.overrides],
        data=data,
        out=arguments.out,
        command=shlex.join(["cgain", *sys.argv[1:]]),
        for_analyst=True,
        config_dir=arguments.config_dir,
    )
    if not status:
        print("\nTo save Classifier-GAIN+ (or add --model classifier_gain, gain or simple):")
        print(f"  {_fit_command(arguments)}")
    return status


def _fit_command(arguments: argparse.Namespace) -> str:
    """`cgain fit`, reading the table just as this command did."""
    words = ["cgain", "fit", arguments.file]
    for name in ("target", "positive", "id", "drop", "type", "missing", "decimal", "sheet"):
        given = getattr(arguments, name)
        for value in [given] if isinstance(given, str) else given or []:
            words += [f"--{name}={value}"] if value.startswith("-") else [f"--{name}", value]
    return shlex.join([*words, "--out", "model.cgain"])
