"""X, y and groups keep their meaning on the way in and out. All patients are simulated."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.metrics import get_scorer
from sklearn.model_selection import GroupKFold, cross_validate

import cgain
from cgain import Classifier, DataWarning, GAINImputer
from cgain.cli.main import exit_status

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(200, 3)), columns=["a", "b", "c"])
DIED = X["a"] + RANDOM.normal(size=200) > 0
STATUS = DIED.map({True: "died", False: "survived"})


def quick(**parameters):
    return Classifier(method="logistic", random_state=0, **parameters)


def test_classes_are_sorted_whichever_is_positive(tmp_path):
    quick(positive="died").fit(X, STATUS).save(tmp_path / "m")
    model = cgain.load(tmp_path / "m")
    assert model.classes_.tolist() == ["died", "survived"]
    assert get_scorer("roc_auc")(model, X, STATUS) > 0.75
    assert np.corrcoef(model.predict_proba(X)[:, 0], X["a"])[0, 1] > 0.9
    with pytest.raises(ValueError, match="positive must be"):
        quick(positive="dead").fit(X, STATUS)


def test_an_unstated_positive_value_is_asked_for(tmp_path, capsys):
    with pytest.warns(DataWarning, match="positive="):
        quick().fit(X, STATUS).save(tmp_path / "m")
    X.to_csv(tmp_path / "x.csv", index=False)
    words = ["predict", *(str(tmp_path / name) for name in ("m", "x.csv")), "--out"]
    words.append(str(tmp_path / "o.csv"))
    assert exit_status(words) == 2
    assert "--positive died" in capsys.readouterr().err
    assert exit_status([*words, "--positive", "died"]) == 0
    assert pd.read_csv(tmp_path / "o.csv").corr(numeric_only=True)["risk"]["a"] > 0.9


@pytest.mark.parametrize("names", [[0, 1, 2], [30, 10, 20], [("lab", 1), ("lab", 2), ("hr", 1)]])
def test_any_names_are_matched_by_name(names):
    frame = X.set_axis(pd.Index(names), axis=1)
    model = quick().fit(frame, DIED)
    np.testing.assert_array_equal(
        model.predict_proba(frame.iloc[:, ::-1]), model.predict_proba(frame)
    )
    np.testing.assert_array_equal(model.predict_proba(X.to_numpy()), model.predict_proba(frame))


def test_y_or_groups_in_another_order_is_refused():
    with pytest.raises(ValueError, match="y has the index of X in another order"):
        quick().fit(X, DIED[::-1])
    with pytest.raises(ValueError, match="groups has the index"):
        quick().fit(X, DIED, groups=X["b"][::-1])


def test_one_patient_can_be_a_dict():
    model = quick().fit(X, DIED)
    expected = model.predict_proba(X[:1].assign(b=np.nan))
    patient = {"c": X["c"][0], "b": None, "a": X["a"][0]}
    np.testing.assert_allclose(model.predict_proba(patient), expected)
    np.testing.assert_allclose(model.predict_proba([patient]), expected)


def test_questions_are_warnings_with_a_safe_reading():
    frame = X.assign(later=DIED * 1, coded=X["b"].where(X.index % 9 > 0, -999))
    with pytest.warns(DataWarning, match=r"(?s)later.*missing_codes=\['coded=-999'\]"):
        model = quick().fit(frame, DIED)
    assert (list(model.likely_leaks_), model.plan_["coded"].missing) == (["later"], ("-999",))


@pytest.mark.filterwarnings("error::cgain.DataWarning")
def test_answers_silence_the_warnings():
    frame = X.assign(later=DIED * 1, coded=X["b"].where(X.index % 9 > 0, -999))
    columns = {"later": {"keep": True}, "coded": {"values": [-999]}}
    assert quick(columns=columns).fit(frame, DIED).plan_.vouched[0][0] == "later"


@pytest.mark.parametrize("model", [quick(), GAINImputer(epochs=1)])
def test_groups_reach_fit(model):
    # A value of two patients is a level only if their rows are taken for ten patients.
    frame = X.assign(ward=["rare"] * 20 + ["a", "b"] * 90)
    groups, scoring = np.arange(200) // 10, lambda *_: 0
    with sklearn.config_context(enable_metadata_routing=True):
        how = {"cv": GroupKFold(2), "params": {"groups": groups}, "scoring": scoring}
        fitted = cross_validate(model, frame, DIED, return_estimator=True, **how)["estimator"]
    assert [each.schema_[-1].levels for each in fitted] == [("a", "b")] * 2


def test_transform_copies_what_is_left_out():
    frame = X.mask(X > 1).assign(
        mrn=2**60 + np.arange(200), seen=pd.Series(pd.NaT, X.index, "datetime64[ns]")
    )
    filled = GAINImputer(epochs=1).fit_transform(frame)
    pd.testing.assert_frame_equal(filled[["mrn", "seen"]], frame[["mrn", "seen"]])
    assert filled[["a", "b", "c"]].notna().all(axis=None)


@pytest.mark.parametrize("output", ["default", "polars"])
def test_polars_keeps_its_types(output):
    frame = pl.from_pandas(X.mask(X > 1)).with_columns(
        mrn=pl.Series([None, *range(2**60, 2**60 + 199)]), ward=pl.Series(["a", "b"] * 100)
    )
    filled = GAINImputer(epochs=1).set_output(transform=output).fit_transform(frame)
    assert filled.schema == frame.schema
    assert filled["mrn"].equals(frame["mrn"])
    assert filled["a"].null_count() == filled["a"].is_nan().sum() == 0


def test_one_patient_may_be_a_row_of_a_frame():
    frame = X.assign(ward=pd.Categorical(np.resize(["east", None, "west"], 200)), flag=X["b"] > 0)
    model = quick().fit(frame, DIED)
    for row in (0, 1):
        found = model.predict_proba(frame.iloc[row].iloc[::-1])
        np.testing.assert_allclose(found, model.predict_proba(frame)[[row]], atol=1e-6)
    with pytest.raises(ValueError, match="2-dimensional"):
        model.predict_proba(frame["a"])


def test_an_error_says_what_to_pass_in_python():
    model, patient = quick().fit(X, DIED), {"a": 1.0, "b": "three"}
    with pytest.raises(ValueError, match=r'no column "c".*give None'):
        model.predict_proba(patient)
    with pytest.raises(ValueError, match=r"\n   If it marks a gap: .*b=three.*\n.*set_params"):
        model.predict_proba(patient | {"c": None})
    model.set_params(missing_codes=["b=three"])
    with pytest.warns(DataWarning):
        assert model.predict_proba(patient | {"c": None})[0, 1] > 0.5
