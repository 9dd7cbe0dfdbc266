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
    return weighted(_softplus(logit) - logit * target, weight).sum()


def surprise(logits: NDArray[Any], outcome: Flags) -> NDArray[Any]:
    """Minus the log of each outcome's probability."""
    return _softplus(np.where(outcome, -logits, logits))


def _softplus(x: NDArray[Any]) -> NDArray[Any]:
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))  # logaddexp is far slower


def base_logit(outcome: Flags, weight: Values | None = None) -> float:
    """The log odds before any feature is read. One more row of each outcome keeps it finite."""
    controls, cases = np.bincount(outcome, weight, 2) + 1
    return float(np.log(cases / controls))
