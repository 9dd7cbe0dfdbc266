"""What next: how far each test's result is expected to move the risk.

The model is never told that anything was ordered, so only a result counts. All tests are judged on
the same draws, which keeps noise out of their order.
"""

from collections.abc import Sequence

import numpy as np

from cgain.explain.orders import Order, covered
from cgain.explain.trials import blocks_of, real_gaps, risk_given
from cgain.saved.draws import generator_of
from cgain.saved.model import SavedModel
from cgain.schema import Flags, Indices, Values
from cgain.threads import in_threads

DRAWS = 200
# A number is tried at the middle of each run of its ordered draws. Tails matter most.
RUNS = np.array([0, 0.02, 0.08, 0.2, 0.4, 0.6, 0.8, 0.92, 0.98])
SLOPE_SPREAD = 0.4  # of the prior on the slope in `_spreads`, around 1


def worths(saved: SavedModel, values: Values, gaps: Flags, orders: Sequence[Order]) -> Values:
    """(rows, orders): the standard deviation of the expected risk, given an order's result.

    The other gaps stay open. It is NaN where the order would close none of `gaps`.
    """
    generator, width = generator_of(saved), values.shape[1]
    found = np.full((len(values), len(orders)), np.nan)
    closes = np.array([covered([order], width) for order in orders]).reshape(-1, width)
    pending = np.flatnonzero((gaps & closes.any(0)).any(1))

    def answer(block: slice) -> None:
        rows = pending[block]
        cells, lacking, real = values[rows], gaps[rows], real_gaps(saved, values[rows])
        drawn = np.where(lacking, generator.sample(cells, DRAWS), cells)
        whole = risk_given(saved, drawn.reshape(-1, width), np.tile(real, (DRAWS, 1)))
        whole = whole.reshape(DRAWS, -1).T
        trials = [_results_to_try(saved, drawn, whole, lacking, order) for order in orders]
        row, draw, chance, later = (np.concatenate(each) for each in zip(*trials, strict=True))
        test = np.repeat(np.arange(len(orders)), [len(own[0]) for own in trials])
        risks = np.empty(len(row))
        for part in blocks_of(len(row), width):
            tried = np.where(closes[test[part]], drawn[draw[part], row[part]], cells[row[part]])
            risks[part] = risk_given(saved, tried, real[row[part]])
        _, first, pair = np.unique(row * len(orders) + test, return_index=True, return_inverse=True)
        spreads = _spreads(pair, chance, risks, later, whole.var(1)[row[first]])
        found[rows[row[first]], test[first]] = spreads

    in_threads(answer, blocks_of(len(pending), DRAWS * width))
    return found


def _results_to_try(
    saved: SavedModel, drawn: Values, whole: Values, gaps: Flags, order: Order
) -> tuple[Indices, Indices, Values, Values]:
    """All of a panel's draws, and few of a single column's.

    `whole`, (rows, draws), are the risks with every gap drawn. For each result, this gives its row,
    its draw, its probability, and the mean of `whole` over the draws that it stands for.
    """
    rows, first = np.flatnonzero(gaps[:, order.columns].any(1)), order.columns[0]
    column, results = saved.schema[first], drawn[:, rows, first].T
    ranked = results.argsort(kind="stable")
    if len(order.columns) > 1:
        begins = np.ones(results.size, bool)
    elif column.kind == "numeric" and not column.grades:
        begins = np.tile(np.isin(np.arange(DRAWS), (RUNS * DRAWS).round()), len(rows))
    else:
        begins = np.diff(np.sort(results), prepend=np.nan).ravel() != 0
    starts, run = np.flatnonzero(begins), begins.cumsum() - 1
    lengths, sums = np.bincount(run), np.bincount(run, whole[rows[:, None], ranked].ravel())
    middle = ranked.ravel()[starts + lengths // 2]
    return rows[starts // DRAWS], middle, lengths / DRAWS, sums / lengths


def _spreads(pair: Indices, chance: Values, risks: Values, later: Values, total: Values) -> Values:
    """For each row and order, the spread of `risks`, times the slope of `later` on them.

    With gaps open, a model may make too much or too little of one result. The slope corrects that,
    as far as the draws, whose risks have the variance `total`, can show it.
    """
    moves = risks - np.bincount(pair, chance * risks)[pair]
    variance, shared = (np.bincount(pair, chance * moves * each) for each in (moves, later))
    doubt = total / DRAWS / SLOPE_SPREAD**2 + 1e-20
    return np.sqrt(variance) * np.maximum((shared + doubt) / (variance + doubt), 0)
