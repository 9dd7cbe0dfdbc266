"""Turning logits into risks that can be taken at face value, judged on rows that were held out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgain.methods.likelihood import total_log_loss, weighted
from cgain.schema import Flags, Values
from cgain.training.arrays import sigmoid

# The precisions of normal priors. The rows' own is about the count of the rarer outcome.
SLOPE_PRECISION = 15.0
SHARE_PRECISION = 50.0
INTERCEPT_PRECISION = 0.01
MEMBER_NOISE = 0.04  # the variance that one member adds to the logits, as a share of their own
LEAST_SLOPE = 0.05  # so that calibration never erases or reverses the order of the risks


@dataclass(frozen=True, eq=False)
class Calibration:
    """A logistic regression on one or more learners' logits. With one, it is Platt's scaling."""

    slopes: Values  # (learners,), none below zero
    intercept: Values  # a single number

    def logit(self, logits: Values) -> Values:
        """(rows,), from (rows, learners), or from (rows,) for one learner."""
        return logits.reshape(len(logits), len(self.slopes)) @ self.slopes + self.intercept

    def risk(self, logits: Values) -> Values:
        """The probability that `logit` stands for."""
        return sigmoid(self.logit(logits))


def calibrate(
    outcome: Flags,
    logits: Values,
    shares: Sequence[float] = (1.0,),
    members: int = 1,
    weight: Values | None = None,
) -> Calibration:
    """Fit to logits from weights that never saw these rows.

    On little evidence the slopes stay near `shares`, scaled to add up to 1. Each row's logits are
    one member's, but the result is for the mean of `members`, which is steadier and so steeper.
    """
    prior = np.divide(shares, sum(shares))
    if outcome.all() or not outcome.any():
        return Calibration(prior, np.array(0.0))
    design = np.column_stack([logits, np.ones(len(outcome))])
    apart = np.eye(len(prior)) - prior[:, None]  # each slope, less its share of their sum
    precision = np.diag([*0 * prior, INTERCEPT_PRECISION])
    precision[:-1, :-1] = SLOPE_PRECISION + SHARE_PRECISION * apart.T @ apart
    start = np.append(prior, 0)
    fit = partial(regress, weight=weight)
    fitted = fit(design, outcome, start, precision, np.append(0 * prior, -np.inf))
    if fitted[:-1].sum() < LEAST_SLOPE:
        fitted = fit(design, outcome, start, precision, np.append(LEAST_SLOPE * prior, -np.inf))
    slopes = fitted[:-1] * (prior > 0) * (1 + MEMBER_NOISE * (1 - 1 / members))
    offset = design[:, :-1] @ slopes
    intercept = fit(design[:, -1:], outcome, fitted[-1:], precision[-1:, -1:], offset=offset)
    return Calibration(slopes, np.array(intercept[0]))


def regress(
    design: Values,
    target: NDArray[Any],
    prior: Values,
    precision: Values,
    least: Values | float = -np.inf,
    offset: Values | float = 0.0,
    weight: Values | None = None,
) -> Values:
    """A small logistic regression on outcomes or on risks, with a normal prior and lower bounds."""
    from scipy.optimize import Bounds, minimize  # late: applying a model needs no SciPy

    def loss(slopes: Values) -> tuple[float, Values]:
        logit, pull = design @ slopes + offset, precision @ (slopes - prior)
        value = total_log_loss(target, logit, weight) + float(pull @ (slopes - prior)) / 2
        return value, weighted(sigmoid(logit) - target, weight) @ design + pull

    return minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=Bounds(least), tol=1e-11).x
