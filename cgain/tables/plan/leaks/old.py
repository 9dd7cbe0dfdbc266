"""Naming the columns that, alone, all but give away the outcome."""

import numpy as np

from cgain.schema import Column, Flags, Schema, Values
from cgain.tables.plan.screening import MANY
from cgain.tables.wording import Wording

LEAK_AUROC = 0.97
_MIN_OF_EACH_CLASS = 5


def likely_leaks(schema: Schema, values: Values, outcome: Flags) -> dict[str, str]:
    """Each such column's name, and the evidence."""
    leaks = {}
    for column, cells in zip(schema, values.T, strict=True):
        seen = ~np.isnan(cells)
        scores = _scores(column, cells[seen], outcome[seen])
        if (auroc := _separation(scores, outcome[seen])) >= LEAK_AUROC and seen.mean() >= 0.25:
            leaks[column.name] = f"its values alone give an AUROC of {auroc:.2f}"
        elif (auroc := _separation(seen.astype(float), outcome)) >= LEAK_AUROC:
            leaks[column.name] = f"its gaps alone give an AUROC of {auroc:.2f}"
    return leaks


def leak_note(column: Column, evidence: str, wording: Wording) -> str:
    as_id = f"If it tells patients apart, use {wording.option('id', column.name)}. "
    return (
        f'"{column.name}" is a likely leak: {evidence}. {as_id * (len(column.levels) > MANY)}'
        f"If it is not known at the time of prediction, use {wording.drop(column.name)}"
    )


def _scores(column: Column, cells: Values, outcome: Flags) -> Values:
    if column.kind != "categorical" or not len(cells):
        return cells
    # Each half of the rows is scored by the other's rates; its own would flatter many levels.
    levels, size = cells.astype(np.int64), len(column.levels)
    half = np.random.default_rng(0).random(len(cells)) < 0.5
    scores = np.empty(len(cells))
    for part in (half, ~half):
        positives = np.bincount(levels[~part], outcome[~part], size) + outcome.mean()
        scores[part] = (positives / (np.bincount(levels[~part], minlength=size) + 1))[levels[part]]
    return scores


def _separation(scores: Values, outcome: Flags) -> float:
    """The AUROC, in whichever direction is the higher."""
    positives, negatives = np.sort(scores[outcome]), np.sort(scores[~outcome])
    if min(len(positives), len(negatives)) < _MIN_OF_EACH_CLASS:
        return 0.5
    below = np.searchsorted(negatives, positives) + np.searchsorted(negatives, positives, "right")
    auroc = float(below.mean() / (2 * len(negatives)))
    return max(auroc, 1 - auroc)
