"""What the learners share of a binary outcome's likelihood, for rows that may have weights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgain.schema import Flags, Values


def weighted(each_row: NDArray[Any], weight: Values | None) -> NDArray[Any]:
    """(rows, ...), each row times its weight. None counts all rows alike."""
    return each_row if weight is None else (each_row.T * weight).T


def total_log_loss(target: NDArray[Any], logit: Values, weight: Values | None = None) -> float:
    """`target` holds outcomes or risks."""
    softplus = np.maximum(logit, 0) + np.log1p(np.exp(-np.abs(logit)))  # logaddexp is far slower
    return weighted(softplus - logit * target, weight).sum()


def base_logit(outcome: Flags, weight: Values | None = None) -> float:
    """The log odds before any feature is read. One more row of each outcome keeps it finite."""
    controls, cases = np.bincount(outcome, weight, 2) + 1
    return float(np.log(cases / controls))
