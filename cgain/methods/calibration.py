"""Correcting risks by a line through their logits, fitted to rows that were held out."""

import numpy as np

from cgain.metrics import RISK_FLOOR, calibration, calibration_intercept
from cgain.schema import Flags, Values
from cgain.training.arrays import sigmoid

SLOPE_DOUBT = 30  # the rows of the rarer class at which a fitted slope is half believed


def logit(risk: Values) -> Values:
    """The log odds, kept finite."""
    risk = risk.clip(RISK_FLOOR, 1 - RISK_FLOOR)
    return np.log(risk / (1 - risk))


def fit_calibration(outcome: Flags, logits: Values) -> Values:
    """Platt's slope and intercept. The slope stays positive, and near 1 on little evidence."""
    rarer = min(outcome.sum(), (~outcome).sum())
    if not rarer:
        return np.array([1.0, 0.0])
    fitted = np.nan_to_num(calibration(outcome, sigmoid(logits))[0], nan=1).clip(0, 2)
    slope = (rarer * fitted + SLOPE_DOUBT) / (rarer + SLOPE_DOUBT)
    return np.array([slope, calibration_intercept(outcome, slope * logits)])
