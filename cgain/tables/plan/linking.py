"""Joining rows into groups, by keys that they share or by pairs."""

import numpy as np

from cgain.schema import Indices


def merge(first: Indices | None, second: Indices | None) -> Indices | None:
    """Rows are together if either grouping has them so. Groups are numbered as they appear."""
    if first is None or second is None:
        return second if first is None else first
    groupings = (np.unique(key, return_index=True, return_inverse=True) for key in (first, second))
    earliest = np.concatenate([starts[group] for _, starts, group in groupings])
    rows = np.tile(np.arange(len(first)), 2)
    later = rows != earliest
    leaders = components(rows[later], earliest[later], len(first))
    return np.unique(leaders, return_inverse=True)[1]


def components(first: Indices, second: Indices, rows: int) -> Indices:
    """Equal for rows that a chain of these pairs joins."""
    leaders = np.arange(rows)
    while (leaders[first] != leaders[second]).any():
        least = np.minimum(leaders[first], leaders[second])
        np.minimum.at(leaders, first, least)
        np.minimum.at(leaders, second, least)
        leaders = leaders[leaders]
    return leaders
