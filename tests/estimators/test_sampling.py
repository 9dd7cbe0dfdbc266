from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cgain


@pytest.fixture(scope="module")
def model(patients):
    return cgain.ClassifierGAINPlus(epochs=1, random_state=0).fit(*patients)


def test_copies_keep_the_table_and_differ_in_its_gaps(model, patients):
    X, y = patients
    X = X.assign(note="kept")[["note", *reversed(X.columns)]]
    copies = model.sample(X, y, draws=3)
    assert len(copies) == 3
    for copy in copies:
        assert copy.index.equals(X.index) and copy.columns.equals(X.columns)
        assert copy.notna().all(axis=None)
        assert all((copy[name] == X[name])[X[name].notna()].all() for name in X)
        assert (copy.pulse % 1 == 0).all() and set(copy.ward) == {"east", "north", "west"}
        assert copy.stage.dtype == X.stage.dtype
    assert (copies[0].lactate != copies[1].lactate).equals(X.lactate.isna())


def test_the_outcome_pulls_the_draws_its_way_and_an_unknown_one_does_not(model, patients):
    X = patients[0].iloc[[0] * 300].assign(lactate=np.nan, pulse=np.nan)
    y = np.repeat(["dead", None, "alive"], 100)
    dead, unknown, alive = np.mean([c.lactate for c in model.sample(X, y, 5)], 0).reshape(3, -1)
    assert dead.mean() - 0.5 > unknown.mean() > alive.mean() + 0.2
    assert unknown.mean() == pytest.approx(3, abs=0.2)


def test_a_seed_fixes_a_rows_draws_in_any_company_and_after_loading(model, patients, tmp_path):
    X = patients[0][patients[0].lactate.notna()]
    model.save(tmp_path / "model")
    some = X.iloc[::-3]
    whole, part = model.sample(X, draws=2)[1], cgain.load(tmp_path / "model").sample(some, draws=2)
    pd.testing.assert_frame_equal(whole.loc[some.index], part[1], check_dtype=False)
    assert not whole.equals(model.sample(X, draws=2, random_state=1)[1])


def test_the_generator_alone_draws_arrays_and_takes_no_outcome(patients):
    X = patients[0][["lactate", "pulse"]].to_numpy(float, na_value=np.nan)
    imputer = cgain.PlusImputer(random_state=0).fit(X)
    for filled in (*imputer.sample(X, draws=2), imputer.transform(X)):
        assert filled.shape == X.shape
        assert np.corrcoef(filled.T)[0, 1] > 0.95
    with pytest.raises(ValueError, match="without an outcome"):
        imputer.sample(X, patients[1])


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        (lambda y: {"y": y[:5]}, "y has 5"),
        (lambda y: {"y": y[::-1]}, "another order"),
        (lambda y: {"y": y.replace("dead", "died")}, "'died'"),
        (lambda y: {"draws": 0}, "draws"),
        (lambda y: {"draws": 2.5}, "draws"),
        (lambda y: {"random_state": -1}, "random_state"),
    ],
)
def test_bad_arguments_are_named(model, patients, stated, message):
    with pytest.raises(ValueError, match=message):
        model.sample(patients[0], **stated(patients[1]))


@pytest.mark.filterwarnings("ignore::cgain.DataWarning")
@pytest.mark.parametrize(
    ("name", "message"), [("classifier_gain_plus", "0.1.0"), ("simple", "gives no draws")]
)
def test_a_model_that_cannot_draw_says_so(name, message):
    old = cgain.load(next(Path(__file__).parents[1].rglob(f"format_1/{name}.cgain")))
    with pytest.raises(ValueError, match=message):
        old.sample(np.full((1, old.n_features_in_), np.nan))
