"""How many workers a machine takes, and how each behaves."""

import os
import signal
import threading
import time
from pathlib import Path

WORKERS_PER_GPU = 4  # each holds a CUDA context, and they take turns on the card
IDLE_WORKER_BYTES = 600 * 2**20
BYTES_PER_CELL_AND_FOLD = 50


def use_one_thread() -> None:
    """For libraries yet to be loaded. Results then do not depend on the number of workers."""
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[name] = "1"


def workers_that_fit(cores: int, cells: int, accelerator: str) -> int:
    """`cells` is the largest job's table size, times its folds."""
    count = cores
    if memory := usable_memory():
        count = min(count, memory // (IDLE_WORKER_BYTES + BYTES_PER_CELL_AND_FOLD * cells))
    if count > WORKERS_PER_GPU and accelerator != "cpu":
        import torch

        if torch.cuda.is_available():
            count = WORKERS_PER_GPU
    return max(count, 1)


def usable_memory(root: Path = Path("/")) -> int | None:
    """Bytes that Linux has free, within any container's or batch job's limit. Elsewhere None."""
    if not (root / "proc/meminfo").exists():
        return None
    free = (root / "proc/meminfo").read_text().partition("MemAvailable:")[2].split()[:1]
    limits = [int(kilobytes) * 1024 for kilobytes in free]
    for line in (root / "proc/self/cgroup").read_text().splitlines():
        group = Path(line.split(":", 2)[2].lstrip("/"))
        for level in (group, *group.parents):
            for name in (f"{level}/memory.max", f"memory/{level}/memory.limit_in_bytes"):
                path = root / "sys/fs/cgroup" / name
                if os.access(path, os.R_OK) and (limit := path.read_text().strip()).isdigit():
                    limits.append(int(limit))
    return min(limits, default=None)


def follow(parent: int) -> None:
    """In a local worker: leave Ctrl-C to the parent, and end when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
