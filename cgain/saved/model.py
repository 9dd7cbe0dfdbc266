"""A trained model, with all that is needed to apply it to a new table."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cgain.data.splitting.fold import Part
from cgain.data.splitting.splits import hold_out
from cgain.errors import InputError
from cgain.methods.interface import Method, SavableModel, Task
from cgain.schema import Flags, Indices, Schema, Values
from cgain.training.context import Context

Label = bool | int | float | str

DEVELOPMENT_SHARE = 0.1
IMPUTER = "gain_imputer"
# Each method that can be saved, and the class of its models.
SAVABLE = {
    "simple": "cgain.methods.paper.models:NetworkModel",
    "gain": "cgain.methods.paper.models:NetworkModel",
    "classifier_gain": "cgain.methods.paper.models:NetworkModel",
    "classifier_gain_plus": "cgain.methods.plus.model:PlusModel",
    IMPUTER: "cgain.methods.paper.models:NetworkModel",
}


@dataclass(frozen=True)
class Outcome:
    name: str
    negative: Label
    positive: Label


@dataclass(frozen=True, eq=False)
class Trained:
    method: str  # a key of SAVABLE
    settings: dict[str, Any]  # the method's
    seed: int
    model: SavableModel
    schema: Schema
    outcome: Outcome | None  # an imputer has none
    missing_codes: tuple[str, ...]
    inputs: tuple[str, ...]  # the columns of the estimator's X: the schema's, and any left out
    decimal: str | None = None  # as stated to an estimator; each file has a mark of its own
    named: bool = True  # False if X was an array, whose columns go by position
    left_out: tuple[tuple[str, str], ...] = ()  # each input that is no feature, and why


def train(
    method: Method,
    schema: Schema,
    values: Values,
    outcome: Flags,
    groups: Indices | None,
    seed: int,
    context: Context,
) -> Any:
    """One model, by the sweep's own path."""
    task = split_rows(schema, values, outcome, groups, seed)
    if not len(task.development.rows):
        raise InputError("There are too few patients: training needs at least two of one outcome.")
    return method.fit([task], [seed], context)[0][0].model


def split_rows(
    schema: Schema, values: Values, outcome: Flags, groups: Indices | None, seed: int
) -> Task:
    """Training rows, and development rows to choose on."""
    patients = np.arange(len(values)) if groups is None else groups

    def part(rows: Indices) -> Part:
        own = values[rows]
        return Part(own, own, outcome[rows], rows, patients[rows])

    kept, held = hold_out(outcome, groups, DEVELOPMENT_SHARE, seed)
    # A rare test must have a value in training, or there is no range to fill its gaps from.
    observed = ~np.isnan(values)
    only_held = observed[held][:, ~observed[kept].any(axis=0)]
    needed = np.isin(patients[held], patients[held][only_held.any(axis=1)])
    return Task(schema, part(np.union1d(kept, held[needed])), part(held[~needed]))
