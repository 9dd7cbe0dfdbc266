"""The rows that one model is trained, chosen and scored on."""

from dataclasses import dataclass

from cgain.schema import Flags, Indices, Schema, Values


@dataclass(frozen=True, eq=False)
class Part:
    """The rows of a fold that have one use, such as training."""

    values: Values  # what a method sees
    truth: Values  # the same, before any cell was hidden
    outcome: Flags
    rows: Indices  # each row's position in the cohort; -1 for a row made by SMOTE
    patients: Indices  # equal for the rows of one patient; a SMOTE row has a number of its own


@dataclass(frozen=True, eq=False)
class Fold:
    """One division of a cohort into rows to train on, to choose on and to test on."""

    schema: Schema  # the cohort's, less any column that feature selection left out
    train: Part
    development: Part
    test: Part
    unseen: Part | None = None  # real patients set aside by the `paper` protocol
