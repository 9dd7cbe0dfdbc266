"""Draws, against tables whose true conditionals are known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit

from cgain.methods.plus.generator.fit import fit_generator
from cgain.methods.plus.generator.model import Generator
from cgain.schema import Column

SCHEMA = (
    Column("age", decimals=0),
    Column("lactate", decimals=2),
    Column("bent"),
    Column("smoker", "binary", ("no", "yes")),
    Column("cigarettes", decimals=0),
    Column("coma", decimals=0, grades=(3, 8, 15)),
    Column("ward", "categorical", tuple("abcd")),
)
AGE, LACTATE, BENT, SMOKER, CIGARETTES, COMA, WARD = range(7)


def patients(rows, seed):
    rng = np.random.default_rng(seed)
    z, e = rng.normal(size=rows), rng.normal(size=(5, rows))
    smoker = e[0] - z / 2 > 0.5
    columns = [
        (60 + 12 * z).round(),
        np.exp(0.6 * z + 0.5 * e[1]).round(2),
        z**2 + 0.3 * e[2],
        smoker,
        smoker * rng.integers(5, 40, rows),
        np.array([15, 8, 3])[np.digitize(z + e[3], [0.5, 1.8])],
        np.array([2, 0, 3, 1])[np.digitize(z + 0.4 * e[4], [-0.8, 0, 1])],
    ]
    return np.column_stack(columns).astype(float)


def hide(values, share, seed=0):
    return np.where(np.random.default_rng(seed).random(values.shape) < share, np.nan, values)


def fit(schema, values, outcome=None, groups=None):
    return fit_generator(
        schema, values, outcome, np.arange(len(values)) if groups is None else groups, 0
    )


@pytest.fixture(scope="module")
def generator():
    values = patients(2000, 0)
    return fit(SCHEMA, hide(values, 0.15), values[:, LACTATE] > 2)


@pytest.fixture(scope="module")
def invented(generator):
    return generator.sample(np.full((4000, 7), np.nan), 1, independent=True)[0]


def test_whole_rows_have_the_true_margins_and_correlations(invented):
    truth = patients(20_000, 1)
    for drawn, real in zip(invented.T, truth.T, strict=True):
        assert stats.ks_2samp(drawn, real).statistic < 0.05
    np.testing.assert_allclose(stats.spearmanr(invented)[0], stats.spearmanr(truth)[0], atol=0.1)
    assert set(invented[:, COMA]) == {3, 8, 15}
    assert set(invented[:, WARD]) == {0, 1, 2, 3}
    assert (invented[:, LACTATE] == invented[:, LACTATE].round(2)).all()
    assert (invented[:, LACTATE] > 0).all()


def test_whole_rows_keep_a_bend_and_a_structural_zero(invented):
    assert np.corrcoef((invented[:, AGE] - 60) ** 2, invented[:, BENT])[0, 1] > 0.8
    assert ((invented[:, CIGARETTES] > 0) == invented[:, SMOKER]).all()


def test_only_true_exclusions_are_found_and_a_row_that_breaks_one_is_still_drawn(generator):
    found = generator.exclusions
    assert (found.broken(patients(5000, 5)) > 0).mean() < 0.005
    odd = np.array([[np.nan, np.nan, 1, 0, 20, 15, 0]])
    assert found.broken(odd) > 0
    assert np.isfinite(generator.sample(odd, 3)).all()


def test_ranges_cover_hidden_values_as_often_as_they_claim(generator):
    truth = patients(500, 2)[:, :3]
    values = hide(patients(500, 2), 0.6)
    low, high = np.quantile(generator.sample(values, 100)[..., :3], [0.05, 0.95], 0)
    assert 0.86 < ((low <= truth) & (truth <= high))[np.isnan(values[:, :3])].mean() < 0.94


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.floats(0, 1), st.integers(1, 25), st.booleans(), st.booleans())
def test_a_row_keeps_its_cells_and_ignores_the_others(generator, seed, share, draws, own, guided):
    values, chosen = hide(patients(12, seed), share, seed), [7, 2, 9]
    values[:, BENT] = np.arange(12) / 4  # no two rows are the same
    outcome = np.tile([0, 1, np.nan], 4) if guided else np.full(12, np.nan)
    drawn = generator.sample(values, draws, seed, outcome, own)
    assert np.isfinite(drawn).all()
    assert ((drawn == values) | np.isnan(values)).all()
    some = generator.sample(values[chosen], draws, seed, outcome[chosen], own)
    np.testing.assert_array_equal(some, drawn[:, chosen])


def test_identical_rows_share_their_noise_only_when_asked_to(generator):
    twins = np.tile([60, *[np.nan] * 6], (2, 1))
    shared, own = (generator.sample(twins, 300, independent=flag)[..., BENT] for flag in (0, 1))
    np.testing.assert_array_equal(*shared.T)
    assert abs(stats.spearmanr(*own.T)[0]) < 0.15
    assert (generator.sample(twins, 300, seed=1)[..., BENT] != shared).any()


def test_restored_generator_draws_the_same(generator):
    values, restored = hide(patients(9, 3), 0.5), Generator.restore(SCHEMA, generator.arrays())
    both = (each.sample(values, 5, outcome=np.ones(9)) for each in (generator, restored))
    np.testing.assert_array_equal(*both)


def test_guided_draws_restore_a_bend_and_an_interaction_though_gaps_depend_on_the_outcome():
    from sklearn.linear_model import LogisticRegression

    def coefficients(x):
        terms = np.column_stack([x, x[:, 0] ** 2, x[:, 0] * x[:, 1]])
        return LogisticRegression(C=100).fit(terms, outcome).coef_[0]

    rng = np.random.default_rng(0)
    x = rng.multivariate_normal([0, 0], [[1, 0.3], [0.3, 1]], 4000)
    outcome = rng.random(4000) < expit(-1.5 + x[:, 0] * (0.7 + 0.5 * x[:, 0] + 0.8 * x[:, 1]))
    values = x.copy()
    values[rng.random(4000) < 0.3 + 0.3 * outcome, 0] = np.nan
    generator = fit((Column("a"), Column("b")), values, outcome)
    guided, blind = (
        np.mean([coefficients(each) for each in generator.sample(values, 10, 0, y, True)], 0)
        for y in (outcome, None)
    )
    np.testing.assert_allclose(guided, coefficients(x), atol=0.12)
    assert (blind < coefficients(x) - 0.2)[[0, 2, 3]].all()


def test_draws_carry_the_doubt_about_the_parameters():
    """With 100 of 400 values seen, the completed mean's posterior variance is known."""
    seen = np.random.default_rng(0).normal(size=100)
    values = np.append(seen, np.full(300, np.nan))[:, None]
    variances = [
        fit_generator((Column("a"),), values, None, np.arange(400), seed)
        .sample(values, 20, seed, independent=True)
        .mean(1)
        .var(ddof=1)
        for seed in range(4)
    ]
    assert np.mean(variances) == pytest.approx(seen.var() * (1 / 100 - 1 / 400), rel=0.45)


