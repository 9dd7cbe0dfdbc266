"""One progress display for a sweep."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from cgain.experiment.pace import Pace
from cgain.experiment.reporter import INTERVAL, read_shares

LEAST_LINE_SECONDS = 15


@contextmanager
def displayed(
    out: Path, efforts: dict[str, float], on_finish: Callable[[], None]
) -> Iterator[None]:
    """A bar on a terminal; elsewhere, a line as soon as the time left is known, whenever a job
    ends, and now and then between. `efforts` is by key."""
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
    shares: dict[str, float] = {}  # of the jobs that have begun
    stop = threading.Event()

    def poll() -> None:
        pace, ended, line_due = Pace(efforts), 0, 0.0
        while not stop.wait(INTERVAL):
            read_shares(out, efforts, shares)
            pace.note(shares, now := time.monotonic())
            seconds = pace.seconds_left(now)
            left = _time_left(seconds) if shares else "starting"
            done = sum(efforts[key] * shares[key] for key in shares) / sum(efforts.values())
            ended, before = sum(share == 1 for share in shares.values()), ended
            count = f"{ended}/{len(efforts)} jobs"
            bar.update(task, completed=done, description=count, left=left, refresh=True)
            if ended > before:
                on_finish()
            is_due = ended > before or (seconds is not None and now >= line_due)
            if bar.disable and is_due and ended < len(efforts):
                console.print(f"{count}, {left}", highlight=False)
                line_due = 0 if seconds is None else now + max(seconds / 4, LEAST_LINE_SECONDS)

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


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return "estimating the time left"
    return f"about {timedelta(seconds=max(round(seconds), 1))} left"
