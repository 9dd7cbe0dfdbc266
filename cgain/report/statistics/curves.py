"""ROC, precision-recall and decision curves, averaged as the tables' scores are."""

import numpy as np
from numpy.typing import NDArray

from cgain.metrics import count_by_risk, ratio
from cgain.store.run import Predictions

Curve = tuple[NDArray[np.float64], NDArray[np.float64]]
GRID = np.linspace(0, 1, 201)


def ranking_curves(predictions: Predictions) -> tuple[Curve, Curve]:
    """Sensitivity by false positive rate, and precision by recall: means over seeds and folds."""
    sensitivities, precisions = [], []
    for fold in np.unique(predictions.fold):
        rows = predictions.fold == fold
        outcome = predictions.outcome[rows]
        if outcome.all() or not outcome.any():
            continue
        for risk in predictions.risk[:, rows]:
            true, false = (counts.cumsum() for counts in count_by_risk(outcome, risk))
            recall = true / true[-1]
            sensitivities.append(np.interp(GRID, np.r_[0, false / false[-1]], np.r_[0, recall]))
            precisions.append((true / (true + false))[np.searchsorted(recall, GRID[1:] - 1e-12)])
    if not precisions:
        return (GRID[:0], GRID[:0]), (GRID[:0], GRID[:0])
    roc = np.r_[0, GRID], np.r_[0, np.mean(sensitivities, axis=0)]
    return roc, (GRID[1:], np.mean(precisions, axis=0))


def net_benefit(
    outcome: NDArray[np.bool_], risk: NDArray[np.float64], thresholds: NDArray[np.float64]
) -> NDArray[np.float64]:
    """For each row and seed, true positives less false ones weighted by the threshold's odds."""
    true, false = (
        risk[:, rows].size - np.searchsorted(np.sort(risk[:, rows], axis=None), thresholds)
        for rows in (outcome, ~outcome)
    )
    return (true - false * ratio(thresholds, 1 - thresholds)) / risk.size
