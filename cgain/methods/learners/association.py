"""How plainly each feature, taken alone, bears on the outcome."""

import numpy as np

from cgain.data.encoding import Features
from cgain.schema import Flags, Indices, Values

MOST_ROWS = 50_000
DOUBT = 6.0  # the chi-squared statistic at which the evidence counts as a half


def evidence(scores: Features, outcome: Flags) -> Values:
    """(2, features), from 0 to 1: for each feature's values, then for its gaps."""
    stride = -(-len(scores) // MOST_ROWS)
    scores, outcome = scores[::stride], outcome[::stride]
    seen = ~np.isnan(scores)
    x = np.nan_to_num(scores)
    trend, bend = _chi_squared(x, seen, outcome), _chi_squared(np.abs(x), seen, outcome)
    values = np.maximum(trend, bend - 1)
    statistic = np.stack([values, _chi_squared(seen, np.ones_like(seen), outcome)])
    return statistic / (statistic + DOUBT)


def strongest(scores: Features, outcome: Flags, costs: Indices, budget: int) -> Indices:
    """The features with most evidence that the budget pays for. Only a wide table loses any."""
    if costs.sum() <= budget:
        return np.arange(len(costs))
    order = np.argsort(-evidence(scores, outcome).max(0), kind="stable")
    return np.sort(order[costs[order].cumsum() <= budget])


def _chi_squared(x: np.ndarray, seen: Flags, outcome: Flags) -> Values:
    """The score test of each column's slope, over the rows where it is seen."""
    count = np.maximum(seen.sum(0), 1)
    centred = (x - x.sum(0) / count) * seen
    share = (seen & outcome[:, None]).sum(0) / count
    variance = (centred * centred).sum(0) * share * (1 - share)
    return centred[outcome].sum(0) ** 2 / (variance + 1e-6)
