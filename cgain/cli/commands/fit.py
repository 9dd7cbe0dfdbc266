"""Train a model on your table, and save it."""

import argparse
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from cgain.cli.table_options import add_cohort_options, check_output_file, data_settings
from cgain.errors import InputError, require
from cgain.experiment.processes import use_one_thread

if TYPE_CHECKING:
    from cgain.methods.interface import Method


def configure(parser: argparse.ArgumentParser) -> None:
    from cgain.methods.registry import DEFAULT, METHODS

    savable = (name for name, kind in METHODS.items() if kind.saved_as and kind.gives_risk)
    add_cohort_options(parser)
    parser.add_argument(
        "--out", required=True, type=Path, metavar="MODEL", help="the file to save the model in"
    )
    parser.add_argument(
        "--model",
        default=DEFAULT,
        metavar="NAME",
        help=f"{', '.join(savable)}; the default is {DEFAULT}",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the default is 0")
    parser.add_argument(
        "overrides",
        nargs="*",
        default=[],
        metavar="KEY=VALUE",
        help="settings, such as model.epochs=20 or trainer.accelerator=cpu",
    )
    parser.epilog = "example: cgain fit patients.xlsx --target died --id mrn --out model.cgain"


def run(arguments: argparse.Namespace) -> int:
    use_one_thread()
    from cgain.cli.overview import overview
    from cgain.data.sources.table import read_table_cohort
    from cgain.saved.fit import fit_model
    from cgain.saved.model_file import is_model_file, save_model
    from cgain.tables.wording import COMMAND
    from cgain.training.context import Context

    out, seed = arguments.out, arguments.seed
    require(0 <= seed < 2**32, "--seed", seed, "from 0 to 4294967295")
    check_output_file(out, Path(arguments.file))
    if out.exists() and out.stat().st_size and not is_model_file(out):
        raise InputError(f"{out}: it exists and is not a saved model. Give another --out.")
    method, accelerator = _choose_method(arguments)
    cohort = read_table_cohort(data_settings(arguments), COMMAND)
    print(overview(cohort), flush=True)
    with _progress_bar(f"Training {method.label}") as progress:
        saved = fit_model(
            method, cohort, arguments.missing, seed, Context(accelerator, progress=progress)
        )
    save_model(saved, out)
    print(f"Saved {method.name} as {out}. For the risks of new patients, or to fill their gaps:")
    for command, result in (("predict", "risks.csv"), ("impute", "filled.csv")):
        print(f"  {shlex.join(['cgain', command, str(out), 'FILE', '--out', result])}")
    return 0


def _choose_method(arguments: argparse.Namespace) -> tuple["Method", str]:
    """The method, and its accelerator."""
    from cgain.config.compose import compose_method
    from cgain.saved.fit import check_savable

    # `model=NAME`, as a sweep spells it, is another way to say `--model NAME`.
    chosen = [word for word in arguments.overrides if word.startswith("model=")]
    name = chosen[-1].removeprefix("model=") if chosen else arguments.model
    overrides = [word for word in arguments.overrides if word not in chosen]
    method, accelerator = compose_method(name, overrides, arguments.config_dir)
    check_savable(method, name)
    return method, accelerator


@contextmanager
def _progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task(title, total=1)
        yield lambda done: progress.update(bar, completed=done)
