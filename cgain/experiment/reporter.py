"""Passing on how far each job has come, through files, which every launcher shares."""

import time
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path

FOLDER = ".progress"  # a file for each key, so a sweep also sees a job that another is running
INTERVAL = 0.5


class Reporter:
    """Tells the display how far one job has come."""

    def __init__(self, out: Path, key: str) -> None:
        self.path = out / FOLDER / key
        self.last = 0.0

    def report(self, share: float) -> None:
        """Pass on the share that is done, at most once in each `INTERVAL`."""
        if time.monotonic() - self.last > INTERVAL:
            self.last = time.monotonic()
            self._write(min(share, 0.99))

    def finish(self) -> None:
        """Say that the job has ended, whether or not it succeeded."""
        self._write(1)

    def _write(self, share: float) -> None:
        with suppress(OSError):  # progress is never worth a run
            self.path.parent.mkdir(exist_ok=True)
            self.path.write_text(f"{share:.4f}")


def forget(out: Path, keys: Iterable[str]) -> None:
    """Remove what these jobs reported."""
    with suppress(OSError):
        for key in keys:
            (out / FOLDER / key).unlink(missing_ok=True)
        (out / FOLDER).rmdir()  # only if no other sweep is using it


def read_shares(out: Path, keys: Container[str], shares: dict[str, float]) -> None:
    """Bring `shares` up to date with what these jobs have reported."""
    for path in (out / FOLDER).glob("*"):
        if path.name in keys and shares.get(path.name, 0) < 1:
            with suppress(OSError, ValueError):  # caught while being written or removed
                shares[path.name] = float(path.read_text())
