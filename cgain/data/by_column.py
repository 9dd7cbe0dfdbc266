"""Working on each column of a table whose rows lie one after another in memory."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, TypeVar

from numpy.typing import NDArray

from cgain.blocks import blocks
from cgain.threads import in_threads

BATCH_CELLS = 1_000_000
FEWEST_COLUMNS = 8  # which fill a line of the cache

About = TypeVar("About")
Result = TypeVar("Result")


def map_columns(
    work: Callable[[About, NDArray[Any]], Result], about: Iterable[About], table: NDArray[Any]
) -> list[Result]:
    """As `map(work, about, table.T)`, but on threads, and on copies that are quicker to read."""
    each = list(about)

    def of_batch(batch: slice) -> list[Result]:
        return list(map(work, each[batch], table[:, batch].copy().T.copy()))

    size = max(BATCH_CELLS // max(len(table), 1), FEWEST_COLUMNS)
    return list(chain(*in_threads(of_batch, blocks(len(each), size))))
