"""Find out which method suits your table, by cross-validation."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cgain.cli.table_options import add_cohort_options, data_settings
from cgain.data.settings import DataSettings
from cgain.experiment.processes import use_one_thread
from cgain.tables.plan.options import OPTIONS, flag_words
from cgain.tables.wording import COMMAND, printable, shell_command

if TYPE_CHECKING:
    from cgain.cli.sweep import SweepResult


def configure(parser: argparse.ArgumentParser) -> None:
    add_cohort_options(parser, comparing=True)
    parser.add_argument("--config-dir", type=Path, metavar="DIR", help="a folder of your own YAML")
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
        help="settings, such as seeds=3, model=boosting,logistic or missing.rate=0,0.2",
    )
    parser.epilog = "example: cgain compare patients.xlsx --target died --id mrn --out comparison"


def run(arguments: argparse.Namespace) -> int:
    use_one_thread()
    from cgain.cli.overview import overview
    from cgain.cli.sweep import run_sweep
    from cgain.config.compose import compose_sweep
    from cgain.data.sources.table import read_table_cohort

    every_fold = ["split.tested=0"] if _names(arguments.overrides, "split.folds") else []
    overrides = ["experiment=compare", *every_fold, *arguments.overrides]
    request = compose_sweep(overrides, True, arguments.config_dir, data_settings(arguments))
    outcome = run_sweep(
        replace(request, out=arguments.out),
        read=lambda data: read_table_cohort(data, COMMAND),
        introduce=lambda cohort: print(overview(cohort), flush=True),
        report=True,
    )
    if not outcome.status:
        print(
            "",
            *map(printable, _advice(outcome, arguments.overrides, arguments.config_dir)),
            sep="\n",
        )
    return outcome.status


def _names(overrides: list[str], key: str) -> bool:
    return any(word.lstrip("+").startswith(f"{key}=") for word in overrides)


def _advice(outcome: "SweepResult", overrides: list[str], config_dir: Path | None) -> list[str]:
    """Which method won, and the command that saves the best of those that can be saved."""
    from cgain.saved.fit import can_be_saved

    if (verdict := outcome.verdict) is None:
        return []
    jobs = {job.model: job for job in outcome.jobs}
    ranked = [pair for pair in zip(verdict.models, verdict.labels, strict=True) if pair[0] in jobs]
    best = next(((name, label) for name, label in ranked if can_be_saved(jobs[name].method)), None)
    if best is None:
        return [verdict.headline, "`cgain fit` can save none of the methods that were compared."]
    if not verdict.beats_chance:
        lead = f"Such a model is not to be relied on. To save {best[1]} even so:"
    elif best[0] == verdict.models[0]:
        lead = f"To save {best[1]}:"
    else:
        lead = f"`cgain fit` cannot save {verdict.labels[0]}. The best that it can is {best[1]}:"
    own = ["--config-dir", str(config_dir)] if config_dir else []
    job = jobs[best[0]]
    words = [*_fit_words(job.data), *own, "--model", best[0], "--out", "model.cgain"]
    for name, value in job.method_settings.items():
        if _names(overrides, f"model.{name}"):
            words.append(f"model.{name}={json.dumps(value, separators=(',', ':'))}")
    if job.split.inner_folds and not job.method.cross_fits:  # the model that was scored
        words.append(f"split.inner_folds={job.split.inner_folds}")
    return [verdict.headline, lead, f"  {shell_command(words)}"]


def _fit_words(data: DataSettings) -> list[str]:
    """`cgain fit`, with the features that this command read."""
    held_out = [name for name in (data.site, data.time) if name and name not in data.drop]
    kept = {key: [n for n in getattr(data, key) if n not in held_out] for key in ("keep", "only")}
    data = replace(data, drop=[*data.drop, *held_out], keep=kept["keep"], only=kept["only"])
    words = ["cgain", "fit", str(data.path), *(["--target", data.target] if data.target else [])]
    for name, option in OPTIONS.items():
        if option.group != "comparing":
            words += flag_words(name, getattr(data, name))
    return words
