"""Handing a sweep's jobs to the Hydra launcher that the user chose."""

import os
import signal
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig

from cgain.config.compose import Request
from cgain.errors import TrainingError
from cgain.experiment.failure import Failure
from cgain.experiment.processes import follow, workers_that_fit
from cgain.experiment.worker import Worker

Outcomes = list[Failure | None]


def launch(request: Request, worker: Worker) -> Outcomes:
    """Run the worker's jobs. Returns each one's failure, or None."""
    settings = request.launcher_config.hydra.launcher
    if "n_jobs" in settings:
        return _on_this_machine(request, worker)
    if "submitit_folder" in settings:
        from cgain.config.cluster import ending_on_request, submitted

        with submitted(settings, worker.out):
            return _run(_launcher(request, ending_on_request(worker)), worker)
    return _run(_launcher(request, worker), worker)


def _launcher(request: Request, run_job: Callable[[int], Failure | None]) -> Any:
    from hydra._internal.callbacks import Callbacks

    def task(config: DictConfig) -> Failure | None:
        return run_job(config.job)

    config = request.launcher_config
    context = HydraContext(config_loader=request.configs.loader, callbacks=Callbacks(config))
    return Plugins.instance().instantiate_launcher(context, task, config)


def _run(launcher: Any, worker: Worker) -> Outcomes:
    """A launcher's job is only a number: the settings travel as data, not as overrides."""
    results = launcher.launch([[f"+job={index}"] for index in range(len(worker.jobs))], 0)
    return [result.return_value for result in results]


def _on_this_machine(request: Request, worker: Worker) -> Outcomes:
    from joblib import effective_n_jobs  # it heeds CPU affinity and a container's quota
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    asked = request.launcher_config.hydra.launcher.n_jobs
    count = min(effective_n_jobs(asked), len(worker.jobs))
    if asked < 0:
        gpu_jobs = sum(job.may_use_gpu for job, _ in worker.jobs)
        count = workers_that_fit(count, worker.most_cells, gpu_jobs)
    launcher = _launcher(request, worker)
    launcher.joblib |= {"n_jobs": count, "batch_size": 1}  # a batch could hold two long jobs
    if count == 1:  # joblib then runs the jobs in this process
        return _run(launcher, worker)

    launcher.joblib |= {"initializer": follow, "initargs": (os.getpid(),)}
    try:
        with _children_deaf_to_ctrl_c(), warnings.catch_warnings():
            # joblib replaces workers that have idled or grown, which loses nothing.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs")
            return _run(launcher, worker)
    except TerminatedWorkerError as error:
        raise TrainingError(
            "A worker was killed, perhaps for lack of memory. Finished runs are kept: run the same "
            f"command to resume, with hydra.launcher.n_jobs={count // 2} if memory is short."
        ) from error


@contextmanager
def _children_deaf_to_ctrl_c() -> Iterator[None]:
    """Until `follow` has run, a starting worker would answer it with a traceback.

    Children inherit this thread's mask. The signal still reaches us, through the display's thread.
    """
    if os.name != "posix":
        yield
        return
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as lokys_tracker

    for tracker in (resource_tracker, lokys_tracker):  # starting one would clear the mask
        tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
