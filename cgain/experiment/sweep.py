"""Checking a grid of jobs, and running those that the store lacks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from cgain.data.cohort import Cohort
from cgain.data.splitting.sizing import sized, why_fewer
from cgain.errors import InputError
from cgain.experiment.failure import Failure
from cgain.experiment.job import Job
from cgain.experiment.migration import adopt_old_runs
from cgain.experiment.progress import displayed
from cgain.experiment.reporter import forget
from cgain.experiment.worker import Read, Worker, cohort_for, seeds_done
from cgain.store.folder import Store
from cgain.store.run import Contents, RunPlan

Launch = Callable[[Worker], list[Failure | None]]


@dataclass(frozen=True)
class Sweep:
    """The jobs that a command asked for, by key, and those of them that are still to run."""

    store: Store
    keys: set[str]
    pending: list[tuple[Job, RunPlan]]  # the longest first, so that no worker idles at the end
    most_cells: int
    notes: list[str]  # on how the work was sized to the data

    def run(self, launch: Launch) -> list[Failure]:
        """Run the pending jobs and write results.csv. Returns what failed."""
        outcomes = []
        forget(self.store.path, self.keys)  # what a killed sweep left
        self.store.mark_latest(self.keys)
        if self.pending:
            for _, plan in self.pending:
                self.store.announce(plan)
            try:
                outcomes = self._launch(launch)
            except BaseException:
                self._update_results()
                raise
        failures = [failure for failure in outcomes if failure]
        try:
            (self._update_results if failures else self.store.write_results)()
        except PermissionError:  # Windows cannot replace an open file
            reason = "it cannot be replaced. Close it if it is open, or fix its permissions."
            failures.append(Failure("Writing results.csv", reason))
        return failures

    def contents(self) -> Contents:
        """This sweep's share of the folder."""
        everything = self.store.read()
        return Contents(
            [run for run in everything.runs if run.plan.key in self.keys],
            [state for state in everything.unfinished if state.plan.key in self.keys],
            frozenset(self.keys),
        )

    def _launch(self, launch: Launch) -> list[Failure | None]:
        efforts = {plan.key: job.method.effort * job.seeds for job, plan in self.pending}
        out = self.store.path.absolute()
        try:
            with displayed(out, efforts, self._update_results):
                return launch(Worker(self.pending, out, self.most_cells))
        finally:
            forget(out, efforts)

    def _update_results(self) -> None:
        with suppress(OSError, InputError):  # it must not hide the fault that is being reported
            self.store.write_results()


def plan_sweep(
    jobs: Sequence[Job], out: Path, command: str, read: Read, introduce: Callable[[Cohort], None]
) -> Sweep:
    """Reads each cohort and raises for any bad input, before anything is trained."""
    for place in (out, *out.parents):
        if place.exists() and not place.is_dir():
            raise InputError(f"{place} is a file. Results need a folder.")
    store = Store(out)
    keys, checked = set(), set()
    pending: dict[str, tuple[Job, RunPlan]] = {}
    most_cells, notes = 0, []
    in_order = sorted(jobs, key=lambda job: (repr(job.data), job.seeds))
    for data, its_jobs in groupby(in_order, lambda job: job.data):
        cohort, data_hash = cohort_for(data, read)
        introduce(cohort)
        adopt_old_runs(store, cohort, data_hash)
        for job in its_jobs:
            if (split := sized(cohort, job.split)).tested and not job.split.tested:
                notes.append(why_fewer(split))
            job = replace(job, split=split)
            plan = job.plan(cohort, data_hash, command)
            keys.add(plan.key)
            if seeds_done(job, store.find(plan.key)) < job.seeds:
                pending[plan.key] = job, plan
                most_cells = max(most_cells, cohort.values.size * (split.tested or split.folds))
                if (rows := (data_hash, job.protocol, repr(job.split))) not in checked:
                    checked.add(rows)
                    _check(job, cohort)
    longest_first = sorted(pending.values(), key=lambda pair: -pair[0].method.effort)
    return Sweep(store, keys, longest_first, most_cells, list(dict.fromkeys(notes)))


def _check(job: Job, cohort: Cohort) -> None:
    from cgain.data.splitting.checks import check_splittable

    check_splittable(cohort, job.protocol, job.split)
    if job.keep_patients:
        from cgain.data.summary.patients import find_patients

        find_patients(cohort, job.keep_patients)
    if job.accelerator == "gpu":
        from cgain.training.device import accelerator_for

        accelerator_for(job.accelerator)
