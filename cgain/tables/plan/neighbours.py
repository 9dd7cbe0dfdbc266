"""Rows that lie far closer together than strangers do, and share their outcome: one patient's."""

from collections.abc import Sequence

import numpy as np

from cgain.schema import Flags, Indices, Values
from cgain.tables.cells import Cells
from cgain.tables.plan.copies import FEW_ROWS
from cgain.tables.plan.shapes import MANY, is_mostly_words

_STRANGER = 2 * FEW_ROWS  # the neighbour of this rank is taken for another patient
_CLOSENESS = (0.15, 0.3, 0.45, 0.6, 0.75)  # as shares of the distance to that stranger
_FEWEST_COLUMNS, _MOST_COLUMNS = 2, 60
_ROWS_TRIED, _MOST_ROWS, _BLOCK_CELLS = 500, 100_000, 4_000_000


def find_near_twins(features: Sequence[Cells], outcome: Flags) -> Indices | None:
    """Equal for rows whose measurements nearly agree, if such rows' outcomes nearly always do.

    A true predictor does not pass for this: it makes the strangers nearby agree as well.
    """
    if not 4 * _STRANGER <= len(outcome) <= _MOST_ROWS or (points := _points(features)) is None:
        return None
    tried = np.random.default_rng(0).permutation(len(points))[:_ROWS_TRIED]
    near, closeness, stranger = _neighbours(points, tried)
    differ = outcome[near] != outcome[tried, None]
    strangers_differ = np.mean(outcome[stranger] != outcome[tried, None])
    if strangers_differ < outcome.var():  # half of what chance gives
        return None
    reach = 0.0
    for limit in _CLOSENESS:
        added = (reach <= closeness) & (closeness < limit)
        if differ[added].sum() > strangers_differ * added.sum() / 4 + 2:
            break
        reach = limit
    twins = (closeness > 0) & (closeness < reach)  # exact copies are judged elsewhere
    rows = twins.any(axis=1)
    if rows.sum() * strangers_differ < 15 or differ[twins].mean() > strangers_differ / 4:
        return None
    near, closeness, _ = _neighbours(points, np.arange(len(points)))
    return _components(np.nonzero(closeness < reach)[0], near[closeness < reach], len(points))


def _points(features: Sequence[Cells]) -> Values | None:
    """The measurements, standardised, with 0 in their gaps."""
    columns = []
    for cells in features:
        if np.count_nonzero(cells.counts) > MANY / 2 and not is_mostly_words(cells):
            numbers = np.where(cells.gap, np.nan, cells.readings.likeliest(cells.decimal))
            numbers = np.where(np.isfinite(numbers), numbers, np.nan)[cells.by_row]
            low, middle, high = np.nanquantile(numbers, [0.01, 0.5, 0.99])
            if high > low:
                scaled = (numbers.clip(low, high) - middle) / (high - low)
                columns.append(np.nan_to_num(scaled / np.nanstd(scaled)))
        if len(columns) == _MOST_COLUMNS:
            break
    return np.column_stack(columns) if len(columns) >= _FEWEST_COLUMNS else None


def _neighbours(points: Values, rows: Indices) -> tuple[Indices, Values, Indices]:
    """Each row's nearest others, their distances as shares of a stranger's, and some strangers."""
    squares, found, distances = (points * points).sum(axis=1), [], []
    for block in np.array_split(rows, -(-len(rows) * len(points) // _BLOCK_CELLS)):
        apart = squares - 2 * points[block] @ points.T
        apart[np.arange(len(block)), block] = np.inf
        nearest = np.argpartition(apart, _STRANGER, axis=1)[:, :_STRANGER]
        exact = np.linalg.norm(points[nearest] - points[block, None], axis=2)
        found.append(np.take_along_axis(nearest, exact.argsort(axis=1), axis=1))
        distances.append(np.sort(exact, axis=1))
    near, distance = np.vstack(found), np.vstack(distances)
    with np.errstate(invalid="ignore"):  # a crowd of equal rows has no stranger, and so no twins
        closeness = distance[:, :FEW_ROWS] / distance[:, -1:]
    return near[:, :FEW_ROWS], closeness, near[:, -FEW_ROWS // 2 :]


def _components(first: Indices, second: Indices, rows: int) -> Indices:
    """Equal for rows that a chain of these pairs joins."""
    leaders = np.arange(rows)
    while (leaders[first] != leaders[second]).any():
        least = np.minimum(leaders[first], leaders[second])
        np.minimum.at(leaders, first, least)
        np.minimum.at(leaders, second, least)
        leaders = leaders[leaders]
    return leaders
