"""Which values say less by their size than by the fact that someone ordered them."""

import numpy as np

from cgain.explain.contributions import baseline
from cgain.explain.trials import blocks_of, real_gaps, risk_given, unknown_patient
from cgain.saved.draws import generator_of
from cgain.saved.model import SavedModel
from cgain.schema import Flags, Values

OFTEN_LEFT_OUT, DRAWS = 0.05, 50


def mainly_ordering(saved: SavedModel, values: Values, contributions: Values) -> Flags:
    """(rows, columns). With nothing else known, ordering says what the average result does."""
    width, found = values.shape[1], np.zeros(values.shape, bool)
    nothing, start = unknown_patient(saved), baseline(saved)
    unsaid, drawn = real_gaps(saved, nothing), generator_of(saved).sample(nothing, DRAWS)[:, 0]
    for column in np.flatnonzero(unsaid > OFTEN_LEFT_OUT):
        rows, own = np.flatnonzero(~np.isnan(values[:, column])), np.arange(width) == column
        results = np.append(drawn[:, column], values[rows, column])
        risks = np.empty(len(results))
        for block in blocks_of(len(results), width):
            cells = np.where(own, results[block, None], np.nan)
            risks[block] = risk_given(saved, cells, np.broadcast_to(unsaid * ~own, cells.shape))
        average, direction = risks[:DRAWS].mean(), np.sign(contributions[rows, column])
        ordering, result = direction * (average - start), direction * (risks[DRAWS:] - average)
        found[rows, column] = ordering > np.abs(result)
    return found
