"""The standard normal distribution by table, as a saved model must not need SciPy."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

FAR = 8.0  # stands for infinity
_STEPS = 256  # of a table, in each unit
_SURPRISE = 5.0  # an interval further out than this is taken to lie here


def _table(values: np.ndarray) -> tuple[Floats, Floats]:
    return values.astype(np.float32), np.diff(values, append=values[-1]).astype(np.float32)


def _look_up(table: tuple[Floats, Floats], x: np.ndarray) -> Floats:
    place = np.minimum(np.maximum(x * _STEPS, 0), len(table[0]) - 1)
    whole = np.floor(place)
    index = whole.astype(np.intp)
    return table[0].take(index) + table[1].take(index) * (place - whole)


_GRID = np.arange(2 * FAR * _STEPS + 1) / _STEPS - FAR
_BELOW = np.array([math.erfc(-z / math.sqrt(2)) / 2 for z in _GRID])
_CDF = _table(_BELOW)
# In the lower tail a quantile is nearly linear in sqrt(-2 log p).
_DEPTH = np.sqrt(-2 * np.log(_BELOW))
_QUANTILE = _table(np.interp(_GRID + FAR, _DEPTH[::-1], -_GRID[::-1]))


def cdf(z: np.ndarray) -> Floats:
    """The probability below each score."""
    return _look_up(_CDF, z + FAR)


def quantile(p: np.ndarray) -> Floats:
    """The score that has each probability below it."""
    tail = np.maximum(np.minimum(p, 1 - p), 1e-30)
    return np.copysign(_look_up(_QUANTILE, np.sqrt(-2 * np.log(tail))), p - 0.5)


@dataclass(frozen=True, eq=False)
class Truncated:
    """Standard normals within intervals, mirrored into the lower tail, where floats are dense."""

    sign: Floats
    low: Floats
    high: Floats
    below: Floats  # the probability under `low`
    mass: Floats

    @classmethod
    def between(cls, low: Floats, high: Floats) -> "Truncated":
        """For these intervals, before any is mirrored."""
        sign = np.copysign(np.float32(1), -low - high)
        top = np.maximum(np.minimum(high, -low), -_SURPRISE)
        bottom = top - (high - low)
        below = cdf(bottom)
        return cls(sign, bottom, top, below, np.maximum(cdf(top) - below, 1e-12))

    def moments(self) -> tuple[Floats, Floats]:
        """The mean and the variance."""
        scale = self.mass * math.sqrt(2 * math.pi)
        at_low, at_high = np.exp(-(self.low**2) / 2) / scale, np.exp(-(self.high**2) / 2) / scale
        mean = at_low - at_high
        variance = 1 + self.low * at_low - self.high * at_high - mean**2
        return self.sign * mean, variance.clip(0, 1)
