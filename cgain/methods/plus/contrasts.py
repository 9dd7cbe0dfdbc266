"""Small differences between measurements that move together, as features of their own."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cgain.data.encoding import Encoder, Features, robust_range
from cgain.schema import Flags, Indices, Values

PARTNERS = 3
LEFT = 1 / 3  # a partner makes a contrast if it leaves at most this share of the variance
ROUNDING = 1e-8  # a smaller share is an exact relation
FEWEST_ROWS, MOST_ROWS = 50, 2000
MOST_COLUMNS, MOST_CONTRASTS = 120, 24


class Relation(NamedTuple):
    """One contrast, and the share of its first column's variance that is `left` in it."""

    left: float
    columns: Indices
    weights: Values
    offset: float
    logged: bool


@dataclass(frozen=True, eq=False)
class Contrasts:
    """Each is a number less what a few others predict of it, or the same of their logarithms.

    Ranks, trees and penalties all lose such a difference: a change in weight, or an anion gap.
    They are found without the outcome.
    """

    columns: Indices  # (contrasts, 1 + PARTNERS)
    weights: Values  # scaled so that a contrast runs from 0 to 1
    offset: Values  # (contrasts,)
    logged: Flags

    @classmethod
    def fit(cls, values: Values, encoder: Encoder, rng: np.random.Generator) -> Self:
        """The closest relations among the numbers."""
        numbers = encoder.column[: encoder.numeric]
        x = values[rng.permutation(len(values))[:MOST_ROWS]][:, numbers]
        chosen = np.argsort(np.isnan(x).sum(0), kind="stable")[:MOST_COLUMNS]
        x, numbers = x.clip(encoder.low, encoder.high)[:, chosen], numbers[chosen]
        positive = ~(x <= 0).any(0)
        found = _relations(x, numbers, False) + _relations(x[:, positive], numbers[positive], True)
        return cls.of(sorted(found, key=lambda relation: relation.left)[:MOST_CONTRASTS])

    @classmethod
    def of(cls, found: list[Relation]) -> Self:
        """One that has fewer partners is padded with its own columns, at no weight."""
        columns = np.zeros((len(found), 1 + PARTNERS), np.int64)
        weights = np.zeros(columns.shape)
        for index, relation in enumerate(found):
            columns[index] = np.resize(relation.columns, 1 + PARTNERS)
            weights[index, : len(relation.weights)] = relation.weights
        offset = np.array([relation.offset for relation in found])
        return cls(columns, weights, offset, np.array([each.logged for each in found], bool))

    def encode(self, values: Values) -> Features:
        """(rows, contrasts), with a gap where any of a contrast's numbers has one."""
        cells = values[:, self.columns]
        ratios = cells[:, self.logged]
        cells[:, self.logged] = np.log(np.where(ratios > 0, ratios, np.nan))
        return ((cells * self.weights).sum(2) + self.offset).clip(0, 1).astype(np.float32)


def _relations(x: Values, columns: Indices, logged: bool) -> list[Relation]:
    """Each column takes one partner after another, by forward selection."""
    x, known = np.log(x) if logged else x, ~np.isnan(x)
    found: dict[frozenset[int], Relation] = {}
    count = np.maximum(known.sum(0), 1)
    mean = np.nansum(x, 0) / count
    x = np.where(known, x - mean, 0)
    scale = np.sqrt((x * x).sum(0) / count)
    scale[scale == 0] = 1
    x /= scale
    sets = [[index] for index in range(len(columns))]
    residuals, complete, left = x.copy(), known.copy(), np.ones(len(columns))
    for _ in range(min(PARTNERS, len(columns) - 1)):
        fit = _squared_correlations(residuals, complete, x, known)
        for index, own in enumerate(sets):
            fit[index, own] = 0
            # A partner of little use leads to no contrast, and most columns have no other.
            if fit[index].max() < (1 - LEFT) / PARTNERS:
                continue
            own.append(int(fit[index].argmax()))
            complete[:, index] = rows = known[:, own].all(1)
            cells = x[:, own][rows]
            centred = cells - cells.mean(0)
            weights = np.append(1, -np.linalg.lstsq(centred[:, 1:], centred[:, 0])[0])
            residuals[:, index], residuals[rows, index] = 0, centred @ weights
            before, left[index] = left[index], residuals[rows, index].var()
            contrast = cells @ weights
            spread = np.ptp(np.quantile(contrast, [0.25, 0.75]))
            if left[index] < LEFT * before and spread**2 > ROUNDING:
                low, high = robust_range(contrast)
                weights /= scale[own] * (high - low)
                offset = -weights @ mean[own] - low / (high - low)
                relation = Relation(left[index], columns[own], weights, offset, logged)
                found.setdefault(frozenset(own), relation)
    return list(found.values())


def _squared_correlations(a: Values, in_a: Flags, b: Values, in_b: Flags) -> Values:
    """Of each pair of columns, over the rows that both have. Their gaps hold zeros."""
    has_a, has_b = in_a.astype(float), in_b.astype(float)
    count = np.maximum(has_a.T @ has_b, 1)
    sum_a, sum_b = a.T @ has_b, has_a.T @ b
    spreads = ((a * a).T @ has_b - sum_a**2 / count) * (has_a.T @ (b * b) - sum_b**2 / count)
    fit = (a.T @ b - sum_a * sum_b / count) ** 2 / np.maximum(spreads, 1e-9)
    return np.where(count >= FEWEST_ROWS, fit, 0)
