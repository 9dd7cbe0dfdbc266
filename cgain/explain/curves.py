"""How the mean risk runs with one feature: its partial dependence."""

from dataclasses import dataclass

import numpy as np

from cgain.explain.trials import encoders
from cgain.saved.model import SavedModel
from cgain.schema import MIN_CELL, Values

MOST_ROWS, POINTS, MOST_LEVELS = 200, 8, 10


@dataclass(frozen=True, eq=False)
class Curve:
    """The mean risk if every patient had each value of `grid`, or a gap."""

    column: int
    grid: Values
    risks: Values
    gap: float


def curve(saved: SavedModel, values: Values, column: int) -> Curve:
    """Over an even sample of the rows."""
    rows, grid = values[:: -(-len(values) // MOST_ROWS)].copy(), _grid(saved, column)
    means = []
    for value in (*grid, np.nan):
        rows[:, column] = value
        means.append(saved.risk(rows).mean())
    return Curve(column, grid, np.array(means[:-1]), means[-1])


def _grid(saved: SavedModel, column: int) -> Values:
    """From the model's summary of its training rows, so that it shows no patient's value."""
    own, profile = saved.schema[column], saved.profile.columns[column]
    if own.kind != "numeric":
        shares = np.array(profile.shares or np.ones(len(own.levels)))
        return np.sort(np.argsort(-shares, kind="stable")[:MOST_LEVELS]).astype(float)
    if own.grades:
        counts = np.multiply(
            profile.shares or 0, (saved.profile.rows or 0) * (1 - (profile.gaps or 0))
        )
        common = np.array(own.grades, float)[np.flatnonzero(counts.round() >= MIN_CELL)]
        return common if len(common) else np.array(own.grades, float)
    encoder = next(each for each in encoders(saved) if column in each.column)
    feature = encoder.column.tolist().index(column)
    low, high = encoder.low[feature], encoder.high[feature]
    if (spread := profile.spread) and max(low, spread.low) < min(high, spread.high):
        low, high = max(low, spread.low), min(high, spread.high)
    corners = np.unique(np.clip([low, *(profile.quartiles or ()), high], low, high))
    return np.unique(np.linspace(corners[:-1], corners[1:], POINTS))
