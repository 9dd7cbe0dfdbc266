"""Synthetic rows of one class, by SMOTE."""

import numpy as np

from cgain.data.encoding import Encoder
from cgain.schema import Flags, Schema, Values

NEIGHBOURS = 5


def synthesise(schema: Schema, values: Values, of_class: Flags, count: int, seed: int) -> Values:
    """`count` rows, each between a row `of_class` and one of its neighbours in that class.

    `values` is complete, but for columns with no value at all, which stay empty. Neighbours are
    found on scaled features, and a binary or categorical cell is that of the nearer parent.
    """
    synthetic = np.full((count, len(schema)), np.nan)
    if count == 0:
        return synthetic
    from imblearn.over_sampling import SMOTE

    encoder = Encoder.fit(schema, values)
    parents = int(of_class.sum())
    smote = SMOTE(
        sampling_strategy={1: parents + count},
        k_neighbors=min(NEIGHBOURS, parents - 1),
        random_state=seed,
    )
    features, _ = smote.fit_resample(encoder.encode(values), of_class.astype(np.int64))
    made = features[len(values) :]  # imbalanced-learn returns the given rows first
    return np.where(np.isnan(values).all(axis=0), np.nan, encoder.fill(synthetic, made))
