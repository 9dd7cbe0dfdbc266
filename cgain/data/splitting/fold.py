"""The rows that one model is trained, chosen and scored on."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cgain.data.cohort import Cohort
from cgain.schema import Flags, Indices, Schema, Values


@dataclass(frozen=True, eq=False)
class Part:
    """The rows of a fold that have one use, such as training."""

    values: Values  # what a method sees
    truth: Values  # the same, before any cell was hidden
    outcome: Flags
    rows: Indices  # each row's position in the cohort; -1 for a row made by SMOTE
    patients: Indices  # equal for the rows of one patient; a SMOTE row has a number of its own
    weight: Values | None = None  # each above 0; None counts all rows alike

    @classmethod
    def of(cls, cohort: Cohort) -> Self:
        """All of a cohort's rows."""
        rows = np.arange(len(cohort.outcome))
        patients = rows if cohort.groups is None else cohort.groups
        return cls(cohort.values, cohort.values, cohort.outcome, rows, patients)

    def take(self, rows: Indices | Flags | slice) -> Self:
        """These rows alone. Their values, with any cells hidden so far, become the truth."""
        values, *others = (each[rows] for each in self._arrays())
        return type(self)(values, values, *others)

    def join(self, other: Self) -> Self:
        """These rows and then the other's. As in `take`, their values become the truth."""
        values, *others = map(np.concatenate, zip(self._arrays(), other._arrays(), strict=True))
        return type(self)(values, values, *others)

    def _arrays(self) -> list[NDArray[Any]]:
        arrays = self.values, self.outcome, self.rows, self.patients, self.weight
        return [each for each in arrays if each is not None]


@dataclass(frozen=True, eq=False)
class Fold:
    """One division of a cohort into rows to train on, to choose on and to test on."""

    schema: Schema  # the cohort's, less any column that feature selection left out
    train: Part
    development: Part
    test: Part
    unseen: Part | None = None  # real patients set aside by the `paper` protocol
