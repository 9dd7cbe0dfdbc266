"""What submitit leaves undone: noticing lost jobs without accounting, and cancelling on Ctrl-C."""

import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from omegaconf import DictConfig
from submitit.core.utils import UncompletedJobError
from submitit.slurm.slurm import SlurmInfoWatcher, SlurmJob

from cgain.errors import InputError, TrainingError
from cgain.experiment.failure import Failure
from cgain.experiment.worker import Worker

SECONDS_BETWEEN_CALLS = 30  # at most; submitit asks more often at first


class QueueWatcher(SlurmInfoWatcher):
    """Asks squeue, as sacct answers only where accounting is on. A job not listed has ended."""

    def _make_command(self) -> list[str]:
        return ["squeue", "--me", "--all", "--array", "--noheader", "--format=%i"]

    def read_info(self, string: bytes | str) -> dict[str, dict[str, str]]:
        """Each registered job's state, from what squeue printed."""
        listed = set((string.decode() if isinstance(string, bytes) else string).split())
        return {job: {"State": "RUNNING" if job in listed else "ENDED"} for job in self._registered}

    def wait_for_all(self) -> None:
        """Return once no registered job is queued or running."""
        while not all(self.is_done(job) for job in self._registered):
            time.sleep(1)

    def cancel_all(self) -> None:
        """Cancel every array that a registered job belongs to."""
        if arrays := {job.partition("_")[0] for job in self._registered}:
            subprocess.run(["scancel", "--quiet", *arrays], check=False)


@contextmanager
def submitted(settings: DictConfig, out: Path) -> Iterator[None]:
    """Around a submitit launch. No job is left in the queue when it ends."""
    if "partition" in settings and not shutil.which("srun"):
        raise InputError("There is no Slurm here. Run this on the cluster's login node.")
    if "%" in str(out):
        raise InputError(f"{out}: Slurm takes the % for a pattern. Choose another folder.")
    # Outcomes come back through this folder, so it must be on the shared disk.
    logs = out / ".submitit"
    settings.submitit_folder = str(logs / "%j").replace("${", r"\${")
    SlurmJob.watcher = watcher = QueueWatcher(SECONDS_BETWEEN_CALLS)
    try:
        try:
            yield
        except UncompletedJobError:
            watcher.wait_for_all()  # the launcher gives up at the first loss; the others go on
            raise
    except UncompletedJobError as error:
        if isinstance(error.__cause__, subprocess.CalledProcessError):  # sbatch has said why
            raise InputError("Slurm refused the jobs. Check the hydra.launcher settings.") from None
        raise TrainingError(
            f"A job was cancelled or killed, or could not start. Its log is in {logs}. Finished "
            "runs are kept: run the same command to resume, with a higher "
            "hydra.launcher.timeout_min or mem_gb if it ran out of either."
        ) from error
    except BaseException:
        watcher.cancel_all()
        raise


def ending_on_request(worker: Worker) -> Callable[[int], Failure | None]:
    """submitit would ignore scancel, and stop ahead of the time limit to save a state we lack."""

    def run_job(index: int) -> Failure | None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGUSR2, signal.SIG_IGN)
        return worker(index)

    return run_job
