"""How plainly each feature, taken alone, bears on the outcome."""

import numpy as np

from cgain.blocks import blocks
from cgain.data.encoding import Features
from cgain.methods.likelihood import weighted
from cgain.schema import Flags, Indices, Values

MOST_ROWS = 50_000
BLOCK_CELLS = 50_000  # so that a block stays in the cache
DOUBT = 6.0  # the chi-squared statistic at which the evidence counts as a half


def thinned(rows: Indices) -> Indices:
    """Every so many of a long table's rows, which are enough to judge its features by."""
    return rows[:: -(-len(rows) // MOST_ROWS)]


def evidence(scores: Features, outcome: Flags, weight: Values | None = None) -> Values:
    """(2, features), from 0 to 1: for each feature's values, then for its gaps."""
    counted = weighted(np.column_stack([np.ones(len(outcome)), outcome]), weight).T
    sums = np.zeros((4, 2, scores.shape[1]))  # each over all rows, then over the cases
    for block in blocks(len(scores), BLOCK_CELLS // max(scores.shape[1], 1)):
        cells = scores[block].astype(float)
        seen = ~np.isnan(cells)
        cells[~seen] = 0
        sums += [counted[:, block] @ x for x in (seen * 1.0, cells, np.abs(cells), cells * cells)]
    counts, trends, bends, (squares, _) = sums
    values = np.maximum(
        _chi_squared(counts, trends, squares), _chi_squared(counts, bends, squares) - 1
    )
    statistic = np.stack([values, _chi_squared(counted.sum(1), counts, counts[0])])
    return statistic / (statistic + DOUBT)


def strongest(
    scores: Features, outcome: Flags, costs: Indices, budget: int, weight: Values | None
) -> Indices:
    """The features with most evidence that the budget pays for. Only a wide table loses any."""
    if costs.sum() <= budget:
        return np.arange(len(costs))
    order = np.argsort(-evidence(scores, outcome, weight).max(0), kind="stable")
    return np.sort(order[costs[order].cumsum() <= budget])


def _chi_squared(counts: Values, sums: Values, squares: Values) -> Values:
    """The score test of each slope. `counts` and `sums` are of all rows, then of the cases."""
    count = np.maximum(counts[0], 1e-9)
    share, spread = counts[1] / count, (squares - sums[0] ** 2 / count).clip(min=0)
    return (sums[1] - share * sums[0]) ** 2 / (spread * share * (1 - share) + 1e-6)
