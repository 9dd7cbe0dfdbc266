"""How many workers a machine takes, and how each behaves."""

import atexit
import gc
import os
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path

WORKERS_PER_GPU = 4  # each holds a CUDA context, and they take turns on the card
IDLE_WORKER_BYTES = 600 * 2**20
BYTES_PER_CELL_AND_FOLD = 50
THREAD_LIMITS = (
    *("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"),
    "VECLIB_MAXIMUM_THREADS",  # macOS
)


def use_one_thread() -> None:
    """For libraries yet to be loaded. Results then do not depend on the number of workers."""
    for name in THREAD_LIMITS:
        os.environ[name] = "1"


def collect_seldom() -> None:
    """Searching the libraries' objects for garbage takes a sixth of the time to import them, and
    as much again to exit."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def workers_that_fit(cores: int, cells: int, gpu_jobs: int) -> int:
    """`cells` is the largest job's table size, times its folds; `gpu_jobs` would use a card."""
    count = min(cores, usable_memory() // (IDLE_WORKER_BYTES + BYTES_PER_CELL_AND_FOLD * cells))
    if min(count, gpu_jobs) > WORKERS_PER_GPU:
        import torch

        if torch.cuda.is_available():
            count = WORKERS_PER_GPU
    return max(count, 1)


def usable_memory(root: Path = Path("/")) -> int:
    """Bytes that are free, within any limit that Linux sets for a container or batch job."""
    import psutil

    limits = [psutil.virtual_memory().available]
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else []:
        group = Path(line.split(":", 2)[2].lstrip("/"))
        for level in (group, *group.parents):
            for name in (f"{level}/memory.max", f"memory/{level}/memory.limit_in_bytes"):
                path = root / "sys/fs/cgroup" / name
                if os.access(path, os.R_OK) and (limit := path.read_text().strip()).isdigit():
                    limits.append(int(limit))
    return min(limits)


def follow(parent: int) -> None:
    """In a local worker: leave Ctrl-C to the parent, and end when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):  # on Windows, getppid outlives the parent
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
