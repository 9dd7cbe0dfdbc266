"""A fitted model, with all that is needed to apply it to a new table."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cgain.methods.interface import Risks, SavableModel
from cgain.metrics import log_odds
from cgain.saved.profile import Profile
from cgain.schema import Schema, Values
from cgain.tables.plan.entries import Plan
from cgain.threads import in_threads
from cgain.training.arrays import sigmoid

ROWS_FOR_A_THREAD = 10_000

Label = bool | int | float | str


@dataclass(frozen=True)
class Outcome:
    """The outcome's column, and its two values."""

    name: str
    negative: Label
    positive: Label
    stated: bool = True  # False if nothing said which of the two values is the event


@dataclass(frozen=True)
class Recalibration:
    """A line through the risk's logit, fitted to other patients."""

    intercept: float
    slope: float
    rows: int
    events: int
    digest: str  # `rows_digest` of those patients


@dataclass(frozen=True, eq=False)
class SavedModel:
    """What a model file holds."""

    method: str  # its name in the registry
    settings: dict[str, Any]  # the method's
    seed: int
    model: SavableModel
    plan: Plan
    profile: Profile
    outcome: Outcome | None  # an imputer has none
    inputs: tuple[str, ...]  # the columns of the estimator's X: the schema's, and any left out
    decimal: str | None = None  # as stated to an estimator; each file has a mark of its own
    named: bool = True  # False if X was an array, whose columns go by position
    recalibrations: tuple[Recalibration, ...] = ()  # applied in turn
    turned: bool = False  # for one use, it gives the risk of the other outcome; never saved

    @property
    def schema(self) -> Schema:
        """The features."""
        return self.plan.schema

    def risk(self, values: Values) -> Risks:
        """Each row's probability of the positive outcome."""
        if len(values) < 2 * ROWS_FOR_A_THREAD:
            return self.recalibrated(self.model.risk(values))
        parts = np.array_split(values, len(values) // ROWS_FOR_A_THREAD)
        return self.recalibrated(np.concatenate(in_threads(self.model.risk, parts)))

    def recalibrated(self, risk: Risks) -> Risks:
        """The method's own risks, after any recalibrations."""
        for line in self.recalibrations:
            risk = sigmoid(line.intercept + line.slope * log_odds(risk))
        return 1 - risk if self.turned else risk
