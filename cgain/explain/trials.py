"""A model's risks for rows that were altered, without its reading anything into the alteration."""

from typing import Any

import numpy as np

from cgain.blocks import blocks
from cgain.data.encoding import Encoder
from cgain.methods.cross_fitting import CrossFittedModel
from cgain.methods.plus.model import PlusModel
from cgain.saved.model import SavedModel
from cgain.schema import Values

BLOCK_CELLS = 1_000_000


def encoders(saved: SavedModel) -> list[Encoder]:
    """The model's own, or those of its members."""
    model: Any = saved.model
    members = model.members if isinstance(model, CrossFittedModel) else [model]
    return [member.encoder for member in members]


def unknown_patient(saved: SavedModel) -> Values:
    """(1, columns): a row of nothing but gaps."""
    return np.full((1, len(saved.schema)), np.nan)


def real_gaps(saved: SavedModel, values: Values) -> Values:
    """How surely the model takes each cell for one that was never recorded."""
    if isinstance(saved.model, PlusModel):
        return saved.model.real_gaps(values)
    return np.isnan(values).astype(float)


def risk_given(saved: SavedModel, values: Values, real: Values) -> Values:
    """The risks, with `real` in place of `real_gaps`. Only Plus can be told the two apart."""
    if isinstance(saved.model, PlusModel):
        return saved.recalibrated(saved.model.risk(values, real))
    return saved.risk(values)


def blocks_of(count: int, cells: int) -> list[slice]:
    """Runs of `count` things that hold `cells` each, short enough to bound the memory."""
    return blocks(count, BLOCK_CELLS // cells)
