"""Each column as a rising function of latent normal scores. A common value is an interval."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from cgain.data.by_column import map_columns
from cgain.data.encoding import robust_range
from cgain.methods.plus.generator.normal import FAR, Floats, cdf, quantile
from cgain.schema import Column, Indices, Schema, Values
from cgain.sealed import Arrays

KNOT_SCORES = np.linspace(-3.5, 3.5, 36)
COMMON_SHARE = 0.02  # of a value that is drawn as itself
NARROW = 0.3  # an interval of scores under this width is taken as its middle
MOST_LATENTS = 8  # for a categorical column
OTHER = -1.0  # a category that is left to the column's next latent


@dataclass(frozen=True, eq=False)
class Latent:
    """A piecewise-linear map from a score to a column's value.

    A categorical column has a chain of them: is it the commonest level; if not, is it the next?
    The last one holds all the levels that remain.
    """

    column: int
    scores: Values
    knots: Values


@dataclass(frozen=True, eq=False)
class Margins:
    """The latents of all columns, in the columns' order."""

    schema: Schema
    latents: tuple[Latent, ...]

    @classmethod
    def fit(cls, schema: Schema, values: Values, fewest: int) -> Self:
        """But for the ends of its range, a number's knot is the mean of `fewest` rows or more."""
        maps = map_columns(partial(_maps, fewest=fewest), schema, values)
        latents = (Latent(index, *each) for index, own in enumerate(maps) for each in own)
        return cls(schema, tuple(latents))

    @property
    def columns(self) -> Indices:
        """Each latent's."""
        return np.array([latent.column for latent in self.latents], int)

    def bounds(self, values: Values) -> tuple[Floats, Floats]:
        """(latents, rows): where each score lies. A gap's runs from -FAR to FAR."""
        low, high = np.empty((2, len(self.latents), len(values)), np.float32)
        left = values.T.copy()
        for index, latent in enumerate(self.latents):
            cells, knots, scores = left[latent.column], latent.knots, latent.scores
            if self.schema[latent.column].kind != "numeric":
                own = np.isin(cells, knots)
                otherwise = OTHER if knots[0] == OTHER else np.nan
                cells = np.where(own | np.isnan(cells), cells, otherwise)
                left[latent.column, own] = np.nan
            cells = cells.clip(knots[0], knots[-1])
            margin = 1e-9 * (knots[-1] - knots[0]) + np.spacing(np.abs(cells))
            low[index] = np.interp(cells - margin, knots, scores, left=-FAR)
            high[index] = np.interp(cells + margin, knots, scores, right=FAR)
        narrow, middle = high - low < NARROW, (low + high) / 2
        gaps = np.isnan(values.T[self.columns]) | np.isnan(middle)
        low, high = np.where(narrow, middle, low), np.where(narrow, middle, high)
        low[gaps], high[gaps] = -FAR, FAR
        return low, high

    def fill(self, values: Values, scores: Floats) -> Values:
        """`values`, with each gap as `scores`, (latents, rows), has it."""
        filled = values.T.copy()
        for latent, own in zip(self.latents, scores, strict=True):
            cells, column = filled[latent.column], self.schema[latent.column]
            if len(gaps := np.isnan(cells).nonzero()[0]):
                cells[gaps] = _recorded(np.interp(own[gaps], latent.scores, latent.knots), column)
        return filled.T

    def arrays(self) -> Arrays:
        """All that `restore` needs."""
        return {
            "column": np.concatenate([np.full(len(a.knots), a.column) for a in self.latents]),
            "starts": np.cumsum([len(latent.knots) for latent in self.latents[:-1]], dtype=int),
            "scores": np.concatenate([latent.scores for latent in self.latents]),
            "knots": np.concatenate([latent.knots for latent in self.latents]),
        }

    @classmethod
    def restore(cls, schema: Schema, arrays: Arrays) -> Self:
        """The margins that gave `arrays`."""
        parts = (np.split(arrays[name], arrays["starts"]) for name in ("column", "scores", "knots"))
        latents = (Latent(int(column[0]), *rest) for column, *rest in zip(*parts, strict=True))
        return cls(schema, tuple(latents))


def _maps(column: Column, cells: Values, fewest: int) -> list[tuple[Values, Values]]:
    """The scores and knots of each of the column's latents."""
    cells = np.sort(cells[~np.isnan(cells)])  # quantiles are found sooner in order
    if not len(cells):
        return [(np.zeros(1), np.zeros(1))]
    if column.kind != "numeric":
        return _chain(cells, fewest)
    return [_steps(cells) if column.grades else _curve(cells, fewest)]


def _recorded(drawn: Values, column: Column) -> Values:
    if column.kind != "numeric":
        return np.where(drawn == OTHER, np.nan, drawn)
    return drawn if column.decimals is None else drawn.round(column.decimals) + 0.0  # not -0


def _edges(counts: np.ndarray) -> Values:
    """The scores that cut the normal distribution into shares of these sizes."""
    return np.concatenate([[-FAR], quantile(counts.cumsum()[:-1] / counts.sum()), [FAR]])


def _steps(cells: Values) -> tuple[Values, Values]:
    distinct, counts = np.unique(cells, return_counts=True)
    return _edges(counts).repeat(2)[1:-1], distinct.repeat(2)


def _chain(codes: Values, fewest: int) -> list[tuple[Values, Values]]:
    distinct, counts = np.unique(codes, return_counts=True)
    maps = []
    for level in np.argsort(-counts, kind="stable")[:-2][: MOST_LATENTS - 1]:
        if counts[level] >= 2 * fewest:
            own = codes == distinct[level]
            maps.append(_steps(np.where(own, codes, OTHER)))
            codes = codes[~own]
    return [*maps, _steps(codes)]


def _curve(cells: Values, fewest: int) -> tuple[Values, Values]:
    """A flat stretch for each common value, and a knot for each run of the others."""
    distinct, counts = np.unique(cells.clip(*robust_range(cells)), return_counts=True)
    rows, edges = len(cells), _edges(counts)
    common = counts >= max(fewest, COMMON_SHARE * rows)
    ranks = counts.cumsum() - counts / 2
    cuts = fewest * np.round(cdf(KNOT_SCORES) * rows / fewest)
    cuts = np.minimum(cuts[cuts > 0], rows - fewest)
    begins = np.diff(np.searchsorted(cuts, ranks), prepend=-1) > 0
    starts = np.flatnonzero(begins | common | np.roll(common, 1))
    sizes = np.add.reduceat(counts, starts)
    kept = sizes >= fewest
    if not kept.any():
        return np.zeros(1), np.array([cells.mean().clip(distinct[0], distinct[-1])])
    ends = np.append(starts[1:], len(counts))
    means = np.add.reduceat(counts * distinct, starts) / sizes
    knots = means.clip(distinct[starts], distinct[ends - 1])
    middle = np.add.reduceat(counts * quantile(ranks / rows), starts) / sizes
    scores = np.where(common[starts], [edges[starts], edges[ends]], middle)
    scores, knots = scores.T[kept].ravel(), knots[kept].repeat(2)
    first, last = quantile(ranks[[0, -1]] / rows)
    if first < scores[0]:
        scores, knots = np.r_[first, scores], np.r_[distinct[0], knots]
    if last > scores[-1]:
        scores, knots = np.r_[scores, last], np.r_[knots, distinct[-1]]
    return scores, knots
