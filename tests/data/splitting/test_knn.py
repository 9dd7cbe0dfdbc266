import numpy as np
import pytest
from sklearn.impute import KNNImputer

from cgain.data.splitting import knn
from cgain.schema import Column


@pytest.mark.parametrize(("donors", "gaps"), [(300, 0.2), (300, 0.7), (60, 0.95), (3, 0.3)])
def test_it_equals_scikit_learn(donors, gaps, monkeypatch):
    monkeypatch.setattr(knn, "BLOCK_CELLS", 5000)
    random = np.random.default_rng(0)
    x = random.random((donors + 80, 9))
    x[random.random(x.shape) < gaps] = np.nan
    x[:donors, 0] = np.nan
    x[:, 1] = x[:, 2] ** 2
    x[-1] = np.nan
    expected = KNNImputer(keep_empty_features=True).fit(x[:donors]).transform(x)
    found = knn.impute_from_neighbours(x[:donors], x)
    np.testing.assert_allclose(found[:, 1:], expected[:, 1:], atol=1e-12)


def test_neighbours_are_found_on_scaled_columns_and_vote_on_categories():
    schema = (Column("near"), Column("huge"), Column("site", "categorical", ("a", "b", "c")))
    near = np.repeat([0.0, 1.0], 5)
    huge = np.array([0, 1, 1, 1, 1, 0, 0, 0, 0, 1]) * 1e11 + 4e11
    huge[[0, 9]] = 0, 1e12
    site = np.array([0, 0, 2, 2, 2, 1, 1, 1, 1, 1])
    donors = np.column_stack([near, huge, site])
    filled = knn.complete(schema, donors, np.array([[0, 4e11, np.nan]]))
    assert filled.tolist() == [[0, 4e11, 2]]  # the mean code, 1, is what no neighbour has


def test_a_slow_search_is_done_once(monkeypatch):
    monkeypatch.setattr(knn, "CACHED_FROM", 0)
    x = np.random.default_rng(1).random((50, 3))
    x[::4, 1] = np.nan
    schema = tuple(map(Column, "abc"))
    first = knn.complete(schema, x, x)
    assert not np.array_equal(knn.complete(schema, x[:25], x), first)
    monkeypatch.delattr(knn, "impute_from_neighbours")
    np.testing.assert_array_equal(knn.complete(schema, x, x), first)
