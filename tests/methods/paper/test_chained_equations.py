import numpy as np
import pytest
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer

from cgain.methods.paper.chained_equations import WIDE, ChainedImputer


def correlated(rows, columns, gaps):
    random = np.random.default_rng(0)
    latent = random.normal(size=(rows, 3)) @ random.normal(size=(3, columns))
    truth = (0.5 + (latent + random.normal(size=(rows, columns)) / 2) / 6).clip(0, 1)
    return np.where(random.random(truth.shape) < gaps, np.nan, truth), truth


def with_odd_columns(x):
    x[:-30, 0] = np.nan
    x[:, 1] = x[:, 1] * 0 + 0.3
    x[:, 2] = x[:, 2].round()
    x[:, 3] = 1 - x[:, 2]
    x[:-30, 4] = np.nan_to_num(x[:-30, 4])  # has gaps only in new rows
    return x


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "x",
    [
        pytest.param(correlated(300, 6, 0.1)[0], id="few gaps"),
        pytest.param(correlated(300, 6, 0.6)[0], id="mostly gaps"),
        pytest.param(correlated(130, 6, 0.95)[0], id="nearly empty"),
        pytest.param(correlated(40, 16, 0.2)[0], id="more columns than rows"),
        pytest.param(correlated(60, 1, 0.2)[0], id="one column"),
        pytest.param(with_odd_columns(correlated(200, 8, 0.3)[0]), id="odd columns"),
    ],
)
def test_it_equals_scikit_learn(x):
    train, new = x[:-30], x[-30:]
    theirs = IterativeImputer(max_iter=20, min_value=0, max_value=1, keep_empty_features=True)
    ours = ChainedImputer(max_rounds=20)
    np.testing.assert_allclose(ours.fit_transform(train), theirs.fit_transform(train), atol=1e-7)
    assert len(ours.rounds_) == theirs.n_iter_
    np.testing.assert_allclose(ours.transform(new), theirs.transform(new), atol=1e-7)


def test_each_row_is_filled_on_its_own_and_known_cells_stay():
    x = correlated(100, 5, 0.4)[0].astype(np.float32)
    x[0] = np.nan
    given = x.copy()
    imputer = ChainedImputer()
    filled = imputer.fit_transform(x)
    np.testing.assert_array_equal(x, given)
    np.testing.assert_array_equal(filled[~np.isnan(x)], x[~np.isnan(x)])
    assert filled.dtype == np.float32
    assert ((filled >= 0) & (filled <= 1)).all()
    one_by_one = np.vstack([imputer.transform(row[None]) for row in x[:10]])
    np.testing.assert_allclose(one_by_one, filled[:10], atol=1e-6)


def test_a_wide_table_is_imputed_far_better_than_by_means():
    x, truth = correlated(400, WIDE + 20, 0.2)
    imputer = ChainedImputer(max_rounds=3).fit(x[:300])
    gaps = np.isnan(x[300:])
    error = (imputer.transform(x[300:]) - truth[300:])[gaps].std()
    assert error < 0.4 * (truth.mean(axis=0) - truth[300:])[gaps].std()
