"""Which values say less by their size than by the fact that someone ordered them."""

import numpy as np

from cgain.explain.trials import blocks, real_gaps, risk_given
from cgain.saved.model import SavedModel
from cgain.schema import Flags, Values

OFTEN_LEFT_OUT = 0.02


def mainly_ordering(saved: SavedModel, values: Values, contributions: Values) -> Flags:
    """(rows, columns). The two effects are taken with the rest of the row known, and unknown."""
    width, found = values.shape[1], np.zeros(values.shape, bool)
    nothing = np.full((1, width), np.nan)
    unsaid = real_gaps(saved, nothing)
    rows, columns = np.nonzero(~np.isnan(values) & (unsaid > OFTEN_LEFT_OUT) & (unsaid < 1))
    for block in blocks(len(rows), width):
        place = rows[block], columns[block]
        cells, own = values[place[0]], place[1][:, None] == np.arange(width)
        neither, ordered, known = (
            sum(
                risk_given(saved, np.where(own, value, rest), np.where(own, gap, real))
                for rest, real in ((cells, real_gaps(saved, cells)), (nothing, unsaid))
            )
            for value, gap in ((nothing, unsaid), (nothing, 0), (cells, 0))
        )
        ordering, result = np.diff([neither, ordered, known], axis=0) * contributions[place]
        found[place] = ordering > np.maximum(result, 0)
    return found
