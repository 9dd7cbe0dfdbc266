"""Growing boosted trees with scikit-learn, one set for each inner fold."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from cgain.data.encoding import Features
from cgain.errors import require
from cgain.methods.inner_folds import InnerFolds
from cgain.methods.learners.association import strongest, thinned
from cgain.methods.learners.trees import Forest, Split, Tree
from cgain.methods.likelihood import base_logit, weighted
from cgain.schema import Indices, Values

MOST_FEATURES = 300
BINNED_ROWS = 200_000  # scikit-learn finds its bins in a sample of this size
FEWEST_BINNED = 20
BINS = 255  # scikit-learn's
THREADED_CELLS = 1_000_000  # on fewer, threads spend longer waiting than working
PATIENCE = 1.5  # in trees times the learning rate

Grown = tuple[list[Tree], Values]  # the base rate and the trees, and the held-out loss after each


@dataclass
class Boosting:
    """Small trees, added until the held-out rows' log loss stops falling."""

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

    def grow(self, features: Features, folds: InnerFolds, seed: int) -> tuple[Forest, Values]:
        """The members' mean, and each held-out row's logit by the member that holds it out."""
        return self.join([step() for step in self.steps(features, folds, seed)], features, folds)

    def steps(self, features: Features, folds: InnerFolds, seed: int) -> list[Callable[[], Grown]]:
        """The growing of each member, to be done in any order."""
        folds = folds.without_values()
        return [partial(self._grow_one, features, folds, *rows, seed) for rows in folds]

    @staticmethod
    def join(members: list[Grown], features: Features, folds: InnerFolds) -> tuple[Forest, Values]:
        """As `grow`, from the results of the `steps`."""
        # One count serves all: a member's own best would flatter it on its held-out rows.
        longest = max(len(losses) for _, losses in members)
        pooled = sum(np.pad(losses, (0, longest - len(losses)), "edge") for _, losses in members)
        kept = [trees[: np.argmin(pooled) + 1] for trees, _ in members]
        logits = np.zeros(len(features))
        for trees, (_, held) in zip(kept, folds, strict=True):
            logits[held] = Forest.of(trees).logit(features[held])
        return Forest.of([tree for trees in kept for tree in trees], 1 / len(kept)), logits

    def _grow_one(
        self, features: Features, folds: InnerFolds, own: Indices, held: Indices, seed: int
    ) -> Grown:
        from sklearn.ensemble import HistGradientBoostingClassifier

        y, weight, few = folds.outcome[own], folds.weight_of(own), thinned(own)
        usable = self._splittable(features[own])
        sample, costs = (features[few][:, usable], folds.outcome[few]), np.ones(len(usable), int)
        usable = usable[strongest(*sample, costs, MOST_FEATURES, folds.weight_of(few))]
        if y.all() or not y.any() or not len(usable):
            return [Tree([], [base_logit(y, weight)])], np.zeros(1)
        model = HistGradientBoostingClassifier(
            learning_rate=self.learning_rate,
            max_iter=self.trees,
            max_leaf_nodes=self.leaves or min(max(round(len(own) ** 0.5 / 8), 4), 63),
            min_samples_leaf=self.rows_per_leaf,
            max_features=float(self.feature_share),
            l2_regularization=self.l2,
            early_stopping=True,
            n_iter_no_change=math.ceil(PATIENCE / self.learning_rate),
            random_state=int(np.random.default_rng([seed, *held[:1]]).integers(2**31)),
        )
        x = features[np.ix_(own, usable)].astype(float)
        judges = held if len(held) else own
        with _openmp().limit(limits=None if features.size > THREADED_CELLS else 1):
            model.fit(
                x if weight is None else _coarsened(x),
                y,
                weight,
                X_val=features[judges][:, usable],
                y_val=folds.outcome[judges],
                sample_weight_val=folds.weight_of(judges),
            )
        total = weighted(np.ones(len(held)), folds.weight_of(held)).sum()
        return trees_of(model, usable), -model.validation_score_ * total

    def _splittable(self, x: Features) -> Indices:
        """The features that could fill two leaves, and have values in the rows that are binned."""
        observed, least = (~np.isnan(x)).sum(0), (x == np.fmin.reduce(x)).sum(0)
        unusual = np.minimum(observed, len(x) - least)
        binned = observed * BINNED_ROWS / len(x) >= FEWEST_BINNED
        return np.flatnonzero((unusual >= self.rows_per_leaf) & binned)


def _coarsened(x: Values) -> Values:
    """In place, each cell as the nearest of its feature's quantiles, which then serve as bins.

    Given weights, scikit-learn would sort the feature again for each bin.
    """
    for cells in x.T:
        seen = ~np.isnan(cells)
        if len(levels := np.unique(cells[seen])) > BINS:
            levels = np.unique(np.quantile(cells[seen], np.linspace(0, 1, BINS)))
            cells[seen] = levels[np.searchsorted((levels[:-1] + levels[1:]) / 2, cells[seen])]
    return x


@cache
def _openmp() -> Any:
    """Ask for it only once scikit-learn has loaded it. The search is slow."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")


def trees_of(model: Any, features: Indices) -> list[Tree]:
    """A fitted HistGradientBoostingClassifier's trees, which no public attribute gives."""
    trees = [Tree([], [model._baseline_prediction.item()])]
    fields = ["is_leaf", "value", "feature_idx", "num_threshold", "missing_go_to_left"]
    for (predictor,) in model._predictors:
        nodes = predictor.nodes[[*fields, "left", "right"]].tolist()  # parents come first
        tree, leaf_of = Tree([], [0.0]), {0: 0}
        for index, (is_leaf, value, feature, threshold, gaps_stay, left, right) in enumerate(nodes):
            leaf = leaf_of[index]
            if is_leaf:
                tree.values[leaf] = value
            else:
                leaf_of |= {left: leaf, right: len(tree.values)}
                tree.splits.append(Split(leaf, features[feature], threshold, not gaps_stay))
                tree.values.append(0.0)
        trees.append(tree)
    return trees
