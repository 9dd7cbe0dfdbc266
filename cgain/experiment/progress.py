"""One progress display for a sweep. Workers report through files, which every launcher shares."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

INTERVAL = 0.5


class Reporter:
    def __init__(self, folder: Path, key: str) -> None:
        self.path = folder / key
        self.last = 0.0

    def report(self, share: float) -> None:
        if time.monotonic() - self.last > INTERVAL:
            self.last = time.monotonic()
            self._write(min(share, 0.99))

    def finish(self) -> None:
        self._write(1)

    def _write(self, share: float) -> None:
        with suppress(OSError):  # progress is never worth a run
            self.path.write_text(f"{share:.4f}")


@contextmanager
def displayed(
    folder: Path, efforts: dict[str, float], on_finish: Callable[[], None]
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
        transient=True,
        disable=not console.is_terminal,
    )
    task = bar.add_task(f"0/{len(efforts)} jobs", total=1, left="")
    shares = dict.fromkeys(efforts, 0.0)
    stop = threading.Event()
    started = time.monotonic()

    def poll() -> None:
        ended = 0
        while not stop.wait(INTERVAL):
            for path in folder.iterdir():
                with suppress(ValueError):  # caught while being written
                    shares[path.name] = float(path.read_text())
            done = sum(efforts[key] * shares[key] for key in efforts) / sum(efforts.values())
            left = _time_left(time.monotonic() - started, done)
            ended, before = sum(share == 1 for share in shares.values()), ended
            count = f"{ended}/{len(efforts)} jobs"
            bar.update(task, completed=done, description=count, left=left)
            if ended > before:
                on_finish()
                if bar.disable and ended < len(efforts):
                    console.print(f"{count}, {left}", highlight=False)

    thread = threading.Thread(target=poll, daemon=True)
    if not bar.disable:
        bar.start()
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        if not bar.disable:
            bar.stop()


def _time_left(elapsed: float, done: float) -> str:
    if done < 0.02:
        return "estimating the time left"
    minutes, seconds = divmod(round(elapsed * (1 - done) / done), 60)
    return f"about {minutes}:{seconds:02} left"
