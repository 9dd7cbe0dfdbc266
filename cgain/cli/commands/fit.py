"""Train a model on your table, and save it."""

import argparse
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from cgain.cli.table_options import add_cohort_options, check_output_file, data_settings
from cgain.errors import InputError, require
from cgain.experiment.processes import use_one_thread

if TYPE_CHECKING:
    from cgain.data.cohort import Cohort
    from cgain.methods.interface import Method, SavableModel
    from cgain.saved.model import Label

# A model of the same kind as each method that is a scikit-learn object.
_IN_SCIKIT_LEARN = {
    "boosting": (
        "from sklearn.ensemble import HistGradientBoostingClassifier",
        "model = HistGradientBoostingClassifier().fit(X, y)",
    ),
    "logistic": (
        "from sklearn.impute import SimpleImputer",
        "from sklearn.linear_model import LogisticRegression",
        "from sklearn.pipeline import make_pipeline",
        "from sklearn.preprocessing import StandardScaler",
        "steps = SimpleImputer(add_indicator=True), StandardScaler(), LogisticRegression()",
        "model = make_pipeline(*steps).fit(X, y)",
    ),
    "mice": (
        "from sklearn.experimental import enable_iterative_imputer",
        "from sklearn.impute import IterativeImputer",
        "from sklearn.neural_network import MLPClassifier",
        "from sklearn.pipeline import make_pipeline",
        "from sklearn.preprocessing import StandardScaler",
        "steps = StandardScaler(), IterativeImputer(max_iter=100), MLPClassifier((64, 32))",
        "model = make_pipeline(*steps).fit(X, y)",
    ),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_cohort_options(parser)
    parser.add_argument(
        "--out", required=True, type=Path, metavar="MODEL", help="the file to save the model in"
    )
    parser.add_argument(
        "--model",
        default="classifier_gain_plus",
        metavar="NAME",
        help="classifier_gain_plus (the default), classifier_gain, gain or simple",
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
    from cgain.saved.model import Outcome, Trained
    from cgain.saved.model_file import is_model_file, save_model
    from cgain.tables.wording import COMMAND

    out, seed = arguments.out, arguments.seed
    require(0 <= seed < 2**32, "--seed", seed, "from 0 to 4294967295")
    check_output_file(out, Path(arguments.file))
    if out.exists() and out.stat().st_size and not is_model_file(out):
        raise InputError(f"{out}: it exists and is not a saved model. Give another --out.")
    name, method, accelerator = _choose_method(arguments)
    cohort = read_table_cohort(data_settings(arguments), COMMAND)
    print(overview(cohort), flush=True)
    trained = Trained(
        method=name,
        settings=dict(vars(method)),
        seed=seed,
        model=_train_with_progress(name, method, cohort, seed, accelerator),
        schema=cohort.schema,
        outcome=Outcome(cohort.target, *_labels(cohort)),
        missing_codes=tuple(arguments.missing),
        inputs=tuple(column.name for column in cohort.schema),
    )
    save_model(trained, out)
    print(f"Saved {name} as {out}. For the risks of new patients, or to fill their gaps:")
    for command, result in (("predict", "risks.csv"), ("impute", "filled.csv")):
        print(f"  {shlex.join(['cgain', command, str(out), 'FILE', '--out', result])}")
    return 0


def _choose_method(arguments: argparse.Namespace) -> tuple[str, "Method", str]:
    """The name under which its models are saved, the method, and its accelerator."""
    from cgain.config.compose import compose_method
    from cgain.saved.model import IMPUTER, SAVABLE

    # `model=NAME`, as a sweep spells it, is another way to say `--model NAME`.
    chosen = [word for word in arguments.overrides if word.startswith("model=")]
    name = chosen[-1].removeprefix("model=") if chosen else arguments.model
    savable = [known for known in SAVABLE if known != IMPUTER]
    only_ours = f"`fit` saves only cgain's own networks: {', '.join(savable)}."
    if name in _IN_SCIKIT_LEARN:
        code = "".join(f"\n    {line}" for line in _IN_SCIKIT_LEARN[name])
        raise InputError(
            f"{name} is a scikit-learn object, and {only_ours} "
            f"For a model of that kind in Python, with X in numbers:\n{code}"
        )
    overrides = [word for word in arguments.overrides if word not in chosen]
    method, accelerator = compose_method(name, overrides, arguments.config_dir)
    # Your own YAML may give one of our networks another name.
    saved_as = method.name
    if saved_as not in savable:
        raise InputError(f"{name} cannot be saved: {only_ours} Fit it in Python instead.")
    return saved_as, method, accelerator


def _train_with_progress(
    name: str, method: "Method", cohort: "Cohort", seed: int, accelerator: str
) -> "SavableModel":
    from rich.console import Console
    from rich.progress import Progress

    from cgain.saved.model import train
    from cgain.training.context import Context

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task(f"Training {name}", total=1)
        context = Context(accelerator, progress=lambda done: progress.update(bar, completed=done))
        rows = (cohort.schema, cohort.values, cohort.outcome, cohort.groups)
        return train(method, *rows, seed, context)


def _labels(cohort: "Cohort") -> tuple["Label", "Label"]:
    """The outcome's values, typed as pandas would read them from the same file."""
    negative, positive = cohort.negative, cohort.positive
    if negative.removeprefix("-").isdecimal() and positive.removeprefix("-").isdecimal():
        return int(negative), int(positive)
    if {negative.lower(), positive.lower()} == {"false", "true"}:
        return negative.lower() == "true", positive.lower() == "true"
    return negative, positive
