"""The distinct rows of a matrix of flags, such as a table's patterns of gaps."""

import numpy as np

from cgain.schema import Flags, Indices


def patterns_of(flags: Flags) -> tuple[Indices, Indices]:
    """Each pattern's first row, and each row's pattern."""
    packed = np.ascontiguousarray(np.packbits(flags, axis=1))  # np.unique by rows is far slower
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
    return first, pattern
