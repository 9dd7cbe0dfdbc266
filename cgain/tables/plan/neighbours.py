"""Rows that lie far closer together than strangers do, and share their outcome: one patient's."""

from collections.abc import Sequence

import numpy as np

from cgain.schema import Flags, Indices, Values
from cgain.tables.cells import Cells
from cgain.tables.plan.copies import FEW_ROWS
from cgain.tables.plan.linking import components
from cgain.tables.plan.shapes import MANY, is_mostly_words
from cgain.threads import in_threads

_STRANGER = 2 * FEW_ROWS  # the neighbour of this rank is taken for another patient
_CLOSENESS = (0.15, 0.3, 0.45, 0.6, 0.75)  # as shares of the distance to that stranger
_FEWEST_COLUMNS, _MOST_COLUMNS = 2, 60
_ROWS_TRIED, _MOST_ROWS, _BLOCK_CELLS = 500, 100_000, 4_000_000
_BUNDLE = 32  # rows for which only the least distance is ranked at first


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
    return components(np.nonzero(closeness < reach)[0], near[closeness < reach], len(points))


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
    near, distance = _nearest(points, rows)
    with np.errstate(invalid="ignore"):  # a crowd of equal rows has no stranger, and so no twins
        closeness = distance[:, :FEW_ROWS] / distance[:, -1:]
    return near[:, :FEW_ROWS], closeness, near[:, -FEW_ROWS // 2 :]


def _nearest(points: Values, rows: Indices) -> tuple[Indices, Values]:
    """Each row's `_STRANGER` nearest others, from the nearest on, and their distances.

    They lie in its nearest bundles, so most distances need no ranking.
    """
    size = min(_BUNDLE, len(points) // (4 * _STRANGER))
    bundles = -(-len(points) // size)
    # One product then gives each squared distance, less the row's own square. Padding is far away.
    others = np.zeros((points.shape[1] + 1, size * bundles), np.float32)
    others[-1] = 1e30
    others[:, : len(points)] = np.vstack([-2 * points.T, (points * points).sum(axis=1)])
    own = np.column_stack([points, np.ones(len(points))]).astype(np.float32)

    def search(block: Indices) -> tuple[Indices, Values]:
        apart = own[block] @ others
        apart[np.arange(len(block)), block] = np.inf
        least = apart.reshape(len(block), size, bundles).min(axis=1)
        best = np.argpartition(least, _STRANGER, axis=1)[:, :_STRANGER]
        members = (best[..., None] + bundles * np.arange(size)).reshape(len(block), -1)
        ranks = np.argpartition(np.take_along_axis(apart, members, 1), _STRANGER - 1, axis=1)
        nearest = np.take_along_axis(members, ranks[:, :_STRANGER], 1)
        exact = np.linalg.norm(points[nearest] - points[block, None], axis=2)
        return np.take_along_axis(nearest, exact.argsort(axis=1), 1), np.sort(exact, axis=1)

    blocks = np.array_split(rows, -(-len(rows) * len(points) // _BLOCK_CELLS))
    found, distances = zip(*in_threads(search, blocks), strict=True)
    return np.vstack(found), np.vstack(distances)
