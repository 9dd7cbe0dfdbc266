"""Handing a sweep's jobs to the Hydra launcher that the user chose."""

import os
from dataclasses import dataclass

from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig

from cgain.config.compose import Request
from cgain.errors import TrainingError
from cgain.experiment.worker import THREAD_VARIABLES, Failure, Worker, follow


@dataclass(frozen=True)
class _Task:
    """A launcher's job is only a number: the settings travel as data, not as overrides."""

    worker: Worker
    local_parent: int | None

    def __call__(self, config: DictConfig) -> Failure | None:
        if self.local_parent:
            follow(self.local_parent)
        return self.worker(config.job)


def launch(request: Request, worker: Worker) -> list[Failure | None]:
    from hydra._internal.callbacks import Callbacks
    from joblib import effective_n_jobs
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    config = request.launcher_config
    settings = config.hydra.launcher
    local = "n_jobs" in settings
    if local:
        settings.n_jobs = min(effective_n_jobs(settings.n_jobs), len(worker.jobs))
        settings.batch_size = 1
    elif "submitit_folder" in settings:
        # Results come back through this folder, so it must be on the shared disk.
        settings.submitit_folder = str(worker.out / ".submitit" / "%j").replace("${", r"\${")
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))

    context = HydraContext(config_loader=request.configs.loader, callbacks=Callbacks(config))
    task = _Task(worker, os.getpid() if local else None)
    launcher = Plugins.instance().instantiate_launcher(context, task, config)
    lost: tuple[type[Exception], ...] = (TerminatedWorkerError,)
    if "submitit_folder" in settings:
        from submitit.core.utils import UncompletedJobError

        lost = (UncompletedJobError,)
    try:
        results = launcher.launch([[f"+job={index}"] for index in range(len(worker.jobs))], 0)
    except lost as error:
        raise TrainingError(
            "a worker was killed or cancelled, perhaps for lack of memory or time. Finished runs "
            "are kept: run the same command to resume"
            + (", with hydra.launcher.n_jobs=1 if memory is short." if local else ".")
        ) from error
    return [result.return_value for result in results]
