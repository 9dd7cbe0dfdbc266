import doctest
import pickle
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from cgain import Classifier, ClassifierGAIN, ClassifierGAINPlus, GAINImputer, PlusImputer
from cgain.errors import InputError

QUICK = {"epochs": 1, "learning_rates": [0.01], "random_state": 0}


@parametrize_with_checks(
    [
        ClassifierGAIN(**QUICK | {"epochs": 4}),
        ClassifierGAINPlus(**QUICK | {"epochs": 4}),
        GAINImputer(**QUICK),
        PlusImputer(random_state=0),
    ],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "repeated rows fall into other folds"
    },
)
def test_scikit_learns_contract(estimator, check):
    check(estimator)


@pytest.fixture(scope="module", params=[ClassifierGAIN, ClassifierGAINPlus])
def fitted(request, patients):
    X, y = patients
    return request.param(epochs=10, random_state=0).fit(X[:300], y[:300])


def test_it_learns_from_a_mixed_frame(fitted, patients):
    X, y = patients
    assert fitted.classes_.tolist() == ["alive", "dead"]
    assert roc_auc_score(y[300:], fitted.predict_proba(X[300:])[:, 1]) > 0.85
    assert fitted.score(X[300:], y[300:]) > 0.75
    assert list(fitted.left_out_) == ["name"]
    assert b"Person" not in pickle.dumps(fitted)


def test_a_rows_result_depends_on_that_row_alone(fitted, patients):
    X, _ = patients
    together = fitted.predict_proba(X)
    shuffled = X.iloc[::-1, ::-1].assign(extra=1).drop(columns="name")
    np.testing.assert_allclose(fitted.predict_proba(shuffled)[::-1], together, atol=1e-9)
    np.testing.assert_allclose(fitted.predict_proba(X[7:8]), together[7:8], atol=1e-9)


def test_transform_fills_gaps_with_valid_values_and_keeps_the_rest(fitted, patients):
    X, _ = patients
    before, filled = X.copy(), fitted.transform(X)
    pd.testing.assert_frame_equal(X, before)
    assert filled.index.equals(X.index)
    assert filled.notna().all(axis=None)
    for name in X:
        seen = X[name].notna()
        assert filled[name][seen].tolist() == X[name][seen].tolist()
    for name in ("smoker", "stage", "ward"):
        assert set(filled[name]) == set(X[name].dropna())
    assert filled["lactate"].between(X["lactate"].min(), X["lactate"].max()).all()
    assert filled["stage"].dtype == X["stage"].dtype


def test_one_row_with_nothing_known(fitted, patients):
    row = pd.DataFrame([dict.fromkeys(patients[0], np.nan) | {"name": "A", "ward": "new"}])
    assert 0 < fitted.predict_proba(row)[0, 1] < 1
    filled = fitted.transform(row).iloc[0]
    assert filled["ward"] == "new"
    assert filled.notna().all()


def test_an_absent_feature_is_named(fitted, patients):
    with pytest.raises(InputError, match='no column "pulse"'):
        fitted.predict(patients[0].drop(columns="pulse"))


@pytest.mark.parametrize(
    "labels",
    [
        np.array([False, True] * 10),
        [-1, 7] * 10,
        pd.Series([False, True] * 10, dtype="boolean"),
        pd.Series([0, 1] * 10, dtype="Int64"),
        pd.Series(["a", "b"] * 10, dtype="category"),
    ],
)
def test_labels_of_any_type(labels):
    X = np.random.default_rng(0).normal(size=(20, 2))
    model = ClassifierGAIN(**QUICK).fit(X, labels)
    assert model.classes_.tolist() == list(labels)[:2]
    assert 0 <= model.score(X, labels) <= 1


def test_imputer_beats_the_mean_on_new_rows_and_keeps_an_empty_column():
    random = np.random.default_rng(0)
    truth = random.normal(size=(700, 1)) + 0.3 * random.normal(size=(700, 5))
    X = np.where(random.random(truth.shape) < 0.2, np.nan, truth)
    X[:, 0] = np.nan
    filled = GAINImputer(random_state=0).fit(X[:500]).transform(X[500:])
    assert (filled[:, 0] == 0).all()
    errors = (filled - truth[500:])[:, 1:][np.isnan(X[500:, 1:])]
    assert np.sqrt(np.mean(errors**2)) < 0.7  # the mean's is 1.04


