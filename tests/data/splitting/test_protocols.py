from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from cgain.data.cohort import Cohort
from cgain.data.sources.sepsis import load_sepsis
from cgain.data.splitting.checks import MAX_KNN_ROWS, PROTOCOLS, check_splittable
from cgain.data.splitting.paper import choose_patients
from cgain.data.splitting.protocols import make_folds, protocol_steps
from cgain.data.splitting.settings import MECHANISMS, MissingSettings, SplitSettings
from cgain.data.splitting.smote import synthesise
from cgain.errors import InputError
from cgain.schema import Column

SCHEMA = (
    *map(Column, "abcdef"),
    Column("sex", "binary", ("f", "m")),
    Column("site", "categorical", ("w", "x", "y", "z")),
)
SINGLE, FIVE, NONE = SplitSettings(folds=1), SplitSettings(folds=5), MissingSettings()


def noise(rows=300, positives=60, name="table", gaps=0.2):
    random = np.random.default_rng(0)
    codes = random.integers(0, 2, (rows, 2)) * [1, 3]
    values = np.hstack([random.normal(size=(rows, 6)), codes])
    values[random.random(values.shape) < gaps] = np.nan
    outcome = random.permutation(rows) < positives
    return Cohort(name, SCHEMA, values, outcome, "died", (), source="ward.csv")


def parts(fold):
    return fold.train, fold.development, fold.test


