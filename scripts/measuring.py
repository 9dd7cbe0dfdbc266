"""The time and peak memory of a whole Python process."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Measure(NamedTuple):
    seconds: float
    peak_bytes: int


def measure(words: list[str], folder: Path) -> Measure:
    """Raises CalledProcessError if the process fails."""
    started, peak = time.perf_counter(), 0
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    child = psutil.Popen([sys.executable, *words], cwd=folder, **pipes)
    with ThreadPoolExecutor(1) as pool:
        ended = pool.submit(child.communicate)
        while not ended.done():
            with suppress(psutil.Error, TimeoutError):
                family = [child, *child.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
                ended.result(timeout=0.1)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, words, ended.result()[0])
    return Measure(time.perf_counter() - started, peak)
