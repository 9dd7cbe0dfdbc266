"""Which of a new patient's numbers can be believed. Each is judged alone, against training."""

import numpy as np

from cgain.saved.profile import Spread
from cgain.schema import Flags, Values

# What people type for "unknown": 99, 888, 9999, 999.9 and so on.
CODES = [int(digit * length) for digit in "789" for length in range(2, 9)] + [
    9.99,
    99.9,
    999.9,
    99.99,
]


def is_code(cells: Values, spread: Spread, graded: bool = False) -> Flags:
    """Such as −999, or −1 in a column that is never negative."""
    found = np.zeros(len(cells), bool)
    outside = np.flatnonzero((cells < min(spread.low, 0)) | (cells > spread.high))
    far = cells[outside]
    size = np.abs(far)  # an age of 99 or a pulse of 88 is likely enough; exactly 9999 is not
    found[outside] = np.isin(size, CODES) & (size > spread.largest * np.where(size < 900, 1.5, 1))
    if graded:
        found[outside] |= np.isin(far, (7, 8, 9)) & (far > spread.high + 2)
    if not spread.signed:
        found[outside] |= (far < 0) & (far % 1 == 0)
    return found


def is_slip(cells: Values, spread: Spread) -> Flags:
    """Such as an age of 650, or a temperature of 3.7.

    How far a true value can go follows from the column's own tail, as a ratio: an enzyme's may be
    a hundred times the highest seen, and a temperature's not twice.
    """
    tail = _tail(spread)
    reach = max(4 * tail, np.clip(12 * tail, np.log(2), np.log(4)))
    with np.errstate(over="ignore"):
        too_large = np.abs(cells) > spread.largest * np.exp(reach)
    if spread.signed:
        return too_large
    return too_large | (cells < min(spread.low / 4, spread.low - 2 * (spread.high - spread.low)))


def is_extreme(cells: Values, spread: Spread) -> Flags:
    """Possible, but well beyond the values that the model learnt from."""
    margin = (spread.high - spread.low) / 2
    upward = max(margin, abs(spread.high) * np.expm1(min(_tail(spread), 10)))
    lowest = max(spread.low - margin, spread.low / 2) if spread.low > 0 else spread.low - margin
    return (cells < lowest) | (cells > spread.high + upward)


def _tail(spread: Spread) -> float:
    """The upper tail's length in logs. A few values can make the top tenth look too short."""
    top, half = np.log(spread.largest / spread.large), np.log(spread.largest / spread.median)
    return float(max(top, half / 4))
