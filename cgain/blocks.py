"""Working on a long table a block at a time, which bounds the memory of the intermediates."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def blocks(count: int, size: int) -> list[slice]:
    """Runs of `size` places, or of one if that is less, which together cover `count`."""
    size = max(size, 1)
    return [slice(start, start + size) for start in range(0, count, size)]


def map_blocks(
    apply: Callable[[NDArray[Any]], NDArray[Any]], rows: NDArray[Any], size: int
) -> NDArray[Any]:
    """`apply` on `size` rows at a time, with its results end to end. No rows are one block."""
    return np.concatenate([apply(rows[block]) for block in blocks(len(rows) or 1, size)])
