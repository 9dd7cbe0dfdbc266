"""What a launcher runs for each job, in this process or another."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cgain.data.cohort import Cohort
from cgain.data.digest import data_hash
from cgain.data.settings import DataSettings
from cgain.data.sources.load import load_cohort
from cgain.errors import InputError
from cgain.experiment.failure import Failure, explain
from cgain.experiment.job import Job
from cgain.experiment.processes import use_one_thread
from cgain.experiment.reporter import Reporter
from cgain.experiment.stopping import raise_if_stopped
from cgain.store.folder import Store
from cgain.store.run import Run, RunPlan
from cgain.training.context import Context

Read = Callable[[DataSettings], Cohort]
_loaded: dict[str, tuple[Cohort, str]] = {}


def cohort_for(settings: DataSettings, read: Read | None = None) -> tuple[Cohort, str]:
    """The cohort and its hash: the last ones if they are current, unless `read` is given.

    Workers read the data themselves: a launcher may leave what it is sent on the disk.
    """
    path = Path(settings.path or "").expanduser()
    key = repr((settings, path.is_file() and path.stat().st_mtime_ns))
    if read or key not in _loaded:
        _loaded.clear()
        cohort = (read or load_cohort)(settings)
        _loaded[key] = cohort, data_hash(cohort)
    return _loaded[key]


def seeds_done(job: Job, run: Run | None) -> int:
    """How many of a stored run's seeds the job can use."""
    if run is None:
        return 0
    summary = run.imputations[0]
    if job.keep_patients and summary and summary.get("patients_asked") != job.keep_patients:
        return 0
    return len(run.scores)


@dataclass(frozen=True)
class Worker:
    """Called with a job's position, it trains the seeds that the store lacks, and saves them."""

    jobs: list[tuple[Job, RunPlan]]
    out: Path
    most_cells: int  # of any job's table, times its folds

    def __call__(self, index: int) -> Failure | None:
        """Never raises for a job's sake: the launchers would drop the jobs that follow."""
        job, plan = self.jobs[index]
        store = Store(self.out)
        reporter = Reporter(self.out, plan.key)
        failure = None
        try:
            with store.lock(plan.key):
                self._complete(job, plan, store, reporter)
        except Exception as error:
            raise_if_stopped()  # a library may have turned the signal into this error
            failure = Failure(job.label, explain(error), isinstance(error, InputError))
            with suppress(OSError):  # on a full disk the returned failure is the only record
                store.announce(plan, failure.reason)
        reporter.finish()
        return failure

    def _complete(self, job: Job, plan: RunPlan, store: Store, reporter: Reporter) -> None:
        earlier = store.find(plan.key)
        done = seeds_done(job, earlier)
        if done >= job.seeds:  # another sweep has finished it meanwhile
            return
        reporter.report(0)
        use_one_thread()
        from threadpoolctl import threadpool_limits

        from cgain.experiment.evaluation import evaluate, joined

        cohort, current = cohort_for(job.data)
        if current != plan.settings["data_hash"]:
            raise InputError(f"{job.data.path} changed during the sweep. Run the command again.")
        context = Context(
            accelerator=job.accelerator,
            log_dir=self.out / "tensorboard" / f"{job.model}_{job.missing.rate:g}_{plan.key[:6]}"
            if job.tensorboard
            else None,
            hparams={
                name: value if isinstance(value, int | float) else str(value)
                for name, value in plan.settings.items()
            },
            progress=reporter.report,
        )
        seeds = range(done, max(job.seeds, len(earlier.scores) if earlier else 0))
        with threadpool_limits(1):  # for the libraries that were already loaded
            run = evaluate(job, plan, cohort, seeds, context)
        store.save(joined(earlier, run) if earlier and done else run)
