"""How sure, and what next: the risks that a patient would get with the gaps' possible results."""

from collections.abc import Sequence
from math import ceil
from numbers import Real

import numpy as np

from cgain.errors import require
from cgain.explain.orders import Order
from cgain.explain.trials import blocks, real_gaps, risk_given
from cgain.saved.apply import Patients
from cgain.saved.draws import generator_of
from cgain.saved.model import SavedModel
from cgain.schema import Flags, Values

DRAWS, MOST_DRAWS = 200, 2000
FEWEST_OUTSIDE = 10  # draws beyond a range's ends
# A number is tried at the middle of each run of its ordered draws. Tails matter most.
RUNS = np.array([0, 0.02, 0.08, 0.2, 0.4, 0.6, 0.8, 0.92, 0.98])


def measurable(patients: Patients) -> Flags:
    """The gaps that a test could close. A value that the model did not learn would only recur."""
    matched = patients.matched
    return np.isnan(patients.values) & (matched.gaps | ~np.isnan(matched.values))


def check_level(level: float) -> None:
    require(isinstance(level, Real) and 0 < level < 1, "level", level, "between 0 and 1, like 0.9")


def ranges(saved: SavedModel, values: Values, gaps: Flags, level: float) -> Values:
    """(rows, 2): the central `level` of the risks with `gaps` measured, widened to the risk now."""
    check_level(level)
    generator, width = generator_of(saved), values.shape[1]
    draws = min(max(DRAWS, ceil(FEWEST_OUTSIDE / (1 - level))), MOST_DRAWS)
    now, pending = saved.risk(values), np.flatnonzero(gaps.any(1))
    found = np.column_stack([now, now])
    for block in blocks(len(pending), draws * width):
        rows = pending[block]
        drawn = np.where(gaps[rows], generator.sample(values[rows], draws), values[rows])
        risks = saved.risk(drawn.reshape(-1, width)).reshape(draws, -1)
        low, high = np.quantile(risks, [(1 - level) / 2, (1 + level) / 2], axis=0, method="hazen")
        found[rows] = np.column_stack([low.clip(max=now[rows]), high.clip(min=now[rows])])
    return found


def worths(saved: SavedModel, values: Values, gaps: Flags, orders: Sequence[Order]) -> Values:
    """(rows, orders): the standard deviation of the risk over an order's possible results.

    The other gaps stay open, and the model is not told that anything was ordered, so only the
    result counts. It is NaN where the order would close none of `gaps`.
    """
    generator, found = generator_of(saved), np.full((len(values), len(orders)), np.nan)
    closes = np.zeros((len(orders), values.shape[1]), bool)
    for own, order in zip(closes, orders, strict=True):
        own[list(order.columns)] = True
    pending = np.flatnonzero((gaps & closes.any(0)).any(1))
    for block in blocks(len(pending), DRAWS * values.shape[1]):
        rows = pending[block]
        cells, lacking = values[rows], gaps[rows]
        drawn, real = generator.sample(cells, DRAWS), real_gaps(saved, cells)
        trials = [_results_to_try(saved, drawn, lacking, own) for own in orders]
        row, draw, weight = (np.concatenate(each) for each in zip(*trials, strict=True))
        test = np.repeat(np.arange(len(orders)), [len(own[0]) for own in trials])
        risks = np.empty(len(row))
        for part in blocks(len(row), values.shape[1]):
            who = row[part]
            tried = np.where(closes[test[part]] & lacking[who], drawn[draw[part], who], cells[who])
            risks[part] = risk_given(saved, tried, real[who])
        pairs, pair = np.unique(rows[row] * len(orders) + test, return_inverse=True)
        mean = np.bincount(pair, weight * risks)
        found.flat[pairs] = np.sqrt(np.bincount(pair, weight * (risks - mean[pair]) ** 2))
    return found


def _results_to_try(
    saved: SavedModel, drawn: Values, gaps: Flags, order: Order
) -> tuple[np.ndarray, np.ndarray, Values]:
    """Rows, draws and their probabilities: all of a panel's draws, and few of a single column's."""
    rows = np.flatnonzero(gaps[:, order.columns].any(1))
    if len(order.columns) > 1 or not len(rows):
        count = len(rows) * DRAWS
        return rows.repeat(DRAWS), np.arange(count) % DRAWS, np.full(count, 1 / DRAWS)
    column, results = saved.schema[order.columns[0]], drawn[:, rows, order.columns[0]].T
    ranked = results.argsort(kind="stable")
    if column.kind == "numeric" and not column.grades:
        begins = np.tile(np.isin(np.arange(DRAWS), (RUNS * DRAWS).round()), len(rows))
    else:
        begins = np.diff(np.sort(results), prepend=np.nan) != 0
    starts = np.flatnonzero(begins)
    lengths = np.diff(starts, append=results.size)
    return rows[starts // DRAWS], ranked.flat[starts + lengths // 2], lengths / DRAWS