def test_a_test_that_one_patient_had_is_filled_within_its_range():
    X = np.where(np.eye(40), 37.5, np.nan)  # some of these rows are drawn as development rows
    X = np.column_stack([np.arange(80) % 7, np.vstack([X, X * np.nan])])
    assert (GAINImputer(**QUICK).fit_transform(X)[:, 1:] == 37.5).all()


def test_in_a_pipeline_a_search_and_parallel_cross_validation(patients):
    X, y = patients
    X = X[["lactate", "pulse", "smoker"]]
    pipeline = make_pipeline(GAINImputer(**QUICK), LogisticRegression())
    pipeline.set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"gainimputer__epochs": np.array([1, 2])}, cv=2).fit(X, y)
    assert search.best_score_ > 0.75
    assert list(search.best_estimator_[0].transform(X)) == list(X)
    serial, parallel = (cross_val_score(pipeline, X, y, cv=2, n_jobs=n) for n in (1, 2))
    np.testing.assert_allclose(serial, parallel)


def test_random_states_are_left_alone(patients):
    def states():
        legacy = np.random.get_state()  # noqa: NPY002
        return pickle.dumps((random.getstate(), legacy, torch.get_rng_state().numpy()))

    before = states()
    ClassifierGAIN(epochs=1).fit(*patients).predict(patients[0])
    ClassifierGAINPlus(epochs=1).fit(*patients).predict(patients[0])
    GAINImputer(epochs=1).fit_transform(patients[0])
    assert states() == before


def test_a_fresh_process_prints_nothing_and_writes_nothing(tmp_path):
    code = (
        "import cgain, numpy as np; X = np.arange(60.).reshape(30, 2)\n"
        "for name in ('ClassifierGAIN', 'ClassifierGAINPlus', 'GAINImputer'):\n"
        "    getattr(cgain, name)(epochs=1).fit(X, [0, 1] * 15).transform(X)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not list(tmp_path.iterdir())


def test_messages_name_python_arguments():
    X = pd.DataFrame({"k": ["4.1", "hemolysed", "3.9", "5"] * 5})
    with pytest.raises(InputError, match=r"missing_codes=\['k=hemolysed'\]"):
        GAINImputer(**QUICK).fit(X)
    filled = GAINImputer(**QUICK, missing_codes=["hemolysed"]).fit_transform(X)
    assert 3.9 <= filled[1, 0] <= 5
    with pytest.raises(InputError, match='Did you mean "dropout"'):
        GAINImputer(settings={"dropuot": 0}).fit(X)


def test_parameters_of_the_wrong_type_are_named(patients):
    with pytest.raises(InputError, match="epochs must be a whole number"):
        GAINImputer(epochs=2.5).fit(patients[0])
    with pytest.raises(InputError, match="learning_rates must be a number"):
        GAINImputer(learning_rates=["0.1"]).fit(patients[0])
    model = GAINImputer(epochs=np.int64(1), learning_rates=0.01).fit(patients[0])
    assert model.saved_.settings["learning_rates"] == [0.01]


def test_a_masked_cell_is_a_gap():
    X = np.ma.masked_equal([[10, 1], [-1, 2], [30, 3], [20, 4]] * 5, -1)
    assert 10 <= GAINImputer(**QUICK).fit_transform(X)[1, 0] <= 30


@pytest.mark.parametrize(
    "kind", [Classifier, ClassifierGAIN, ClassifierGAINPlus, GAINImputer, PlusImputer]
)
def test_help_explains_every_parameter_with_an_example_that_runs(kind, patients):
    assert all(f"\n{name} : " in kind.__doc__ for name in kind().get_params())
    names = {"X": patients[0][:60], "y": patients[1][:60], kind.__name__: kind}
    for example in doctest.DocTestParser().get_examples(kind.__doc__):
        exec(example.source, names)
    assert len(names.get("risk", names.get("filled"))) == 60
