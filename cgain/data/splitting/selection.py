"""The paper's feature selection: keep the columns on which a random forest relies."""

import numpy as np

from cgain.data.cache import cached
from cgain.data.encoding import Encoder
from cgain.errors import InputError
from cgain.schema import Flags, Indices, Schema, Values

TREES = 100
ROWS_PER_TREE = 10_000
VERSION = 1  # raise it when the same rows would give other importances


def select_features(
    schema: Schema, values: Values, outcome: Flags, min_importance: float, seed: int
) -> Indices:
    """The columns with more than `min_importance` of the forest's total; all of them at 0."""
    if min_importance == 0:
        return np.arange(len(schema))
    encoder = Encoder.fit(schema, values)
    features = encoder.encode(values)

    def grow_forest() -> dict[str, Values]:
        from sklearn.ensemble import RandomForestClassifier

        sample = min(len(values), ROWS_PER_TREE)
        forest = RandomForestClassifier(TREES, max_samples=sample, random_state=seed)
        return {"importance": forest.fit(features, outcome).feature_importances_}

    found = cached("forest", (VERSION, features, outcome, seed), grow_forest)
    importance = np.bincount(encoder.column, found["importance"], minlength=len(schema))
    if importance.max() <= min_importance:
        raise InputError(
            f"split.min_importance={min_importance} leaves no feature: the most important, "
            f'"{schema[importance.argmax()].name}", has {importance.max():.3f}.'
        )
    return np.flatnonzero(importance > min_importance)
