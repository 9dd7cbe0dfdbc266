"""Find out which method suits your table, by cross-validation."""

import argparse
import shlex
from dataclasses import replace
from pathlib import Path

from cgain.cli.table_options import add_cohort_options, data_settings
from cgain.data.settings import DataSettings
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
    from cgain.config.compose import compose_sweep
    from cgain.data.sources.simulated import mark_if_simulated
    from cgain.data.sources.table import read_table_cohort
    from cgain.tables.wording import COMMAND

    overrides = ["experiment=compare", *arguments.overrides]
    request = compose_sweep(overrides, True, arguments.config_dir, data_settings(arguments))
    outcome = run_sweep(
        replace(request, out=arguments.out),
        read=lambda data: mark_if_simulated(read_table_cohort(data, COMMAND)),
        introduce=lambda cohort: print(overview(cohort), flush=True),
        report=True,
    )
    if not outcome.status:
        print("\nTo save Classifier-GAIN+ (or add --model classifier_gain, gain or simple):")
        print(f"  {_fit_command(outcome.jobs[0].data)}")
    return outcome.status


def _fit_command(data: DataSettings) -> str:
    """`cgain fit`, reading the table just as this command did."""
    types = [f"{column}={kind}" for column, kind in data.types.items()]
    options = vars(data) | {"type": types, "missing": data.missing_codes}
    words = ["cgain", "fit", str(data.path)]
    for name in ("target", "positive", "id", "drop", "type", "missing", "decimal", "sheet"):
        given = options[name]
        for value in [given] if isinstance(given, str) else given or []:
            words += [f"--{name}={value}"] if value.startswith("-") else [f"--{name}", value]
    return shlex.join([*words, "--out", "model.cgain"])
