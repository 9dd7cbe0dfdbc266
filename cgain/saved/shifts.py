"""Whether a column of new patients is written in other units or spellings than in training.

Sicker patients crowd one end of the range that a model knows. Other units leave that range, and
multiply the median. Other spellings put unknown values where known ones should be.
"""

import numpy as np

from cgain.saved.plausibility import is_slip
from cgain.saved.profile import ColumnProfile, Spread
from cgain.schema import Column, Flags, Values

FEWEST_CELLS = 3  # fewer are judged one by one
FEWEST_SLIPS = 5
# Other units: the median is this many times as large or small, with this share out of range.
OTHER_UNITS = ((1.5, 0.7), (2.0, 0.5), (5.0, 0.15))
RARE_TEST = 0.05  # of the training rows
MANY = 0.2  # of a column's cells, when they are slips or unknown categories


def other_units(cells: Values, spread: Spread) -> str | None:
    """The evidence, if any. `cells` are free of missing codes."""
    sizes = np.abs(cells[(cells != 0) & ~np.isnan(cells)])
    if len(sizes) < FEWEST_CELLS:
        return None
    median = float(np.median(sizes))
    outside = (sizes > spread.largest if median > spread.median else sizes < spread.small).sum()
    factor = max(median / spread.median, spread.median / median)
    known = f"the model learnt values from {spread.low:g} to {spread.high:g}"
    if any(
        factor >= least and _exceeds(outside, len(sizes), share) for least, share in OTHER_UNITS
    ):
        direction = "large" if median > spread.median else "small"
        return f"its values are typically {factor:.3g} times as {direction} as in training; {known}"
    if (slips := is_slip(cells, spread).sum()) >= max(MANY * len(sizes), FEWEST_SLIPS):
        return f"{slips:,} of its {len(sizes):,} values are out of all proportion; {known}"
    return None


def other_spellings(
    cells: Values, unknown: Flags, column: Column, profile: ColumnProfile
) -> str | None:
    """The evidence, if any, for a column of levels or grades. `unknown` cells hold neither."""
    strays = int(unknown.sum())
    filled = strays + int((~np.isnan(cells) & ~unknown).sum())
    if not strays:
        return None
    names = column.levels or tuple(map(str, column.grades))
    counts = [(cells == code).sum() for code in column.grades or range(len(names))]
    # A common value has gone, and about as many unknown cells have come.
    expected = np.multiply(profile.shares or 0, filled)
    replaced = ((np.array(counts) == 0) & (expected >= 5) & (strays >= expected / 2)).any()
    # A column of many levels has a tail of rare ones, which training counted among its gaps.
    rare = (profile.gaps or 0) if len(names) > 2 else 0
    widespread = _exceeds(strays, filled, min(MANY + rare, 0.9)) and not column.grades
    if not (replaced or widespread or (column.kind == "binary" and strays == filled)):
        return None
    shown = ", ".join(names[:6]) + (" and others" if len(names) > 6 else "")
    return f"{strays:,} of its {filled:,} values are none of those that the model learnt: {shown}"


def now_routine(cells: Values, profile: ColumnProfile) -> bool:
    """A test that was kept for a few patients, and is now done on many, finds other values too.

    Its old values must still be about as common as they were. In other units they would be gone.
    """
    known = 1 - (profile.gaps or 0)
    if not profile.quartiles or known >= RARE_TEST:
        return False
    low, _, high = profile.quartiles
    return bool(np.mean((low <= cells) & (cells <= high)) >= known / 4)


def _exceeds(count: int, total: int, share: float) -> bool:
    return count >= max(share * total, FEWEST_CELLS)
