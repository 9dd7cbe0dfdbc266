"""Draws from a saved model, for the command and the estimators alike."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np

from cgain.errors import InputError, require
from cgain.methods.plus.generator.model import Generator
from cgain.methods.plus.method import ClassifierGAINPlusMethod
from cgain.saved.apply import Patients
from cgain.saved.model import SavedModel
from cgain.schema import Values


def generator_of(saved: SavedModel) -> Generator:
    """The model's generator of draws. Raises InputError if it has none."""
    if generator := getattr(saved.model, "generator", None):
        return generator
    if saved.method == ClassifierGAINPlusMethod.name:
        raise InputError("This model is from cgain 0.1.0, which gave no draws. Fit it again.")
    raise InputError(
        f"A {saved.method} model gives no draws. Fit {ClassifierGAINPlusMethod.name} instead."
    )


def multiple_imputations(
    saved: SavedModel, patients: Patients, outcome: Values | None, draws: int, seed: int
) -> Iterator[Values]:
    """Completed copies of the cells as they were read. `outcome` is 1, 0 or NaN for each row."""
    require(isinstance(draws, Integral) and draws >= 1, "draws", draws, "a whole number from 1")
    require(seed >= 0, "the seed", seed, "0 or more")
    values, gaps = patients.values, np.isnan(patients.values)
    drawn = generator_of(saved).sample_gaps(values, draws, seed, outcome, independent=True)

    def completed(cells: Values) -> Values:
        filled = values.copy()
        filled[gaps] = cells
        return patients.with_gaps_from(filled)

    return map(completed, drawn)
