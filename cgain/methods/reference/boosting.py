"""Gradient-boosted trees on the raw gaps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cgain.errors import require
from cgain.methods.interface import Fit, Method, Task
from cgain.methods.reference.scikit import fit_each
from cgain.training.context import Context
from cgain.training.replica import Rows

PATIENCE = 40


@dataclass
class BoostingMethod(Method):
    """Small, slow-learning trees, added until the development rows' log loss stops falling."""

    name = "boosting"
    label = "Boosting"
    description = "is gradient-boosted trees, which take gaps as they are"

    learning_rate: float = 0.04
    trees: int = 1000  # at most
    leaves: int | None = None  # None suits the table's size
    rows_per_leaf: int = 20
    feature_share: float = 0.3  # considered at each split
    l2: float = 5.0

    def __post_init__(self) -> None:
        rate, share, leaves = self.learning_rate, self.feature_share, self.leaves
        require(0 < rate < math.inf, "learning_rate", rate, "above 0")
        require(self.trees >= 1, "trees", self.trees, "at least 1")
        require(leaves is None or leaves >= 2, "leaves", leaves, "at least 2")
        require(self.rows_per_leaf >= 1, "rows_per_leaf", self.rows_per_leaf, "at least 1")
        require(0 < share <= 1, "feature_share", share, "above 0 and at most 1")
        require(0 <= self.l2 < math.inf, "l2", self.l2, "0 or more")

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        return fit_each(tasks, seeds, context, self._learn)

    def _learn(self, train: Rows, development: Rows, seed: int) -> tuple[Any, dict[str, float]]:
        from sklearn.ensemble import HistGradientBoostingClassifier

        trees = HistGradientBoostingClassifier(
            learning_rate=self.learning_rate,
            max_iter=self.trees,
            max_leaf_nodes=self.leaves or min(max(round(len(train) ** 0.5 / 8), 4), 63),
            min_samples_leaf=self.rows_per_leaf,
            max_features=float(self.feature_share),
            l2_regularization=self.l2,
            early_stopping=True,
            n_iter_no_change=PATIENCE,
            random_state=seed,
        )
        trees.fit(
            train.features, train.outcome, X_val=development.features, y_val=development.outcome
        )
        return trees, {"trees": float(trees.n_iter_)}
