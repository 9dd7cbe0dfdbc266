"""What a run keeps of single rows, in a form that does not say whose they are."""

import numpy as np

from cgain.data.cohort import Cohort
from cgain.schema import Indices, Values
from cgain.sealed import checksum
from cgain.store.run import Predictions

FIGURES = 3  # of an existing score that is a risk


def shuffled(predictions: Predictions, cohort: Cohort) -> tuple[Predictions, Indices]:
    """Patients renumbered and reordered within folds, and the order that was applied.

    The cohort's values seed the shuffle, so runs agree on it, and no one without them can undo it.
    """
    seed = int.from_bytes(checksum({"values": np.nan_to_num(cohort.values)}))
    count = max(len(cohort.outcome), predictions.patient.max() + 1)  # SMOTE's rows come last
    numbers = np.arange(count)
    np.random.default_rng(seed).shuffle(numbers[: len(cohort.outcome)])
    patient = numbers[predictions.patient]
    order = np.lexsort((patient, predictions.fold))
    outcome, fold, risk = predictions.outcome, predictions.fold, predictions.risk
    return Predictions(outcome[order], fold[order], patient[order], risk[:, order]), order


def blurred(score: Values) -> Values:
    """A risk to a few figures; points as their ranks from 1, which give the same comparisons."""
    known = ~np.isnan(score)
    distinct, rank = np.unique(score[known], return_inverse=True)
    result = np.full(len(score), np.nan)
    if ((distinct >= 0) & (distinct <= 1)).all():
        result[known] = np.array([float(f"{risk:.{FIGURES}g}") for risk in distinct])[rank]
    else:
        result[known] = rank + 1
    return result
