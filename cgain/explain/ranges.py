"""How sure: where a patient's risk may land once the gaps are measured."""

from math import ceil
from numbers import Real

import numpy as np

from cgain.errors import require
from cgain.explain.trials import blocks_of, real_gaps
from cgain.saved.apply import Patients
from cgain.saved.draws import generator_of
from cgain.saved.model import SavedModel
from cgain.schema import Flags, Values
from cgain.threads import in_threads

DRAWS, MOST_DRAWS = 200, 2000
FEWEST_OUTSIDE = 10  # draws beyond a range's ends


def measurable(patients: Patients) -> Flags:
    """The gaps that a test could close. A value that the model did not learn would only recur."""
    matched = patients.matched
    return np.isnan(patients.values) & (matched.gaps | ~np.isnan(matched.values))


def check_level(level: float) -> None:
    """Raises InputError unless it is a share between 0 and 1."""
    require(isinstance(level, Real) and 0 < level < 1, "level", level, "between 0 and 1, like 0.9")


def ranges(saved: SavedModel, values: Values, gaps: Flags, level: float) -> Values:
    """(rows, 2): the central `level` of the risks with `gaps` measured, widened to the risk now.

    Ordering a rare test may itself move the risk. So the range holds both if all are ordered, and
    if those stay open that such a patient would not usually get.
    """
    check_level(level)
    generator, width = generator_of(saved), values.shape[1]
    draws = min(max(DRAWS, ceil(FEWEST_OUTSIDE / (1 - level))), MOST_DRAWS)
    found, pending = np.tile(saved.risk(values)[:, None], 2), np.flatnonzero(gaps.any(1))
    chance = np.random.default_rng(0).random((draws, 1, width))

    def answer(block: slice) -> None:
        rows = pending[block]
        drawn = np.where(gaps[rows], generator.sample(values[rows], draws), values[rows])
        risks = np.stack([saved.risk(drawn.reshape(-1, width)).reshape(draws, -1)] * 2)
        skipped = gaps[rows] & (chance < real_gaps(saved, values[rows]))
        other = skipped.any(2)
        risks[1, other] = saved.risk(np.where(skipped, np.nan, drawn)[other])
        low, high = np.quantile(risks, [(1 - level) / 2, (1 + level) / 2], axis=1, method="hazen")
        found[rows, 0] = np.minimum(found[rows, 0], low.min(0))
        found[rows, 1] = np.maximum(found[rows, 1], high.max(0))

    in_threads(answer, blocks_of(len(pending), draws * width))
    return found
