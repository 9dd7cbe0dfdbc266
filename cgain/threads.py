"""Spreading NumPy's work over a few threads."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

MOST_THREADS = 4  # more would only wait for the interpreter's lock
_NAME = "cgain-piece"

Piece = TypeVar("Piece")
Result = TypeVar("Result")


def in_threads(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> list[Result]:
    """`work` on each piece, with the results in their order. A piece starts no more threads."""
    pieces = list(pieces)
    if len(pieces) < 2 or threading.current_thread().name.startswith(_NAME):
        return list(map(work, pieces))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS), _NAME) as pool:
        return list(pool.map(work, pieces))