def test_a_single_split_is_80_10_10():
    (fold,) = make_folds(noise(), "native", SINGLE, NONE)
    counts = [(len(part.rows), part.outcome.sum()) for part in parts(fold)]
    assert counts == [(240, 48), (30, 6), (30, 6)]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_every_row_is_tested_once_and_patients_stay_together(protocol):
    cohort = replace(noise(), groups=np.arange(300) // 3 * 5)
    folds = make_folds(cohort, protocol, FIVE, MissingSettings(0.3))
    assert sorted(np.concatenate([fold.test.rows for fold in folds])) == list(range(300))
    for fold in folds:
        patients = [set(part.patients) for part in parts(fold)]
        assert sum(map(len, patients)) == len(set.union(*patients))
        assert len(fold.development.rows) == pytest.approx(24, abs=4)
        for part in parts(fold):
            real, shown = part.rows >= 0, ~np.isnan(part.values)
            source = cohort.values[part.rows[real]]
            assert (part.truth[real] == source)[~np.isnan(source)].all()
            assert (part.outcome[real] == cohort.outcome[part.rows[real]]).all()
            assert (part.values == part.truth)[shown].all()
            assert shown.sum() == pytest.approx(0.7 * np.isfinite(part.truth).sum(), abs=0.51)


@pytest.mark.parametrize("protocol", ["native", "knn_smote"])
@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_nothing_is_fitted_on_a_test_row(protocol, mechanism):
    cohort, missing = noise(), MissingSettings(0.3, mechanism)
    split = SplitSettings(folds=1, min_importance=0.05)
    (before,) = make_folds(cohort, protocol, split, missing)
    values, test = cohort.values.copy(), before.test.rows
    values[test, :6] = 1e6 * cohort.outcome[test, None]
    values[test, 6:] = np.nan, 2
    (after,) = make_folds(replace(cohort, values=values), protocol, split, missing)
    assert after.schema == before.schema != SCHEMA
    np.testing.assert_array_equal(after.train.values, before.train.values)
    np.testing.assert_array_equal(after.development.values, before.development.values)
    assert not np.array_equal(after.test.truth, before.test.truth, equal_nan=True)


@pytest.mark.parametrize("positives", [8, 60, 150, 280])
def test_knn_smote_balances_training_rows_with_valid_values(positives):
    cohort = noise(positives=positives)
    cohort.values[:, 0], cohort.values[:, 1] = np.nan, 5
    cohort.values[:, 2] *= 1e12
    folds = make_folds(cohort, "knn_smote", FIVE, NONE)
    for fold in folds:
        assert fold.train.outcome.mean() == 0.5
        assert min(fold.development.rows.min(), fold.test.rows.min()) >= 0
        for part in parts(fold):
            assert np.isnan(part.values[:, 0]).all()
            assert np.isfinite(part.values[:, 1:]).all()
            assert set(part.values[:, 1]) == {5}
            assert set(part.values[:, 6]) <= {0, 1}
            assert set(part.values[:, 7]) <= {0, 3}
    assert protocol_steps(cohort, "knn_smote", folds)[-1][1] == len(folds[0].train.rows)


def test_a_synthetic_row_lies_between_two_of_its_class():
    values = np.array([[0, 100, 0], [1, 300, 3], [9, 0, 1], [8, 200, 1], [7, 250, 2]], dtype=float)
    made = synthesise((*SCHEMA[:2], SCHEMA[7]), values, np.arange(5) < 2, 50, seed=0)
    assert 0 <= made[:, 0].min() < 0.2 < 0.8 < made[:, 0].max() <= 1
    np.testing.assert_allclose(made[:, 1], 100 + 200 * made[:, 0], rtol=1e-5)
    np.testing.assert_array_equal(made[:, 2], 3 * (made[:, 0] > 0.5))


def test_only_the_papers_protocol_finds_signal_in_noise():
    cohort = noise(rows=6000, positives=435, name="sepsis", gaps=0.05)

    def auroc(train, test):
        model = KNeighborsClassifier(1).fit(np.nan_to_num(train.values), train.outcome)
        return roc_auc_score(test.outcome, model.predict(np.nan_to_num(test.values)))

    (paper,) = make_folds(cohort, "paper", SINGLE, NONE)
    assert auroc(paper.train, paper.test) > 0.65
    assert auroc(paper.train, paper.unseen) == pytest.approx(0.5, abs=0.1)
    for protocol in ("native", "knn_smote"):
        (fold,) = make_folds(cohort, protocol, SINGLE, NONE)
        assert auroc(fold.train, fold.test) == pytest.approx(0.5, abs=0.1)


def test_unseen_patients_are_treated_alike_but_shape_nothing():
    cohort = replace(noise(1000, 80, "sepsis"), hideable=np.arange(8) < 6)
    (fold,) = make_folds(cohort, "paper", SINGLE, MissingSettings(0.4))
    unseen = fold.unseen
    blended = np.concatenate([part.rows for part in parts(fold)])
    assert cohort.outcome[blended[blended >= 0]].sum() == round(80 * 1029 / 2884) == 29
    assert not set(blended) & set(unseen.rows)
    assert unseen.outcome.sum() == 80 - 29
    assert unseen.outcome.mean() == pytest.approx(0.08, abs=0.001)
    assert not np.isnan(unseen.truth).any()
    assert np.isnan(unseen.values[:, :6]).mean() == pytest.approx(0.4, abs=0.001)
    assert not np.isnan(unseen.values[:, 6:]).any()
    outcome = np.concatenate([part.outcome for part in parts(fold)])
    assert outcome.mean() == pytest.approx(5808 / 10587, abs=0.005)
    cohort.values[unseen.rows, :6] = 1e6
    (again,) = make_folds(cohort, "paper", SINGLE, MissingSettings(0.4))
    for one, other in zip(parts(fold), parts(again), strict=True):
        np.testing.assert_array_equal(one.values, other.values)


@pytest.mark.parametrize("septic", [2, 250, 1029, 2451])
def test_unseen_patients_keep_the_true_rate_however_many_are_blended(septic):
    outcome = np.arange(39772) < 2884
    real, unseen, synthetic = choose_patients(outcome, septic, seed=0)
    assert (outcome[real].sum(), (~outcome[real]).sum()) == (septic, 4779)
    assert septic + synthetic == 5808
    assert not set(real) & set(unseen)
    assert outcome[unseen].mean() == pytest.approx(2884 / 39772, abs=1e-4)


def test_paper_is_native_for_other_data():
    paper, native = (make_folds(noise(), p, SINGLE, NONE) for p in ("paper", "native"))
    np.testing.assert_array_equal(paper[0].train.values, native[0].train.values)
    assert paper[0].unseen is None
    assert protocol_steps(noise(), "paper", paper) == []


def test_the_public_data_gives_the_papers_counts(shared_data):
    cohort = load_sepsis(shared_data / "physionet2019.tar.xz")
    folds = make_folds(cohort, "paper", SINGLE, NONE)
    assert [count for _, count in protocol_steps(cohort, "paper", folds)] == [25576, 5808, 10587]
    assert sum(part.outcome.sum() for part in parts(folds[0])) == 5808


def test_feature_selection_keeps_the_planted_column():
    cohort = noise()
    cohort.values[:, 3] += 4 * cohort.outcome
    (fold,) = make_folds(cohort, "native", SplitSettings(1, min_importance=0.25), NONE)
    assert fold.schema == (SCHEMA[3],)
    np.testing.assert_array_equal(fold.test.values[:, 0], cohort.values[fold.test.rows, 3])
    with pytest.raises(InputError, match=r'ward.csv: .* leaves no feature.*"d"'):
        make_folds(cohort, "native", SplitSettings(1, min_importance=0.95), NONE)


@settings(max_examples=150)
@given(st.integers(0, 9), st.integers(3, 30), st.integers(1, 6), st.sampled_from(PROTOCOLS))
def test_what_the_quick_check_admits_has_both_classes_everywhere(ill, well, folds, protocol):
    cohort = noise(ill + well, ill, "sepsis", gaps=0.05)
    try:
        check_splittable(cohort, protocol, SplitSettings(folds))
    except InputError as error:
        assert min(ill, well) < 8
        assert str(error).startswith("ward.csv: ")
        return
    for fold in make_folds(cohort, protocol, SplitSettings(folds), NONE):
        for part in filter(None, (*parts(fold), fold.unseen)):
            assert set(part.outcome) == {False, True}


@pytest.mark.parametrize(
    ("positives", "protocol", "split", "message"),
    [
        (0, "native", FIVE, "ward.csv: there is one class"),
        (4, "native", FIVE, '"died" is 1 for only 4 .* Try split.folds=4'),
        (60, "knn-smote", FIVE, 'Did you mean "knn_smote"'),
    ],
)
def test_impossible_splits_are_explained(positives, protocol, split, message):
    with pytest.raises(InputError, match=message):
        check_splittable(noise(positives=positives), protocol, split)


def test_knn_refuses_more_rows_than_it_can_compare():
    with pytest.raises(InputError, match="Use protocol=native"):
        check_splittable(noise(MAX_KNN_ROWS + 1), "knn_smote", FIVE)
