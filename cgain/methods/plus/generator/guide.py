"""The classifier that guides draws: a Bayesian logistic regression with bends and interactions.

It reads a completed row's values alone, never which of them were recorded.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cgain.methods.plus.generator.normal import Floats
from cgain.schema import Flags, Indices, Schema, Values

MOST_LINEAR, MOST_BENT, MOST_PAIRS = 96, 10, 28
# The prior scale of all the terms of a kind together, in logits.
LINEAR_SCALE, BEND_SCALE, PAIR_SCALE = 2.0, 1.2, 0.9
INTERCEPT_SCALE = 10.0
LEAST_SPREAD = 0.3  # of an indicator: a rare one must not be blown up
# Quantiles between which a number is clipped: whole, less its tails, then for each bend.
STRETCHES = np.array([[0, 1], [0.025, 0.975], [0, 0.2], [0.5, 1], [0.85, 1]])
WHOLE, TRIMMED, INDICATOR = 0, 1, -1


@dataclass(frozen=True, eq=False)
class Terms:
    """A basis function is a clipped number, or the indicator of a level, standardised."""

    column: Indices  # (functions,)
    low: Values
    high: Values  # for an indicator, both are its level
    centre: Values
    spread: Values
    singles: Indices  # the functions that are terms themselves
    pairs: Indices  # (2, pairs) the functions whose products are

    def basis(self, values: Values) -> Floats:
        """(functions, rows)."""
        cells = values.T[self.column]
        levels = (self.low == self.high).nonzero()[0]
        flags = np.where(np.isnan(cells[levels]), np.nan, cells[levels] == self.low[levels, None])
        cells.clip(self.low[:, None], self.high[:, None], out=cells)
        cells[levels] = flags
        cells -= self.centre[:, None]
        cells /= self.spread[:, None]
        return cells.astype(np.float32)

    def design(self, values: Values) -> Floats:
        """(terms, rows), the intercept first."""
        basis, ones = self.basis(values), np.ones((1, len(values)), np.float32)
        return np.vstack([ones, basis[self.singles], basis[self.pairs[0]] * basis[self.pairs[1]]])

    @classmethod
    def choose(
        cls, schema: Schema, values: Values, outcome: Flags, columns: Indices, fewest: int
    ) -> tuple[Self, Values]:
        """Every term where there are few columns, else the likeliest; and each's prior scale."""
        functions = [(c, *f) for c in columns for f in _functions(schema, values, c, fewest)]
        column, kind, low, high = np.array(functions, float).reshape(-1, 4).T
        column, none = column.astype(int), np.zeros((2, 0), int)
        terms = cls(column, low, high, low * (kind >= 0), (high - low) + (kind < 0), none[0], none)
        raw = terms.basis(values)
        mean, spread = np.nanmean(raw, 1), np.nanstd(raw, 1)
        spread = np.maximum(spread, np.where(kind == INDICATOR, LEAST_SPREAD, 1e-3))
        basis = np.nan_to_num((raw - mean[:, None]) / spread[:, None]).astype(np.float32)
        residual = (outcome - outcome.mean()).astype(np.float32)
        evidence = np.abs(basis @ residual)
        of_column = np.zeros(len(schema))
        np.maximum.at(of_column, column, evidence)
        merit = np.where(kind == INDICATOR, evidence, of_column[column])
        linear = _best(merit, kind <= WHOLE, MOST_LINEAR)
        bends = _best(merit, kind > TRIMMED, MOST_BENT * (len(STRETCHES) - 2))
        factors = _best(merit, np.isin(kind, (TRIMMED, INDICATOR)), MOST_LINEAR)
        first, second = np.nonzero(column[factors, None] < column[factors])
        joint = np.abs((basis[factors] * residual) @ basis[factors].T)[first, second]
        pairs = factors[np.stack([first, second])[:, np.argsort(-joint)[:MOST_PAIRS]]]

        singles = np.concatenate([linear, bends])
        used, places = np.unique(np.append(singles, pairs), return_inverse=True)
        centre, spread = terms.centre + mean * terms.spread, spread * terms.spread
        kept = column[used], low[used], high[used], centre[used], spread[used]
        counts = np.array([1, len(linear), len(bends), pairs.shape[1]])
        scales = [INTERCEPT_SCALE, LINEAR_SCALE, BEND_SCALE, PAIR_SCALE] / np.sqrt(counts.clip(1))
        chosen = cls(*kept, places[: len(singles)], places[len(singles) :].reshape(2, -1))
        return chosen, scales.repeat(counts)


def _functions(
    schema: Schema, values: Values, column: int, fewest: int
) -> list[tuple[int, float, float]]:
    cells = np.sort(values[:, column][~np.isnan(values[:, column])])
    if schema[column].kind != "numeric":
        levels, counts = np.unique(cells, return_counts=True)
        shown = (counts >= fewest) & (np.arange(len(levels)) != counts.argmax())
        return [(INDICATOR, level, level) for level in levels[shown]]
    # Each end is the mean of a run of values, so that it is no patient's own.
    runs = sliding_window_view(cells, min(fewest, len(cells)))
    runs = runs[(STRETCHES * (len(runs) - 1)).astype(int)]
    ends = runs.mean(2).clip(runs[..., 0], runs[..., -1])
    return [(kind, low, high) for kind, (low, high) in enumerate(ends) if low < high]


def _best(merit: Values, allowed: Flags, most: int) -> Indices:
    candidates = allowed.nonzero()[0]
    return candidates[np.argsort(-merit[candidates], kind="stable")[:most]]
