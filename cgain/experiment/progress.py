"""One progress display for a sweep. Workers report through files, which every launcher shares."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FOLDER = ".progress"  # a file for each key, so a sweep also sees a job that another is running
INTERVAL = 0.5


class Reporter:
    def __init__(self, out: Path, key: str) -> None:
        self.path = out / FOLDER / key
        self.last = 0.0

    def report(self, share: float) -> None:
        if time.monotonic() - self.last > INTERVAL:
            self.last = time.monotonic()
            self._write(min(share, 0.99))

    def finish(self) -> None:
        self._write(1)

    def _write(self, share: float) -> None:
        with suppress(OSError):  # progress is never worth a run
            self.path.parent.mkdir(exist_ok=True)
            self.path.write_text(f"{share:.4f}")


def forget(out: Path, keys: Iterable[str]) -> None:
    with suppress(OSError):
        for key in keys:
            (out / FOLDER / key).unlink(missing_ok=True)
        (out / FOLDER).rmdir()  # only if no other sweep is using it


@contextmanager
def displayed(
    out: Path, efforts: dict[str, float], on_finish: Callable[[], None]
) -> Iterator[None]:
    """A bar on a terminal; elsewhere, a line whenever a job ends. `efforts` is by key."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    console = Console(stderr=True)
    bar = Progress(
        "{task.description}",
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        "{task.fields[left]}",
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,  # or a method's output would end up on standard error
        disable=not console.is_interactive,
    )
    task = bar.add_task(f"0/{len(efforts)} jobs", total=1, left="starting")
    shares = dict.fromkeys(efforts, 0.0)
    stop = threading.Event()

    def poll() -> None:
        ended = 0
        started = time.monotonic()
        while not stop.wait(INTERVAL):
            _read_shares(out, shares)
            done = sum(efforts[key] * shares[key] for key in efforts) / sum(efforts.values())
            if not done:  # loading libraries or waiting in a queue says nothing of the pace
                started = time.monotonic()
            left = _time_left(time.monotonic() - started, done)
            ended, before = sum(share == 1 for share in shares.values()), ended
            count = f"{ended}/{len(efforts)} jobs"
            bar.update(task, completed=done, description=count, left=left, refresh=True)
            if ended > before:
                on_finish()
                if bar.disable and ended < len(efforts):
                    console.print(f"{count}, {left}", highlight=False)

    thread = threading.Thread(target=poll, daemon=True)
    thread.start()
    try:
        if not bar.disable:
            bar.start()
        yield
    finally:
        stop.set()
        thread.join()
        if not bar.disable:
            bar.stop()


def _read_shares(out: Path, shares: dict[str, float]) -> None:
    for path in (out / FOLDER).glob("*"):
        if shares.get(path.name, 1) < 1:
            with suppress(OSError, ValueError):  # caught while being written or removed
                shares[path.name] = float(path.read_text())


def _time_left(elapsed: float, done: float) -> str:
    if not done:
        return "starting"
    if done < 0.02 and elapsed < 30:
        return "estimating the time left"
    minutes, seconds = divmod(round(elapsed * (1 - done) / done), 60)
    hours, minutes = divmod(minutes, 60)
    return f"about {hours}:{minutes:02}:{seconds:02} left"
