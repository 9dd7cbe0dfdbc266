"""A second process, which takes some of one fit's steps.

Threads would not do: importing torch holds the interpreter's lock, and Ctrl-C cannot end a thread.
Nor would a pool, which takes longer to start, and copies each table twice more on its way.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from importlib import import_module
from traceback import format_exc
from typing import Any

from joblib import cpu_count  # it heeds CPU affinity and a container's quota

from cgain.errors import TrainingError
from cgain.experiment.processes import follow
from cgain.training.context import Runner, Step, in_turn


@contextmanager
def second_process(module: str | None) -> Iterator[Runner]:
    """Yield a runner whose process is already importing `module`. With None, or with one core,
    the steps are taken in turn."""
    if module is None or cpu_count() < 2:
        yield in_turn
        return
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(os.getpid()), module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C is for this process, which then ends the other
    )
    sender = ThreadPoolExecutor(1)

    def from_both_ends(steps: Sequence[Step]) -> Iterator[tuple[int, Any]]:
        """It starts at the first step, and this process at the last."""
        sent = [sender.submit(_ask, process, step) for step in steps]
        for place, future in reversed(list(enumerate(sent))):
            if sent[0].done():
                sent[0].result()  # an error must not wait for all the other steps
            if place and future.cancel():
                yield place, steps[place]()
                continue
            while not wait([future], 0.2).done:  # on Windows, Ctrl-C cannot break into a wait
                pass
            yield place, future.result()

    try:
        yield from_both_ends
    finally:
        process.kill()
        sender.shutdown(cancel_futures=True)
        with suppress(OSError):  # half of a step may be left unsent
            process.communicate()


def _ask(process: "subprocess.Popen[bytes]", step: Step) -> Any:
    assert process.stdin and process.stdout
    try:
        pickle.dump(step, process.stdin, pickle.HIGHEST_PROTOCOL)
        process.stdin.flush()
        result, error = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise TrainingError("A worker was killed, perhaps for lack of memory.") from None
    if error:
        raise error
    return result


def _serve(parent: str, module: str) -> None:
    follow(int(parent))
    steps, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    gc.disable()  # an import leaves next to no garbage
    import_module(module)
    gc.freeze()
    gc.enable()
    with suppress(OSError, EOFError, pickle.UnpicklingError):  # the parent has gone
        while True:
            pickle.dump(_answer(pickle.load(steps)), answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()


def _answer(step: Step) -> tuple[Any, Exception | None]:
    try:
        return step(), None
    except Exception as error:
        error.add_note(f"In the second process:\n{format_exc()}")
        return None, error


if __name__ == "__main__":
    _serve(*sys.argv[1:])
