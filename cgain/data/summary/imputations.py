"""The aggregates that a run keeps of one seed's imputations."""

from collections import defaultdict
from typing import Any

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.splitting.fold import Fold
from cgain.data.summary.bins import MIN_SAMPLE, by_outcome, choose_bins, described_rows
from cgain.data.summary.records import FilledFeature
from cgain.schema import Column, Indices, Values


def describe_imputations(
    cohort: Cohort, folds: list[Fold], imputed: list[Values], drawn: list[Values] | None = None
) -> dict[str, Any]:
    """For each feature, histograms by outcome of the filled test cells, and their error.

    `imputed[i]` fills `folds[i].test.values`, and `drawn[i]` does so at random. Only real patients
    count, not SMOTE's blends, and error is taken only against values that were measured.
    """
    described = described_rows(cohort)
    filled = _filled_cells(folds, imputed, described)
    draws = _filled_cells(folds, drawn, described) if drawn else {}
    features: dict[str, FilledFeature] = {}
    for index, column in enumerate(cohort.schema):
        if column.name not in filled:
            continue
        rows, guesses = filled[column.name]
        values = np.ascontiguousarray(cohort.values[:, index])
        if bins := choose_bins(column, values[described], cohort.outcome[described]):
            features[column.name] = {"imputed": by_outcome(bins, guesses, cohort.outcome[rows])}
            if column.name in draws:
                among, sample = draws[column.name]
                features[column.name]["drawn"] = by_outcome(bins, sample, cohort.outcome[among])
            hidden, spread = ~np.isnan(values[rows]), float(np.nanstd(values))
            if len(misses := (guesses - values[rows])[hidden]) >= MIN_SAMPLE and spread:
                error = _error(column, misses, spread)
                features[column.name] |= {"hidden": len(misses), "error": error}
    return {"features": features}


def _filled_cells(
    folds: list[Fold], imputed: list[Values], described: Indices
) -> dict[str, list[Any]]:
    """For each column, the cohort's rows that had a gap there, and what filled it."""
    filled = defaultdict(list)
    for fold, completed in zip(folds, imputed, strict=True):
        gaps = np.isnan(fold.test.values) & np.isfinite(completed)
        gaps &= np.isin(fold.test.rows, described)[:, None]
        for index, column in enumerate(fold.schema):
            where = np.flatnonzero(gaps[:, index])
            if len(where):
                filled[column.name].append((fold.test.rows[where], completed[where, index]))
    return {name: [*map(np.concatenate, zip(*own, strict=True))] for name, own in filled.items()}


def _error(column: Column, misses: Values, spread: float) -> float:
    """RMSE in standard deviations for a number; the share that is wrong for a category."""
    numeric = column.kind == "numeric"
    error = np.sqrt(np.mean(misses**2)) / spread if numeric else np.mean(misses != 0)
    return round(float(error), 4)
