"""How sure: where a patient's risk may land once the gaps are measured."""

from math import ceil
from numbers import Real

import numpy as np

from cgain.errors import require
from cgain.explain.trials import blocks
from cgain.saved.apply import Patients
from cgain.saved.draws import generator_of
from cgain.saved.model import SavedModel
from cgain.schema import Flags, Values

DRAWS, MOST_DRAWS = 200, 2000
FEWEST_OUTSIDE = 10  # draws beyond a range's ends


def measurable(patients: Patients) -> Flags:
    """The gaps that a test could close. A value that the model did not learn would only recur."""
    matched = patients.matched
    return np.isnan(patients.values) & (matched.gaps | ~np.isnan(matched.values))


def check_level(level: float) -> None:
    require(isinstance(level, Real) and 0 < level < 1, "level", level, "between 0 and 1, like 0.9")


def ranges(saved: SavedModel, values: Values, gaps: Flags, level: float) -> Values:
    """(rows, 2): the central `level` of the risks with `gaps` measured, widened to the risk now."""
    check_level(level)
    generator, width = generator_of(saved), values.shape[1]
    draws = min(max(DRAWS, ceil(FEWEST_OUTSIDE / (1 - level))), MOST_DRAWS)
    now, pending = saved.risk(values), np.flatnonzero(gaps.any(1))
    found = np.column_stack([now, now])
    for block in blocks(len(pending), draws * width):
        rows = pending[block]
        drawn = np.where(gaps[rows], generator.sample(values[rows], draws), values[rows])
        risks = saved.risk(drawn.reshape(-1, width)).reshape(draws, -1)
        low, high = np.quantile(risks, [(1 - level) / 2, (1 + level) / 2], axis=0, method="hazen")
        found[rows] = np.column_stack([low.clip(max=now[rows]), high.clip(min=now[rows])])
    return found
