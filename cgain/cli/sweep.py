"""Run one setting, or with -m every combination of several."""

from __future__ import annotations

import argparse
import shlex
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cgain.experiment.processes import use_one_thread

if TYPE_CHECKING:
    from cgain.data.cohort import Cohort
    from cgain.data.settings import DataSettings

SETTINGS = """\
settings, as KEY=VALUE (with -m, KEY=A,B sweeps over both):
  data                 simulated (default), sepsis, ucsf or table; with data.path, data.target
  model                simple, mice, gain, classifier_gain (default), classifier_gain_plus,
                       boosting or logistic; with model.epochs, model.learning_rates, model.k, ...
  missing.rate         the share of cells hidden on top of the real gaps (default 0)
  missing.mechanism    mcar (default), mar or mnar
  protocol             native (default), knn_smote or paper
  seeds                how many initialisations (default 5)
  experiment           a named sweep: quickstart, table4, table6, table7, ablation, mechanisms
  trainer.accelerator  auto (default), cpu or gpu
  out                  the results folder (default outputs/runs); running again resumes

examples:
  cgain -m model=simple,gain missing.rate=0.2,0.5
  cgain compare patients.csv --target died --out comparison
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="see below")
    parser.add_argument("-m", "--multirun", action="store_true", help="sweep over listed values")
    parser.add_argument("--config-dir", type=Path, metavar="DIR", help="a folder of your own YAML")
    parser.add_argument("--dry-run", action="store_true", help="list the jobs and their settings")


def run(arguments: argparse.Namespace) -> int:
    if arguments.dry_run:
        from cgain.config.compose import compose_sweep

        request = compose_sweep(arguments.overrides, arguments.multirun, arguments.config_dir)
        lines = (f"{job.label} seeds={job.seeds} {job.method_settings}" for job in request.jobs)
        print(*dict.fromkeys(lines), sep="\n")
        return 0
    return run_sweep(
        arguments.overrides,
        multirun=arguments.multirun,
        config_dir=arguments.config_dir,
        command=shlex.join(["cgain", *sys.argv[1:]]),
    )


def run_sweep(
    overrides: list[str],
    *,
    command: str,
    data: DataSettings | None = None,
    out: Path | None = None,
    for_analyst: bool = False,
    multirun: bool = True,
    config_dir: Path | None = None,
) -> int:
    """The analyst has already been shown the cohort, and gets a report."""
    use_one_thread()
    from cgain.config.compose import compose_sweep
    from cgain.config.launch import launch
    from cgain.experiment.sweep import plan_sweep
    from cgain.report.comparison.terminal import print_tables

    request = compose_sweep(overrides, multirun, config_dir, data)
    out = out or request.out
    # The command is shown in the report, which holds no identifiers.
    command = shlex.join(word for word in shlex.split(command) if "keep_patients=" not in word)
    sweep = plan_sweep(request.jobs, out, command, (lambda _: None) if for_analyst else _introduce)
    if damaged := sum(sweep.store.is_damaged(plan.key) for _, plan in sweep.pending):
        _say(f"{damaged} stored run(s) are damaged, and will be trained again.")
    _say(f"{len(sweep.keys) - len(sweep.pending)} of {len(sweep.keys)} jobs are already done.")

    failures = sweep.run(partial(launch, request))
    contents = sweep.contents()
    if contents.runs:
        print_tables(contents)
        print(f"Results: {out / 'results.csv'}")
        if for_analyst:
            from cgain.report.comparison.build import write_report

            print(f"Report: {write_report(out)}")
    for failure in failures:
        _say(f"{failure.label} failed: {failure.reason}")
    if not failures:
        return 0
    _say("Finished runs are kept. The same command tries the failed ones again.")
    return 2 if all(failure.bad_input for failure in failures) else 1


def _introduce(cohort: Cohort) -> None:
    _say(f"{cohort.source or cohort.name}{' (simulated data)' if cohort.simulated else ''}")
    for step, patients in cohort.steps:
        _say(f"  {patients:>9,}  {step}")
    _say(f"  {cohort.outcome.sum():>9,}  of them with {cohort.target} = {cohort.positive}")


def _say(line: str) -> None:
    print(line, file=sys.stderr)
