"""Trees in NumPy, against the scikit-learn trees that they were read from."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import HistGradientBoostingClassifier

from cgain.methods.inner_folds import InnerFolds
from cgain.methods.learners.boosting import Boosting, trees_of
from cgain.methods.learners.trees import Forest


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.sampled_from([2, 5, 300]), st.sampled_from([0, 0.3]), st.integers(0, 99))
def test_a_forest_gives_scikit_learns_logits(leaves, gaps, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(1300, 4)).astype(np.float32)
    x[:, 1] = x[:, 1] > 0
    x[:, 2] = 1 + np.finfo(np.float32).eps * rng.integers(4, size=len(x))  # neighbouring floats
    x[:1000][rng.random((1000, 4)) < gaps] = np.nan
    x[1200:][rng.random((100, 4)) < 0.5] = np.nan
    outcome = rng.random(len(x)) < np.where(np.isnan(x[:, 3]) | (x[:, 2] > 1), 0.7, 0.3)
    model = HistGradientBoostingClassifier(max_iter=3, max_leaf_nodes=leaves, min_samples_leaf=1)
    model.fit(x[:1000], outcome[:1000])
    forest = Forest.of(trees_of(model, np.arange(4)))
    np.testing.assert_allclose(forest.logit(x), model.decision_function(x), atol=1e-6)


def test_a_column_that_the_binning_sample_misses_does_no_harm():
    rng, rows = np.random.default_rng(0), 240_000
    x = np.full((rows, 13), np.nan, np.float32)
    x[:, 0] = rng.normal(size=rows)
    for column in range(1, 13):
        x[rng.integers(rows, size=2), column] = 0, 1
    outcome, holder = x[:, 0] > 1, np.where(np.arange(rows) < 1000, 0, -1)
    folds = InnerFolds(x, outcome, np.arange(rows), 1, holder, np.arange(1000))
    _, logits = Boosting(trees=1, rows_per_leaf=1, feature_share=1).grow(x, folds, 0)
    assert logits[:1000][outcome[:1000]].mean() > logits[:1000][~outcome[:1000]].mean() + 0.1


def test_weighted_trees_find_the_heavy_rows_threshold_among_many_values():
    rng, rows = np.random.default_rng(0), np.arange(2000)
    x, heavy = rng.normal(size=(2000, 1)).astype(np.float32), rows % 2 == 0
    outcome, holder = np.where(heavy, x[:, 0] > 1, x[:, 0] < 0), np.where(rows < 400, 0, -1)
    folds = InnerFolds(x, outcome, rows, 1, holder, rows[:400], np.where(heavy, 2, 0.01))
    forest, _ = Boosting(trees=1, leaves=2, feature_share=1).grow(x, folds, 0)
    assert abs(forest.threshold[0, 1] - 1) < 0.03
