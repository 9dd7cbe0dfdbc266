"""Keeping risks true for patients with more gaps than the training rows had.

A real gap may say something, as when no one saw a reason to order the test. A gap that was added,
as when the laboratory has not yet answered, says nothing.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cgain.methods.calibration import regress
from cgain.schema import Flags, Values
from cgain.training.arrays import sigmoid

# The shares of its cells that a row may have lost, and how likely it is to have lost none.
LOST = (0.0, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97)
WHOLE = 0.8
KNOTS = np.array([0.1, 0.25, 0.5, 1.0])  # of the share that a row has lost
PRECISION = 1.0  # of the prior on each weight of the correction


@dataclass(frozen=True, eq=False)
class GapRates:
    """Tells real gaps from added ones: a row that lacks what others always have has lost cells."""

    rates: Values  # (columns,) of real gaps
    lost: Values
    prior: Values  # of each share in `lost`

    @classmethod
    def fit(cls, gaps: Flags) -> Self:
        """From the training rows' gaps, (rows, columns), which all count as real."""
        prior = np.append(WHOLE, np.full(len(LOST) - 1, (1 - WHOLE) / (len(LOST) - 1)))
        return cls((gaps.sum(0) + 0.01) / (len(gaps) + 0.02), np.array(LOST), prior)

    @classmethod
    def all_real(cls, columns: int) -> Self:
        """No row is ever taken to have lost cells."""
        return cls(np.full(columns, 0.5), np.zeros(1), np.ones(1))

    def real(self, gaps: Flags) -> Values:
        """The probability that each cell is a real gap, by Bayes' rule over the share lost."""
        rates = self.rates + (1 - self.rates) * self.lost[:, None]
        belief = gaps @ np.log(rates / (1 - rates)).T + np.log1p(-rates).sum(1) + np.log(self.prior)
        belief = np.exp(belief - belief.max(1, keepdims=True))
        return (belief / belief.sum(1, keepdims=True)) @ (self.rates / rates) * gaps


@dataclass(frozen=True, eq=False)
class GapCorrection:
    """Shifts a logit so that a row which has lost cells gets the mean risk of such rows whole.

    A guess in a gap is less extreme than the truth, so a rare outcome would otherwise look rarer.
    """

    importance: Values  # (columns,) adding up to 1
    weights: Values  # of the terms

    @classmethod
    def fit(cls, logits: Values, logit: Values, lost: Values, whole: Values) -> Self:
        """From rows that had cells hidden, as for `shift`, and their logits when `whole`."""
        from scipy.sparse.linalg import lsqr  # late: applying a model needs no SciPy

        importance = lsqr(lost, (whole - logit) ** 2, damp=1.0, iter_lim=20)[0].clip(min=1e-12)
        importance /= importance.sum()
        design = _terms(logits, logit, lost, importance)
        prior, precision = np.zeros(design.shape[1]), PRECISION * np.eye(design.shape[1])
        return cls(importance, regress(design, sigmoid(whole), prior, precision, offset=logit))

    def shift(self, logits: Values, logit: Values, lost: Values) -> Values:
        """What to add to `logit`, which joins the learners' `logits`, (rows, learners).

        `lost`, (rows, columns), is 1 where a cell is unknown, less the probability of a real gap.
        """
        return _terms(logits, logit, lost, self.importance) @ self.weights


def _terms(logits: Values, logit: Values, lost: Values, importance: Values) -> Values:
    """Curves in the share lost, which are all zero for a row that has lost nothing."""
    weighted, plain = (
        (share[:, None] / KNOTS).clip(0, 1) for share in (lost @ importance, lost.mean(1))
    )
    return np.hstack([plain, weighted, weighted * logit[:, None], weighted[:, 1:2] * logits])
