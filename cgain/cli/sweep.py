"""Run one setting, or with -m every combination of several."""

from __future__ import annotations

import argparse
import shlex
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cgain.config import CONF
from cgain.experiment.processes import use_one_thread

if TYPE_CHECKING:
    from cgain.config.compose import Request
    from cgain.data.cohort import Cohort
    from cgain.experiment.job import Job
    from cgain.experiment.worker import Read
    from cgain.report.comparison.answer import Verdict


def _choices(group: str) -> str:
    names = ", ".join(sorted(path.stem for path in (CONF / group).glob("*.yaml")))
    return textwrap.fill(names, 75).replace("\n", "\n" + 23 * " ")


SETTINGS = f"""\
settings, as KEY=VALUE (with -m, KEY=A,B sweeps over both):
  data                 simulated (default), sepsis, ucsf or table; with data.path, data.target
  model                {_choices("model")}
  model.NAME           a model's setting, such as epochs, learning_rates or k; --cfg job lists them
  missing.rate         the share of cells hidden on top of the real gaps (default 0)
  missing.mechanism    mcar (default), mar or mnar
  protocol             native (default), knn_smote or paper
  seeds                how many initialisations (default 5)
  experiment           {_choices("experiment")}
  trainer.accelerator  auto (default), cpu or gpu
  out                  the results folder (default outputs/runs); running again resumes

examples:
  cgain -m model=simple,gain missing.rate=0.2,0.5
  cgain compare patients.csv --target died --out comparison
"""


@dataclass(frozen=True)
class SweepResult:
    """What a sweep ran, and how it ended."""

    status: int  # for the program to exit with
    jobs: list[Job]  # with their final data and method settings
    verdict: Verdict | None  # the report's, if one was written


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="see below")
    parser.add_argument("-m", "--multirun", action="store_true", help="sweep over listed values")
    parser.add_argument("--config-dir", type=Path, metavar="DIR", help="a folder of your own YAML")
    parser.add_argument("--dry-run", action="store_true", help="list the jobs and their settings")
    parser.add_argument("--cfg", choices=["job", "hydra", "all"], help="print the config as YAML")


def run(arguments: argparse.Namespace) -> int:
    use_one_thread()
    from cgain.config.compose import compose_sweep

    request = compose_sweep(arguments.overrides, arguments.multirun, arguments.config_dir)
    if arguments.cfg:
        print(request.to_yaml(arguments.cfg), end="")
    elif arguments.dry_run:
        lines = (f"{job.label} seeds={job.seeds} {job.method_settings}" for job in request.jobs)
        print(*dict.fromkeys(lines), sep="\n")
    else:
        return run_sweep(request).status
    return 0


def run_sweep(
    request: Request,
    *,
    read: Read | None = None,
    introduce: Callable[[Cohort], None] | None = None,
    report: bool = False,
) -> SweepResult:
    """Each data set is read once in this process, by `read`, and shown by `introduce`."""
    from cgain.config.launch import launch
    from cgain.data.sources.load import load_cohort
    from cgain.experiment.sweep import plan_sweep
    from cgain.report.comparison.folder import check_results_folder
    from cgain.report.comparison.terminal import print_tables

    out = request.out
    inputs = {Path(job.data.path).expanduser() for job in request.jobs if job.data.path}
    check_results_folder(out, list(inputs), page=report)
    # The command is shown in the report, which holds no identifiers.
    command = shlex.join(["cgain", *(w for w in sys.argv[1:] if "keep_patients=" not in w)])
    sweep = plan_sweep(request.jobs, out, command, read or load_cohort, introduce or _introduce)
    for note in sweep.notes:
        _say(note)
    if damaged := sum(sweep.store.is_damaged(plan.key) for _, plan in sweep.pending):
        _say(f"{damaged} stored run(s) are damaged, and will be trained again.")
    _say(f"{len(sweep.keys) - len(sweep.pending)} of {len(sweep.keys)} jobs are already done.")

    failures = sweep.run(partial(launch, request))
    contents, verdict = sweep.contents(), None
    if contents.runs:
        print_tables(contents)
        print(f"Results: {out / 'results.csv'}")
        if report:
            from cgain.report.comparison.build import build_report

            written = build_report(out)
            verdict = written.verdict
            print(f"Report: {written.page}")
    for failure in failures:
        _say(f"{failure.label} failed: {failure.reason}")
    status = 0
    if failures:
        _say("Finished runs are kept. The same command tries the failed ones again.")
        status = 2 if all(failure.bad_input for failure in failures) else 1
    return SweepResult(status, request.jobs, verdict)


def _introduce(cohort: Cohort) -> None:
    _say(f"{cohort.source or cohort.name}{' (simulated data)' if cohort.simulated else ''}")
    for step, patients in cohort.steps:
        _say(f"  {patients:>9,}  {step}")
    _say(f"  {cohort.outcome.sum():>9,}  of them with {cohort.target} = {cohort.positive}")


def _say(line: str) -> None:
    print(line, file=sys.stderr)
