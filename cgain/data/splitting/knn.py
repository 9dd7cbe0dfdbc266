"""Completing rows from their nearest neighbours, as scikit-learn's KNNImputer does, in blocks."""

from collections import defaultdict

import numpy as np

from cgain.blocks import blocks
from cgain.data.cache import cached
from cgain.data.encoding import Encoder, Features
from cgain.schema import Flags, Indices, Schema, Values

NEIGHBOURS = 5
BLOCK_CELLS = 2**22  # distances held at once
CACHED_FROM = 2 * 10**6  # pairs of rows; fewer take no time, and need not be left on disk
VERSION = 1  # raise it when the same rows would be completed otherwise


def complete(schema: Schema, donors: Values, receivers: Values) -> Values:
    """`receivers`, each gap filled with the mean, or the commonest value, of the nearest donors.

    A column that no donor has keeps its gaps.
    """
    encoder = Encoder.fit(schema, donors)
    known, features = encoder.encode(donors), encoder.encode(receivers)
    gaps = np.isnan(features)

    def search() -> dict[str, Values]:
        return {"filled": impute_from_neighbours(known, features)[gaps]}

    if gaps.any():
        slow = len(donors) * len(receivers) >= CACHED_FROM
        found = cached("knn", (VERSION, NEIGHBOURS, known, features), search) if slow else search()
        features[gaps] = found["filled"]
    return np.where(np.isnan(donors).all(axis=0), receivers, encoder.fill(receivers, features))


def impute_from_neighbours(donors: Features | Values, receivers: Features | Values) -> Values:
    """KNNImputer(keep_empty_features=True).fit(donors).transform(receivers)."""
    donor_has, gaps = ~np.isnan(donors), np.isnan(receivers)
    known = np.nan_to_num(donors.astype(np.float64))
    means = known.sum(axis=0) / np.maximum(donor_has.sum(axis=0), 1)
    filled = np.where(gaps, means, receivers)
    # The sum of (x - y)² over shared columns is one product: x²·1 - 2x·y + 1·y², with 0 at gaps.
    donor_terms = np.hstack([donor_has, -2 * known, known**2]).T
    donor_counts = donor_has.T.astype(np.float32)
    panels = [
        (columns, pool, known[np.ix_(pool, columns)])
        for columns in _missing_together(donor_has, gaps)
        if len(pool := np.flatnonzero(donor_has[:, columns[0]]))
    ]
    incomplete = np.flatnonzero(gaps.any(axis=1))
    for block in blocks(len(incomplete), BLOCK_CELLS // max(len(donors), 1)):
        rows = incomplete[block]
        x, has = np.nan_to_num(receivers[rows].astype(np.float64)), ~gaps[rows]
        distances = np.hstack([x**2, x, has]) @ donor_terms
        shared = has.astype(np.float32) @ donor_counts
        if not shared.all():
            distances[shared == 0] = np.inf
        with np.errstate(divide="ignore"):
            distances /= shared
        for columns, pool, offered in panels:
            if len(wanting := np.flatnonzero(~has[:, columns[0]])):
                among = np.empty((len(wanting), len(pool)))
                for place, row in enumerate(wanting):
                    distances[row].take(pool, out=among[place], mode="clip")
                filled[np.ix_(rows[wanting], columns)] = _average_nearest(among, offered)
    return filled


def _missing_together(donor_has: Flags, gaps: Flags) -> list[Indices]:
    """Columns with the same gaps, such as one category's indicators, share their neighbours."""
    panels = defaultdict(list)
    for column in np.flatnonzero(gaps.any(axis=0)).tolist():
        panels[donor_has[:, column].tobytes(), gaps[:, column].tobytes()].append(column)
    return [np.array(columns) for columns in panels.values()]


def _average_nearest(distances: Values, offered: Values) -> Values:
    """The mean of each row's nearest donors, or of all where none shares a column with it."""
    rows = np.arange(len(distances))
    total, count = np.zeros((len(rows), offered.shape[1])), np.zeros((len(rows), 1))
    for _ in range(NEIGHBOURS):  # five passes of argmin are quicker than one of argpartition
        nearest = distances.argmin(axis=1)
        comparable = np.isfinite(distances[rows, nearest])[:, None]
        total += comparable * offered[nearest]
        count += comparable
        distances[rows, nearest] = np.inf
    if count.all():
        return total / count
    return np.where(count > 0, total / np.maximum(count, 1), offered.mean(axis=0))
