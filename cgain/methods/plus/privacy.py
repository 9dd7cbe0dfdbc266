"""Keeping a patient's row out of the means and covariances that a saved model holds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgain.schema import Flags, Indices

FEWEST_PATIENTS = 10  # behind any of them


def patients_apart(features: NDArray[Any], seen: Flags, patients: Indices) -> Indices:
    """For each of (features, rows), how many patients have a value other than its median.

    The covariances of a flag that few patients have would spell out their rows.
    """
    counts = np.zeros(len(features), np.int64)
    for index, (cells, own) in enumerate(zip(features, seen, strict=True)):
        if own.any():
            counts[index] = len(np.unique(patients[own & (cells != np.median(cells[own]))]))
    return counts
