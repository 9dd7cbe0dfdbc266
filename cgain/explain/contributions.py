"""Why: each feature's Shapley value, on the scale of the risk.

A feature that is absent from a coalition is a gap that says nothing: neither its value is known,
nor whether it was recorded. One that is present has its value, or is the patient's own gap.
"""

from functools import partial

import numpy as np

from cgain.explain.shapley import Games, shapley_values
from cgain.explain.trials import blocks_of, encoders, real_gaps, risk_given, unknown_patient
from cgain.saved.model import SavedModel
from cgain.schema import Flags, Indices, Values
from cgain.threads import in_threads

COALITIONS = 256  # for a row, roughly


def baseline(saved: SavedModel) -> float:
    """The risk of a patient of whom nothing is known."""
    return float(saved.risk(unknown_patient(saved))[0])


def contributions(saved: SavedModel, values: Values) -> Values:
    """(rows, columns). `baseline` and a row's sum make its risk."""
    found, used = np.zeros(values.shape), used_columns(saved)

    def answer(block: slice) -> None:
        rows = values[block]
        idle = np.isnan(rows) & (real_gaps(saved, rows) == real_gaps(saved, unknown_patient(saved)))
        found[block, used] = shapley_values(games_of(saved, rows), idle[:, used])

    in_threads(answer, blocks_of(len(values), COALITIONS * values.shape[1]))
    return found


def used_columns(saved: SavedModel) -> Indices:
    """The players: a column that never varied in training can change nothing."""
    return np.unique(np.concatenate([encoder.column for encoder in encoders(saved)]))


def games_of(saved: SavedModel, values: Values) -> Games:
    """Each row's risk as a function of which of the `used_columns` are known."""
    return partial(
        _risks, saved, values, real_gaps(saved, values), real_gaps(saved, unknown_patient(saved))
    )


def _risks(
    saved: SavedModel, values: Values, real: Values, unsaid: Values, present: Flags
) -> Values:
    risks, width = np.empty(present.shape[:2]), values.shape[1]
    for block in blocks_of(present.shape[1], values.size):
        known = np.zeros((*risks[:, block].shape, width), bool)
        known[..., used_columns(saved)] = present[:, block]
        cells = np.where(known, values[:, None], np.nan).reshape(-1, width)
        gaps = np.where(known, real[:, None], unsaid).reshape(-1, width)
        risks[:, block] = risk_given(saved, cells, gaps).reshape(len(values), -1)
    return risks
