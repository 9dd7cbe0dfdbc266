"""Whether a column of new patients is written in other units or spellings than in training.

Sicker patients crowd one end of the range that a model knows. Other units leave that range, and
multiply the median. Other spellings put unknown values where known ones should be.
"""

import numpy as np

from cgain.saved.plausibility import CODES, is_slip
from cgain.saved.profile import ColumnProfile, Spread
from cgain.schema import Column, Flags, Values

FEWEST_CELLS = 3  # fewer are judged one by one
FEWEST_SLIPS = 5
# Other units: the median is this many times as large or small, with this share out of range.
OTHER_UNITS = ((1.5, 0.7), (2.0, 0.5), (5.0, 0.15))
DRIFT = (1.3, 0.25)  # the same, for a caution
LEAST_OUTSIDE = min(share for _, share in (*OTHER_UNITS, DRIFT))
MOSTLY = 0.5
RARE_TEST = 0.05  # of the training rows
MANY = 0.2  # of a column's cells, when they are slips or unknown categories


def other_units(cells: Values, spread: Spread) -> str | None:
    """The evidence, if any. `cells` are free of the missing codes that show in one cell."""
    cells = cells.compress(~np.isnan(cells))  # several times as fast as indexing by a mask
    known = f"the model learnt values from {spread.low:g} to {spread.high:g}"
    factor, outside = displacement(cells, spread)
    if any(max(factor, 1 / factor) >= least and outside >= share for least, share in OTHER_UNITS):
        how = f"multiplied by {factor:,.1f}" if factor > 1 else f"divided by {1 / factor:,.1f}"
        return f"its median is that of training {how}; {known}"
    enough = max(MANY * len(cells), FEWEST_SLIPS)
    if (slips := is_slip(cells, spread).sum()) >= enough:
        return f"{slips:,} of its {len(cells):,} values are out of all proportion; {known}"
    strays = cells[(cells > spread.high) | (cells < spread.low)]
    for value, count in zip(
        *np.unique(strays[np.isin(strays, [0, *CODES])], return_counts=True), strict=True
    ):
        if count >= enough:
            return f"{count:,} of its values are {value:g}, which may mark gaps; {known}"
    return None


def has_drifted(cells: Values, spread: Spread) -> bool:
    """Too little to tell other units from other patients, and too much to pass over. Later years,
    for one, leave the known range with hardly a change in the median's ratio."""
    beyond = np.count_nonzero((cells < spread.low) | (cells > spread.high))
    if _exceeds(int(beyond), int(np.count_nonzero(~np.isnan(cells))), MOSTLY):
        return True
    factor, outside = displacement(cells, spread)
    return max(factor, 1 / factor) >= DRIFT[0] and outside >= DRIFT[1]


def displacement(cells: Values, spread: Spread) -> tuple[float, float]:
    """The median's ratio to training's, and the share of cells beyond the range on that side.

    With too few beyond it for any rule, it is (1, 0), which spares finding the median.
    """
    sizes = np.abs(cells)
    count = np.count_nonzero(held := sizes > 0)
    above = np.count_nonzero(sizes > spread.largest)
    below = np.count_nonzero(held & (sizes < spread.small))
    if max(above, below) < FEWEST_CELLS or max(above, below) / count < LEAST_OUTSIDE:
        return 1, 0
    factor = float(np.median(sizes[held])) / spread.median
    outside = above if factor > 1 else below
    return factor, outside / count if outside >= FEWEST_CELLS else 0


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
