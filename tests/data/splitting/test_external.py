import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgain.data.cohort import Cohort, Grouping
from cgain.data.splitting.protocols import make_folds
from cgain.data.splitting.settings import MissingSettings, SplitSettings
from cgain.errors import InputError
from cgain.schema import Column


def table(role, codes, outcome=None, groups=None):
    codes = np.asarray(codes)
    outcome = np.arange(len(codes)) % 3 == 0 if outcome is None else outcome
    values = np.random.default_rng(0).normal(size=(len(codes), 1))
    column = Grouping("where", tuple(map(str, range(codes.max() + 1))), codes)
    return Cohort(
        "table", (Column("x"),), values, outcome, "y", (), groups=groups, **{role: column}
    )


def folds_of(cohort, protocol="native"):
    return make_folds(cohort, protocol, SplitSettings(), MissingSettings())


def learnt(fold):
    rows = np.concatenate([fold.train.rows, fold.development.rows])
    return rows[rows >= 0]


def sites_tested(sizes):
    codes = np.repeat(np.arange(len(sizes)), sizes)
    return [set(codes[fold.test.rows]) for fold in folds_of(table("site", codes))]


def test_each_site_is_held_out_in_turn():
    assert sites_tested([60, 300, 30, 45, 30, 90, 30]) == [{site} for site in range(7)]


def test_a_tiny_site_joins_the_fold_with_the_fewest_positives():
    assert sites_tested([300, 4, 60]) == [{0}, {1, 2}]


def test_many_sites_share_ten_even_folds():
    assert [len(sites) for sites in sites_tested([30] * 40)] == [4] * 10


@given(st.integers(0, 999), st.integers(2, 30), st.sampled_from(["native", "knn_smote"]))
def test_no_site_or_patient_is_on_both_sides_and_every_row_is_tested_once(seed, sites, protocol):
    random = np.random.default_rng(seed)
    codes, patients = random.integers(0, sites, 150), random.integers(0, 400, 150)
    folds = folds_of(table("site", codes, random.random(150) < 0.4, patients), protocol)
    assert sorted(np.concatenate([fold.test.rows for fold in folds])) == list(range(150))
    for fold in folds:
        assert not set(codes[learnt(fold)]) & set(codes[fold.test.rows])
        assert not set(patients[learnt(fold)]) & set(patients[fold.test.rows])
        assert all(len(set(part.outcome)) == 2 for part in (fold.development, fold.test))


@given(st.integers(0, 999), st.integers(2, 300))
def test_all_that_is_learnt_precedes_all_that_is_tested(seed, times):
    random = np.random.default_rng(seed)
    codes, patients = random.integers(0, times, 300), random.integers(0, 500, 300)
    (fold,) = folds_of(table("time", codes, groups=patients))
    assert codes[learnt(fold)].max() < codes[fold.test.rows].min()
    assert not set(patients[learnt(fold)]) & set(patients[fold.test.rows])


def test_the_latest_three_tenths_are_tested():
    years = np.random.default_rng(0).permutation(np.repeat(np.arange(10), 20))
    (fold,) = folds_of(table("time", years))
    assert set(years[fold.test.rows]) == {7, 8, 9}
    assert len(learnt(fold)) == 140


@pytest.mark.parametrize(
    ("role", "codes", "outcome", "message"),
    [
        ("site", [0] * 60, None, "two values"),
        ("site", [0] * 30 + [1] * 30, np.arange(60) < 10, "two values"),
        ("time", [0] * 60, None, "no later"),
        ("time", range(60), np.arange(60) < 10, "to test on"),
        ("time", range(60), np.arange(60) > 55, "to learn from"),
    ],
)
def test_a_split_that_cannot_be_made_names_its_column(role, codes, outcome, message):
    with pytest.raises(InputError, match=message) as raised:
        folds_of(table(role, codes, outcome))
    assert '"where"' in str(raised.value)
