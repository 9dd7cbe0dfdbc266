"""Contrasts, on measurements whose relations are planted."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgain.data.encoding import Encoder
from cgain.methods.plus.contrasts import Contrasts
from cgain.schema import Column


def contrasts_of(values):
    encoder = Encoder.fit(tuple(Column(f"x{i}") for i in range(values.shape[1])), values)
    return Contrasts.fit(values, encoder, np.random.default_rng(0)).encode(values)


def closest(features, truth):
    known = ~np.isnan(features)
    pairs = zip(features.T, known.T, strict=True)
    return max(abs(np.corrcoef(cells[rows], truth[rows])[0, 1]) for cells, rows in pairs)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.sampled_from(["difference", "ratio", "sum"]), st.floats(-6, 9), st.floats(0, 0.2))
def test_a_small_difference_is_found_in_any_units(kind, power, gaps):
    rng = np.random.default_rng(0)
    x, small = rng.normal(size=(600, 8)), rng.normal(size=600)
    x[:, 0] = (x[:, 1:4].sum(1) if kind == "sum" else x[:, 1]) + 0.05 * small
    x = np.exp(x / 2) if kind == "ratio" else x
    x[:, 0] *= 10**power
    x[rng.random(x.shape) < gaps] = np.nan
    assert closest(contrasts_of(x), small) > 0.97


@pytest.mark.parametrize("copied", [False, True])
def test_unrelated_or_copied_columns_give_none(copied):
    x = np.random.default_rng(0).normal(size=(80, 60))
    if copied:
        x[:, 0] = 88.4 * x[:, 1]
    assert contrasts_of(x).shape == (80, 0)
