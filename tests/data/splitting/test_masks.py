import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgain.data.splitting.masks import plan_hiding
from cgain.data.splitting.settings import MECHANISMS, MissingSettings
from cgain.errors import InputError

VALUES = np.random.default_rng(0).normal(size=(5000, 10))


def hide(values, rate, mechanism, hideable=None, seed=0):
    missing = MissingSettings(rate, mechanism, seed)
    return plan_hiding(values, hideable, missing).choose_cells(values)


def dependence(hidden, values):
    """The correlation of each column's being hidden (rows) with each column's value."""
    standard = (hidden - hidden.mean(axis=0)) / (hidden.std(axis=0) + 1e-9)
    return standard.T @ values / len(values)


@given(
    st.integers(20, 200),
    st.integers(6, 15),
    st.floats(0, 0.5),
    st.sampled_from(MECHANISMS),
    st.integers(0, 1000),
)
def test_exactly_the_rate_of_observed_hideable_cells_is_hidden(rows, width, rate, mechanism, seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, width)).round()
    values[random.random(values.shape) < 0.2] = np.nan
    values[:, 0], values[:, 1] = np.nan, 7
    hideable = np.arange(width) < width - seed % 3
    allowed = ~np.isnan(values) & hideable
    hidden = hide(values, rate, mechanism, hideable, seed)
    assert hidden.sum() == round(rate * allowed.sum())
    assert not (hidden & ~allowed).any()
    assert not (hide(values, rate / 2, mechanism, hideable, seed) & ~hidden).any()


def test_mcar_depends_on_no_value():
    hidden = hide(VALUES, 0.3, "mcar")
    assert np.abs(dependence(hidden, VALUES)).max() < 0.05
    assert np.abs(hidden.mean(axis=0) - 0.3).max() < 0.025
    np.testing.assert_array_equal(hide(-VALUES, 0.3, "mcar"), hidden)
    assert (hide(VALUES, 0.3, "mcar", seed=1) != hidden).any()


def test_mar_depends_only_on_values_that_stay_observed():
    hidden = hide(VALUES, 0.3, "mar")
    whole = ~hidden.any(axis=0)
    strength = dependence(hidden, VALUES)[~whole]
    assert whole.sum() == 2
    assert strength[:, whole].max(axis=1).min() > 0.35
    assert np.abs(strength[:, ~whole]).max() < 0.05
    np.testing.assert_array_equal(hide(np.where(hidden, 99, VALUES), 0.3, "mar"), hidden)


def test_mar_is_driven_by_columns_that_cannot_be_hidden_if_there_are_any():
    hidden = hide(VALUES, 0.9, "mar", hideable=np.arange(10) < 9)
    assert dependence(hidden, VALUES)[:9, 9].min() > 0.2


def test_mnar_depends_on_the_hidden_value_alone():
    strength = dependence(hide(VALUES, 0.3, "mnar"), VALUES)
    assert strength.diagonal().min() > 0.35
    assert np.abs(strength[~np.eye(10, dtype=bool)]).max() < 0.05


@pytest.mark.parametrize(
    ("values", "rate", "mechanism", "message"),
    [
        (VALUES, 0.9, "mar", "cannot be reached with mar.* 80.0%"),
        (VALUES[:, :1], 0.2, "mar", "needs two features"),
        (VALUES, 1.5, "mcar", "rate must be .* not 1.5"),
        (VALUES, -0.1, "mcar", "rate must be .* not -0.1"),
        (VALUES, float("nan"), "mcar", "rate must be .* not nan"),
        (VALUES, 0.2, "MNAR", 'Did you mean "mnar"'),
    ],
)
def test_what_cannot_be_hidden_is_explained(values, rate, mechanism, message):
    with pytest.raises(InputError, match=message):
        hide(values, rate, mechanism)
