"""A logistic regression in which each number has a curve of its own."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from cgain.data.encoding import Features
from cgain.schema import Indices, Values

KNOTS = (-1.3, -0.45, 0.45, 1.3)  # in normal scores
# The mean and the slope of |score - knot| over normal scores. Without them it is a bend alone.
_MEANS = [knot * (2 * NormalDist().cdf(knot) - 1) + 2 * NormalDist().pdf(knot) for knot in KNOTS]
_SLOPES = [1 - 2 * NormalDist().cdf(knot) for knot in KNOTS]


class Inputs(NamedTuple):
    """Rows as the splines read them. Each is (rows, features), with the numbers first."""

    scores: Features  # normal scores, with a guess in each gap
    gaps: Features  # from 0 to 1: how surely the cell was never recorded
    numbers: Features  # the numbers alone, not ranked, with NaN in their gaps

    def take(self, rows: Indices) -> Self:
        """These rows alone."""
        return type(self)(*(each[rows] for each in self))


@dataclass(frozen=True, eq=False)
class Splines:
    """A weight for each of the `terms`."""

    centre: Features  # (numbers,)
    scale: Features
    weights: Values  # (terms,)
    intercept: Values  # a single number

    def terms(self, inputs: Inputs) -> list[Features]:
        """Each feature's score and gap; then each number's own size, and its bend at each knot.

        Ranks tame wild values, but lose small differences between columns, which sizes keep.
        """
        known, ranked = ~np.isnan(inputs.numbers), inputs.scores[:, : len(self.centre)]
        sizes = np.where(known, (inputs.numbers - self.centre) / self.scale, ranked)
        bends = [
            (np.abs(ranked - knot) - mean - slope * ranked) * known
            for knot, mean, slope in zip(KNOTS, _MEANS, _SLOPES, strict=True)
        ]
        return [inputs.scores, inputs.gaps, sizes, *bends]

    def logit(self, inputs: Inputs) -> Values:
        """(rows,)."""
        return np.hstack(self.terms(inputs), dtype=np.float64) @ self.weights + self.intercept
