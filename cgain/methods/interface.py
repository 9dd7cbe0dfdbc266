"""What every method is: settings that can be fitted, giving models of risk and of the gaps."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from cgain.blocks import map_blocks
from cgain.data.encoding import Encoder
from cgain.data.splitting.fold import Part
from cgain.schema import Schema, Values
from cgain.sealed import Arrays
from cgain.training.context import Context

BLOCK_CELLS = 500_000

Risks = NDArray[np.float64]
Presets = dict[str, dict[str, Any]]  # for a data set's `preset`, the settings that go with it


@dataclass(frozen=True, eq=False)
class Task:
    """All that a method may learn from in one fold. Test rows never reach it."""

    schema: Schema
    train: Part
    development: Part
    whole: Part | None = None  # if both are views of it. That spares a long table one copy

    def pooled(self) -> Part:
        """The training rows, and then the development rows."""
        return self.whole or self.train.join(self.development)


class Model(Protocol):
    """A row's result depends on that row alone."""

    def risk(self, values: Values) -> Risks:
        """Each row's probability of the positive outcome."""

    def impute(self, values: Values) -> Values | None:
        """Gaps filled with valid values, observed cells unchanged. None if it fills nothing."""


class SavableModel(Model, Protocol):
    """Plain JSON and arrays describe it whole, and NumPy alone applies it."""

    @property
    def encoder(self) -> Encoder:
        """What it learnt of each column from the training rows."""

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """What the model file keeps. It holds no patient's row."""

    @classmethod
    def restore(cls, schema: Schema, description: dict[str, Any], arrays: Arrays) -> Self:
        """The model that `state` described, in this release or an earlier one."""


@dataclass(frozen=True, eq=False)
class Fit:
    """One trained model, and what was chosen on the way to it."""

    model: Model
    development_risk: Risks  # from weights that were not trained on those rows
    chosen: dict[str, float] = field(default_factory=dict)  # such as the learning rate and epoch


class Method(ABC):
    """A dataclass of settings. Its module imports torch and scikit-learn only inside `fit`."""

    # In presets, stored runs and saved models. A subclass inherits it, and so its presets.
    name: ClassVar[str] = ""
    label: ClassVar[str] = ""  # in tables and figures
    description: ClassVar[str] = ""  # a sentence of the report, less its subject: "is a ..."
    # Its side in the paper's comparison (Eq. 7 and 8), if it has one: "proposed" or "baseline".
    role: ClassVar[str] = ""
    presets: ClassVar[Presets] = {}
    # MODULE:CLASS of its models, if they are a `SavableModel`. Text, so that the import is late.
    saved_as: ClassVar[str | None] = None
    # A module that is slow to import. If `fit` uses `Context.together`, its first step's.
    first_step_needs: ClassVar[str | None] = None
    gives_risk: ClassVar[bool] = True  # an imputer alone learns from no outcome, and gives none
    # Whether `fit` itself learns from the development rows too, and calibrates out of fold.
    cross_fits: ClassVar[bool] = False
    # Raise it when the same settings start to give other results: stored runs are then not reused.
    version: ClassVar[int] = 1
    # Roughly how long a job takes, beside `simple`. Long jobs start first.
    effort: ClassVar[float] = 1

    @abstractmethod
    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """One fit for each task and seed, as `[task][seed]`. Raises TrainingError on divergence."""


def by_blocks(apply: Callable[[Values], NDArray[Any]], values: Values) -> NDArray[Any]:
    """`map_blocks`, with blocks that suit the table's width."""
    return map_blocks(apply, values, block_rows(values.shape[1]))


def block_rows(width: int) -> int:
    """How many rows of this width to work on at a time."""
    return max(BLOCK_CELLS // width, 256)
