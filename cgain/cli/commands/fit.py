"""Train a model on your table, and save it."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from cgain.cli.outputs import check_model_output, input_files
from cgain.cli.progress import progress_bar
from cgain.cli.settings_options import add_settings_options
from cgain.cli.table_options import add_cohort_options, data_settings
from cgain.config.keys import overrides_of
from cgain.errors import InputError, require

if TYPE_CHECKING:
    from cgain.methods.interface import Method
    from cgain.training.context import Runner


def configure(parser: argparse.ArgumentParser) -> None:
    from cgain.methods.registry import DEFAULT, SAVABLE

    add_cohort_options(parser)
    parser.add_argument(
        "--out", required=True, type=Path, metavar="MODEL", help="the file to save the model in"
    )
    parser.add_argument(
        "--model",
        metavar="NAME",
        help=f"{', '.join(SAVABLE)}; the default is {DEFAULT}. With no --target, "
        "the model only fills gaps",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the default is 0")
    add_settings_options(parser, "settings, such as model.epochs=20 or trainer.accelerator=cpu")
    parser.epilog = "example: cgain fit patients.xlsx --target died --id mrn --out model.cgain"


def run(arguments: argparse.Namespace) -> int:
    from cgain.experiment.second_process import second_process
    from cgain.methods.registry import DEFAULT, METHODS

    # `model=NAME`, as a sweep spells it, is another way to say `--model NAME`.
    for word in [word for word in arguments.overrides if word.startswith("model=")]:
        arguments.model = word.removeprefix("model=")
        arguments.overrides.remove(word)
    # It starts before the settings are read, since its import is the longest part of a small fit.
    with second_process(METHODS.get(arguments.model, METHODS[DEFAULT]).first_step_needs) as runner:
        return _fit(arguments, runner)


def _fit(arguments: argparse.Namespace, runner: "Runner") -> int:
    from cgain.cli.overview import overview
    from cgain.config.compose import compose_data
    from cgain.data.sources.table import names_an_outcome, read_table_cohort
    from cgain.saved.fit import fit_model
    from cgain.saved.model_file import save_model
    from cgain.tables.wording import COMMAND, shell_command
    from cgain.training.context import Context

    out, seed = arguments.out, arguments.seed
    require(0 <= seed < 2**32, "--seed", seed, "from 0 to 4294967295")
    data = compose_data(data_settings(arguments), arguments.overrides)
    check_model_output(out, *input_files(data))
    method, accelerator, inner_folds = _choose_method(arguments, names_an_outcome(data))
    cohort = read_table_cohort(data, COMMAND, needs_outcome=method.gives_risk)
    print(overview(cohort), flush=True)
    with progress_bar(f"Training {method.label}") as progress:
        context = Context(accelerator, progress=progress, runner=runner)
        saved = fit_model(method, cohort, seed, context, inner_folds)
    save_model(saved, out)
    uses = {"predict": "risks.csv"} if method.gives_risk else {}
    uses |= {"impute": "filled.csv"} if saved.model.impute(cohort.values[:1]) is not None else {}
    print(f"Saved {method.name} as {out}. To use it on new patients:")
    for command, result in uses.items():
        print(f"  {shell_command(['cgain', command, str(out), 'FILE', '--out', result])}")
    return 0


def _choose_method(arguments: argparse.Namespace, has_outcome: bool) -> tuple["Method", str, int]:
    """The method, its accelerator and its inner folds."""
    from cgain.config.compose import compose_fit
    from cgain.methods.plus.generator.method import PlusImputerMethod
    from cgain.methods.registry import DEFAULT
    from cgain.saved.fit import check_savable

    name = arguments.model or (DEFAULT if has_outcome else PlusImputerMethod.name)
    if name == PlusImputerMethod.name:
        if own := overrides_of(arguments.overrides, "model."):
            raise InputError(f'"{own[0]}" has no effect on {name}, which has no settings.')
        return PlusImputerMethod(), "cpu", 0
    job = compose_fit(name, arguments.overrides, arguments.config_dir)
    check_savable(job.method, name)
    return job.method, job.accelerator, job.split.inner_folds
