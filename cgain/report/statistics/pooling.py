"""A random-effects mean over sites, and how far a further site may lie from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtri, expit, logit, stdtrit

from cgain.report.statistics.measures import Interval

# The scale on which a measure is nearest to normal: the way there, its derivative, the way back.
_LOGIT = logit, lambda value: 1 / (value * (1 - value)), expit
_LOG = np.log, np.reciprocal, np.exp
_PLAIN = np.asarray, np.ones_like, np.asarray
_SCALES = {"auroc": _LOGIT, "auprc": _LOGIT, "brier": _LOG, "observed_over_expected": _LOG}


@dataclass(frozen=True)
class Pooled(Interval):
    """The mean over sites, with its interval."""

    spread: tuple[float, float] = (np.nan, np.nan)  # holds 95% of sites; it takes three to say
    tau: float = np.nan  # the standard deviation between sites, on the scale of the pooling
    sites: int = 0  # those with a standard error
    differ: bool = False  # by more than chance explains: Cochran's Q at 5%


def pool(metric: str, sites: Sequence[Interval]) -> Pooled | None:
    """By Paule and Mandel's variance and Hartung and Knapp's interval; None for under two sites."""
    usable = [(site.value, site.error) for site in sites if site.error > 0]
    if (count := len(usable)) < 2:
        return None
    there, derivative, back = _SCALES.get(metric, _PLAIN)
    values, errors = np.transpose(usable)
    effects, variances = there(values), (errors * derivative(values)) ** 2

    def excess(between: float) -> float:
        weights = 1 / (variances + between)
        return float(weights @ (effects - np.average(effects, weights=weights)) ** 2) - (count - 1)

    between = brentq(excess, 0, 2 * effects.var(ddof=1)) if excess(0) > 0 else 0.0
    weights = 1 / (variances + between)
    # Hartung and Knapp's factor is 1 at this variance, and is not allowed below 1.
    mean, variance = np.average(effects, weights=weights), 1 / weights.sum()
    sides = np.array([-1, 1])
    low, high = back(mean + sides * stdtrit(count - 1, 0.975) * np.sqrt(variance)).tolist()
    least, most = back(mean + sides * stdtrit(count - 2, 0.975) * np.sqrt(variance + between))
    spread = float(least), float(most)
    differ = bool(excess(0) + count - 1 > chdtri(count - 1, 0.05))
    return Pooled(float(back(mean)), low, high, np.nan, spread, between**0.5, count, differ)
