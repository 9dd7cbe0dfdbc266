"""What a launcher runs for each job, in this process or another."""

import os
import signal
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cgain.data.cohort import Cohort
from cgain.data.settings import DataSettings
from cgain.data.sources import load_cohort
from cgain.errors import InputError, TrainingError
from cgain.experiment.job import Job
from cgain.experiment.progress import Reporter
from cgain.store.folder import Store
from cgain.store.run import Plan, Run
from cgain.training.context import Context

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_loaded: dict[str, Cohort] = {}


@dataclass(frozen=True)
class Failure:
    label: str
    reason: str
    bad_input: bool = False


def cohort_for(settings: DataSettings) -> Cohort:
    """Workers read the data themselves: a launcher may leave what it is sent on the disk."""
    path = Path(settings.path or "").expanduser()
    key = repr((settings, path.is_file() and path.stat().st_mtime_ns))
    if key not in _loaded:
        _loaded.clear()
        _loaded[key] = load_cohort(settings)
    return _loaded[key]


def seeds_done(job: Job, run: Run | None) -> int:
    if run is None:
        return 0
    summary = run.imputations[0]
    if job.keep_patients and summary and summary.get("patients_asked") != job.keep_patients:
        return 0
    return len(run.scores)


@dataclass(frozen=True)
class Worker:
    jobs: list[tuple[Job, Plan]]
    out: Path
    progress_folder: Path

    def __call__(self, index: int) -> Failure | None:
        """Never raises for a job's sake: the launchers would drop the jobs that follow."""
        job, plan = self.jobs[index]
        store = Store(self.out)
        reporter = Reporter(self.progress_folder, plan.key)
        try:
            with store.lock(plan.key):
                self._complete(job, plan, store, reporter)
        except Exception as error:
            failure = Failure(job.label, _reason(error), isinstance(error, InputError))
            with suppress(OSError):  # on a full disk the returned failure is the only record
                store.announce(plan, failure.reason)
            return failure
        finally:
            reporter.finish()
        return None

    def _complete(self, job: Job, plan: Plan, store: Store, reporter: Reporter) -> None:
        earlier = store.find(plan.key)
        done = seeds_done(job, earlier)
        if done >= job.seeds:  # another sweep has finished it meanwhile
            return
        from threadpoolctl import threadpool_limits

        from cgain.experiment.evaluation import evaluate, joined

        cohort = cohort_for(job.data)
        if job.plan(cohort.digest, plan.command).key != plan.key:
            raise InputError(f"{job.data.path} changed during the sweep. Run the command again.")
        shown = ("data", "protocol", "model", "mechanism", "rate")
        context = Context(
            accelerator=job.accelerator,
            log_dir=self.out / "tensorboard" / f"{job.label}_{plan.key[:6]}"
            if job.tensorboard
            else None,
            hparams={name: plan.settings[name] for name in shown},
            progress=reporter.report,
        )
        seeds = range(done, max(job.seeds, len(earlier.scores) if earlier else 0))
        # One thread for each job, so that results do not depend on how many run side by side.
        os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
        with threadpool_limits(1):
            run = evaluate(job, plan, cohort, seeds, context)
        store.save(joined(earlier, run) if earlier and done else run)


def follow(parent: int) -> None:
    """In a local worker: leave Ctrl-C to the parent, and end when it does, however it ends."""
    if os.getpid() == parent or signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _reason(error: Exception) -> str:
    if isinstance(error, InputError | TrainingError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.strerror or error}. Free some space or fix the folder's permissions."
    # Only the first line: libraries print the offending rows below it.
    first_line = str(error).partition("\n")[0][:200]
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {first_line} ({Path(place.filename).name}:{place.lineno})"
