"""A fitted model, with all that is needed to apply it to a new table."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from cgain.methods.interface import Risks, SavableModel
from cgain.metrics import log_odds
from cgain.saved.profile import Profile
from cgain.schema import Schema, Values
from cgain.tables.categories import level_positions
from cgain.tables.plan.entries import Plan
from cgain.tables.plan.outcome import ask_for_positive
from cgain.tables.plan.questions import OpenQuestions
from cgain.tables.text import category_key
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

    @property
    def labels(self) -> tuple[str, str]:
        """The negative and the positive value, as text."""
        return str(self.negative), str(self.positive)

    def place_of(self, value: str | None, source: str) -> int | None:
        """Which of `labels` a user's `value` spells, if either.

        Raises OpenQuestions if that leaves the event unknown. `source` is for its message.
        """
        place = None if value is None else level_positions(self.labels).get(category_key(value))
        if place is None and not self.stated:
            question = ask_for_positive(self.name, self.labels, "the model was not told the event")
            raise OpenQuestions(source, [question])
        return place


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

    def turned_round(self) -> Self:
        """The same model, as one that gives the risk of its other outcome."""
        assert self.outcome is not None
        other = replace(
            self.outcome, negative=self.outcome.positive, positive=self.outcome.negative
        )
        return replace(self, outcome=other, turned=not self.turned)

    def with_recalibration(self, line: Recalibration) -> Self:
        """The model to save, given a line through its risks. It is no longer turned round."""
        if self.turned:
            mirrored = replace(line, intercept=-line.intercept, events=line.rows - line.events)
            return self.turned_round().with_recalibration(mirrored)
        return replace(self, recalibrations=(*self.recalibrations, line))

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