def test_expected_values_beat_the_mean(generator):
    truth = patients(300, 4)
    values = truth.copy()
    values[:, [LACTATE, WARD]] = np.nan
    filled = generator.impute(values)
    best = np.exp(0.6 * (truth[:, AGE] - 60) / 12 + 0.5**2 / 2)
    assert np.abs(filled[:, LACTATE] / best - 1).mean() < 0.12
    assert (filled[:, WARD] == truth[:, WARD]).mean() > 0.6


def test_no_array_holds_what_few_patients_have():
    rng = np.random.default_rng(0)
    groups = np.arange(600) // 3
    values = np.column_stack([rng.normal(size=(200, 2))[groups], groups < 4])
    generator = fit((Column("a"), Column("b"), SCHEMA[SMOKER]), values, groups % 2 == 0, groups)
    assert [sorted(mixture.latents) for mixture in generator.mixtures] == [[0, 1]]
    held = np.intersect1d(
        values[:, :2], np.concatenate([*map(np.ravel, generator.arrays().values())])
    )
    assert set(held) <= {*values[:, :2].min(0), *values[:, :2].max(0)}


def test_a_wide_table_is_cut_between_its_groups_of_related_columns(monkeypatch):
    monkeypatch.setattr("cgain.methods.plus.generator.fit.MOST_IN_A_BLOCK", 4)
    monkeypatch.setattr("cgain.methods.plus.generator.fit.MOST_LINKED", 12)
    rng = np.random.default_rng(0)
    values = np.tile(rng.normal(size=(300, 3)), 4) + 0.3 * rng.normal(size=(300, 12))
    values = np.c_[values, hide(rng.normal(size=300), 0.5)]
    schema = tuple(Column(f"x{index}") for index in range(13))
    generator = Generator.restore(schema, fit(schema, values).arrays())
    filled = generator.impute(np.where(np.arange(13) < 3, np.nan, values))
    assert np.isfinite(filled).all()
    assert ((filled - values)[:, :3].std(0) < 0.45).all()


def odd_columns(rng):
    values = rng.normal(size=(300, 5))
    values[:, 0], values[:, 1], values[3:, 2], values[:, 3] = 7, np.nan, np.nan, 1e12 + values[:, 3]
    return values


ODD = {
    "constant, empty, rare and huge columns": odd_columns,
    "nothing to link": lambda rng: rng.normal(size=(6, 2)),
    "copies of one column": lambda rng: rng.normal(size=(300, 1)).repeat(4, 1),
    "95% gaps": lambda rng: hide(rng.normal(size=(300, 6)), 0.95),
    "900 levels": lambda rng: np.c_[rng.normal(size=2000), rng.integers(900, size=2000)],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", ODD)
def test_odd_tables_give_valid_draws(case):
    values = ODD[case](np.random.default_rng(0))
    schema = [Column(f"x{index}") for index in range(values.shape[1])]
    if case == "900 levels":
        schema[1] = Column("code", "categorical", tuple(map(str, range(901))))
    generator = fit(tuple(schema), values, np.arange(len(values)) % 3 == 0)
    new = hide(values[:6], 0.5)
    new[0], new[1, -1] = np.nan, 900
    drawn = generator.sample(new, 3, outcome=np.ones(6), independent=True)
    assert np.isfinite(drawn).all()
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    assert not (((drawn < low) | (drawn > high)) & np.isnan(new)).any()
    if case == "900 levels":
        assert np.isin(drawn[:, 0, 1], values[:, 1]).all()


def test_draws_depend_on_neither_the_layout_nor_the_blocks(generator, monkeypatch):
    values = hide(patients(60, 1), 0.3)
    expected = generator.sample(values, 1)
    assert not np.isnan(expected).any()
    monkeypatch.setattr("cgain.methods.plus.generator.model.BLOCK_CELLS", 5000)
    np.testing.assert_array_equal(generator.sample(np.asfortranarray(values), 1), expected)
