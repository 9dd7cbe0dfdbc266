"""Running a sweep for a command, and printing how it went."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cgain.tables.wording import shell_command

if TYPE_CHECKING:
    from cgain.config.compose import Request
    from cgain.data.cohort import Cohort
    from cgain.experiment.job import Job
    from cgain.experiment.worker import Read
    from cgain.report.comparison.answer import Verdict


@dataclass(frozen=True)
class SweepResult:
    """What a sweep ran, and how it ended."""

    status: int  # for the program to exit with
    jobs: list[Job]  # with their final data and method settings
    verdict: Verdict | None  # the report's, if one was written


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
    command = shell_command(["cgain", *(w for w in sys.argv[1:] if "keep_patients=" not in w)])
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
    _say(f"{cohort.label}{' (simulated data)' if cohort.simulated else ''}")
    for step, patients in cohort.steps:
        _say(f"  {patients:>9,}  {step}")
    _say(f"  {cohort.outcome.sum():>9,}  of them with {cohort.target} = {cohort.positive}")


def _say(line: str) -> None:
    print(line, file=sys.stderr)
