"""How plainly each feature, taken alone, bears on the outcome."""

from functools import partial

import numpy as np

from cgain.data.encoding import Features
from cgain.methods.likelihood import weighted
from cgain.schema import Flags, Indices, Values

MOST_ROWS = 50_000
DOUBT = 6.0  # the chi-squared statistic at which the evidence counts as a half


def thinned(rows: Indices) -> Indices:
    """Every so many of a long table's rows, which are enough to judge its features by."""
    return rows[:: -(-len(rows) // MOST_ROWS)]


def evidence(scores: Features, outcome: Flags, weight: Values | None = None) -> Values:
    """(2, features), from 0 to 1: for each feature's values, then for its gaps."""
    test = partial(_chi_squared, outcome=outcome, weight=weight)
    seen = ~np.isnan(scores)
    x = np.nan_to_num(scores)
    values = np.maximum(test(x, seen), test(np.abs(x), seen) - 1)  # a trend, or a bend
    statistic = np.stack([values, test(seen, np.ones_like(seen))])
    return statistic / (statistic + DOUBT)


def strongest(
    scores: Features, outcome: Flags, costs: Indices, budget: int, weight: Values | None
) -> Indices:
    """The features with most evidence that the budget pays for. Only a wide table loses any."""
    if costs.sum() <= budget:
        return np.arange(len(costs))
    order = np.argsort(-evidence(scores, outcome, weight).max(0), kind="stable")
    return np.sort(order[costs[order].cumsum() <= budget])


def _chi_squared(x: np.ndarray, seen: Flags, outcome: Flags, weight: Values | None) -> Values:
    """The score test of each column's slope, over the rows where it is seen."""
    counted = weighted(seen, weight)
    count = np.maximum(counted.sum(0), 1e-9)
    centred = (x - weighted(x, weight).sum(0) / count) * seen
    share, pulls = counted[outcome].sum(0) / count, weighted(centred, weight)
    variance = (pulls * centred).sum(0) * share * (1 - share)
    return pulls[outcome].sum(0) ** 2 / (variance + 1e-6)
