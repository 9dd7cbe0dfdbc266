"""Imputation by chained equations (MICE), as scikit-learn's IterativeImputer computes it.

IterativeImputer decomposes every column's design matrix afresh in every round. BayesianRidge
needs only that matrix's Gram matrix, which is small and can be kept up to date as cells change.
"""

from typing import Self

import numpy as np

from cgain.schema import Flags, Indices, Values

# A round costs the fourth power of the width. In a table wider than WIDE, each column is predicted
# from the PREDICTORS others that are most correlated with it.
WIDE = 128
PREDICTORS = 50

# BayesianRidge's defaults.
_PRIOR = 1e-6
_RIDGE_STEPS = 300
_RIDGE_TOLERANCE = 1e-3
_EPSILON = float(np.finfo(np.float64).eps)


class ChainedImputer:
    """Fills the NaNs of a matrix scaled to [0, 1]. It keeps coefficients, and no rows."""

    def __init__(self, max_rounds: int = 100, tolerance: float = 1e-3) -> None:
        self.max_rounds = max_rounds
        self.tolerance = tolerance

    def fit(self, x: Values) -> Self:
        """Learn the regressions from (rows, columns)."""
        self.fit_transform(x)
        return self

    def fit_transform(self, x: Values) -> Values:
        """Learn a round of regressions after another, until the filled cells settle."""
        gaps = np.isnan(x)
        known = (~gaps).sum(axis=0)
        self.means_ = np.nansum(x, axis=0, dtype=np.float64) / np.maximum(known, 1)
        gaps[:, known == 0] = False  # an empty column is a column of zeros
        self.order_ = np.argsort(gaps.sum(axis=0), kind="stable")
        table = self._start(x)
        self.terms_ = _choose_terms(table)
        self.rounds_: list[Values] = []  # each is (column, term): the regressions' weights
        enough = self.tolerance * np.abs(np.nan_to_num(x)).max(initial=0)
        while len(self.rounds_) < self.max_rounds and x.shape[1] > 1:
            before = table.copy()
            self.rounds_.append(self._fit_round(table, gaps))
            change = np.abs(table - before).sum(axis=1).max()
            if change < enough or change == 0:
                break
        return self._finish(x, table)

    def transform(self, x: Values) -> Values:
        """Replay every round's regressions on new rows, each row on its own."""
        table = self._start(x)
        gap_rows = [np.flatnonzero(column) for column in np.isnan(x).T]
        for weights in self.rounds_:
            for column in self.order_:
                if len(rows := gap_rows[column]):
                    table[rows, column] = self._predict(table[rows], column, weights[column])
        return self._finish(x, table)

    def _fit_round(self, table: Values, gaps: Flags) -> Values:
        """Regress each column on the others in turn, and refill its gaps in `table`."""
        gram = table.T @ table
        weights = np.empty(self.terms_.shape)
        for column in self.order_:
            rows = np.flatnonzero(gaps[:, column])
            receivers = table.take(rows, axis=0)
            used = np.append(self.terms_[column], column)
            # The known rows' Gram matrix, from whichever rows are fewer.
            if 2 * len(rows) <= len(table):
                known = gram[used][:, used] - _gram_of(receivers, used)
            else:
                known = _gram_of(table.compress(~gaps[:, column], axis=0), used)
            weights[column] = _bayesian_ridge(known)

            filled = self._predict(receivers, column, weights[column])
            step = filled - receivers[:, column]
            change = step @ receivers
            gram[column] += change
            gram[:, column] += change
            gram[column, column] += step @ step
            table[rows, column] = filled
        return weights

    def _predict(self, rows: Values, column: int, weights: Values) -> Values:
        spread = np.zeros(rows.shape[1])
        spread[self.terms_[column]] = weights
        return (rows @ spread).clip(-self.means_[column], 1 - self.means_[column])

    def _start(self, x: Values) -> Values:
        """The mean-filled table, centred to keep its Gram matrix accurate, then a column of 1s."""
        table = np.ones((len(x), x.shape[1] + 1))
        table[:, :-1] = np.nan_to_num(x - self.means_)
        return table

    def _finish(self, x: Values, table: Values) -> Values:
        filled = (table[:, :-1] + self.means_).clip(0, 1).astype(x.dtype)
        return np.where(np.isnan(x), filled, x)


def _choose_terms(table: Values) -> Indices:
    """For each column, the position of the column of 1s and then those of its predictors."""
    width = table.shape[1] - 1
    if width <= WIDE:
        others = np.nonzero(~np.eye(width, dtype=bool))[1].reshape(width, width - 1)
    else:
        gram = table[:, :-1].T @ table[:, :-1]
        closeness = np.abs(gram) / np.sqrt(gram.diagonal() + _EPSILON)
        np.fill_diagonal(closeness, -1)
        others = np.argsort(-closeness, axis=1, kind="stable")[:, :PREDICTORS]
    return np.column_stack([np.full(width, width), others])


def _gram_of(rows: Values, used: Indices) -> Values:
    if len(used) == rows.shape[1]:  # reordering the product is cheaper than reordering the rows
        return (rows.T @ rows)[used][:, used]
    chosen = rows.take(used, axis=1)
    return chosen.T @ chosen


def _bayesian_ridge(gram: Values) -> Values:
    """BayesianRidge's intercept and coefficients, from the Gram matrix of [1, X, y].

    The precisions of the noise and of the weights follow MacKay's (1992) updates.
    """
    count = gram[0, 0]
    means = gram[0, 1:] / count
    scatter = gram[1:, 1:] - count * np.outer(means, means)
    variances, axes = np.linalg.eigh(scatter[:-1, :-1])
    # Directions in which X does not vary hold only rounding error.
    real = variances > 8 * len(gram) * _EPSILON * max(variances[-1], 1.0)
    variances, axes = variances[real], axes[:, real]
    along, total = scatter[-1, :-1] @ axes, max(scatter[-1, -1], 0.0)

    penalty = total / count + _EPSILON  # the weights' precision over the noise's
    previous = None
    for _ in range(_RIDGE_STEPS):
        shrink = 1 / (variances + penalty)
        rotated = along * shrink
        error = max(total - rotated @ (2 * along - variances * rotated), 0.0)
        freedom = variances @ shrink
        weight_precision = (freedom + 2 * _PRIOR) / (rotated @ rotated + 2 * _PRIOR)
        noise_precision = (count - freedom + 2 * _PRIOR) / (error + 2 * _PRIOR)
        penalty = weight_precision / noise_precision
        coefficients = axes @ rotated
        if previous is not None and np.abs(coefficients - previous).sum() < _RIDGE_TOLERANCE:
            break
        previous = coefficients
    coefficients = axes @ (along / (variances + penalty))
    return np.append(means[-1] - means[:-1] @ coefficients, coefficients)
