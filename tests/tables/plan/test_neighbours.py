import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import NearestNeighbors

from cgain.tables.plan.neighbours import _STRANGER, _nearest


@given(st.integers(4 * _STRANGER, 6000), st.integers(2, 60), st.integers(0, 2**16))
def test_the_nearest_rows_are_as_near_as_scikit_learns(count, width, seed):
    points = np.random.default_rng(seed).normal(size=(count, width))
    rows = np.arange(0, count, 37)
    nearest, distance = _nearest(points, rows)
    found = ((points[nearest] - points[rows, None]) ** 2).sum(axis=2)
    np.testing.assert_allclose(distance**2, found)
    expected, _ = NearestNeighbors().fit(points).kneighbors(points[rows], _STRANGER + 1)
    np.testing.assert_allclose(found, expected[:, 1:] ** 2, atol=1e-3)
