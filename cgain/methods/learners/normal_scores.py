"""Features into normal scores, by their ranks in the training rows, and back."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cgain.data.by_column import map_columns
from cgain.data.encoding import Features
from cgain.schema import Values

KNOTS = 23
FURTHEST = 2.75  # the score of the outermost quantile among the knots
ROWS_PER_KNOT = 8  # so that the knots of a short column do not list its values
LEAST_SPREAD = 0.3  # of an indicator: a rare one must not be blown up


@dataclass(frozen=True, eq=False)
class NormalScores:
    """A rising piecewise-linear map for each feature. Indicators are only centred and scaled."""

    knots: Values  # (features, KNOTS), with the last repeated where there are fewer
    scores: Values  # at the knots

    @classmethod
    def fit(cls, features: Features, numeric: int) -> Self:
        """From the training rows, whose first `numeric` features are numbers."""
        knots, scores = np.empty((2, features.shape[1], KNOTS))

        def fill(index: int, cells: Features) -> None:
            observed = np.sort(cells[~np.isnan(cells)]).astype(float)
            own = _ranked(observed) if index < numeric else _scaled(observed)
            knots[index], scores[index] = (a.take(range(KNOTS), mode="clip") for a in own)

        map_columns(fill, range(len(knots)), features)
        return cls(knots, scores)

    def forward(self, features: Features) -> Features:
        """Each cell's score. A gap stays one."""
        return _interpolate(features, self.knots, self.scores)

    def inverse(self, scores: Values) -> Values:
        """The features that have these scores."""
        return _interpolate(scores, self.scores, self.knots)


def _ranked(ordered: Values) -> tuple[Values, Values]:
    from scipy.special import ndtr, ndtri  # late: applying a model needs no SciPy

    count = min(len(ordered) // ROWS_PER_KNOT, KNOTS - 2)
    furthest = min(FURTHEST, -ndtri(1 / len(ordered)))
    inner = np.quantile(ordered, ndtr(np.linspace(-furthest, furthest, count)))
    knots = np.unique(np.array([0, *inner, 1], np.float32)).astype(float)
    ranks = np.searchsorted(ordered, knots, "left") + np.searchsorted(ordered, knots, "right")
    scores = ndtri(ranks.clip(1, 2 * len(ordered) - 1) / (2 * len(ordered)))
    own = np.interp(ordered, knots, scores)
    return knots, (scores - own.mean()) / max(own.std(), 2 * LEAST_SPREAD)


def _scaled(flags: Values) -> tuple[Values, Values]:
    knots = np.array([0.0, 1.0])
    return knots, (knots - flags.mean()) / max(flags.std(), LEAST_SPREAD)


def _interpolate(cells: NDArray[Any], sources: Values, targets: Values) -> NDArray[Any]:
    mapped = np.empty_like(cells)
    for index, (source, target) in enumerate(zip(sources, targets, strict=True)):
        mapped[:, index] = np.interp(cells[:, index], source, target)
    return mapped
