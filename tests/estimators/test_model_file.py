import json
import os
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from cgain import Classifier, ClassifierGAIN, ClassifierGAINPlus, GAINImputer, load
from cgain.errors import InputError

QUICK = {"epochs": 1, "learning_rates": [0.01], "random_state": 0}
KINDS = [ClassifierGAIN, ClassifierGAINPlus, GAINImputer]
KINDS += [partial(Classifier, method=name) for name in ("simple", "gain")]
# Written in format 1, from the simulated patients of conftest.py. Never write them again.
FIXTURES = Path(__file__).parent / "format_1"
LATER_FIXTURES = FIXTURES.with_name("format_2")  # with what each gave when it was written
OLD_MODEL = FIXTURES / "classifier_gain.cgain"
NEW_PATIENTS = pd.DataFrame(
    {
        "name": ["A", "B", "C"],
        "lactate": [4.5, None, None],
        "pulse": [None, 70, None],
        "smoker": [True, None, None],
        "stage": [2, None, None],
        "ward": [None, "west", None],
    }
)


def assert_same_model(first, second, X):
    pd.testing.assert_frame_equal(
        pd.DataFrame(first.transform(X)), pd.DataFrame(second.transform(X)), check_exact=True
    )
    if hasattr(first, "predict"):
        np.testing.assert_array_equal(first.predict_proba(X), second.predict_proba(X))
        assert first.predict(X).tolist() == second.predict(X).tolist()


def record_of(path):
    with safe_open(path, "numpy") as file:
        return json.loads(file.metadata()["cgain"])


@pytest.mark.parametrize("kind", KINDS)
def test_a_loaded_model_is_the_one_saved(kind, patients, tmp_path):
    X, y = patients
    model = kind(**QUICK, missing_codes=[-999]).fit(X, y)
    model.save(tmp_path / "a")
    loaded = load(tmp_path / "a")
    assert type(loaded) is type(model)
    assert (loaded.epochs, loaded.left_out_) == (1, model.left_out_)
    assert_same_model(model, loaded, X.fillna({"lactate": -999}))
    loaded.save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert record_of(tmp_path / "a")["libraries"]["numpy"] == np.__version__


@settings(max_examples=15)
@given(
    kind=st.sampled_from([ClassifierGAIN, ClassifierGAINPlus, GAINImputer]),
    rows=st.integers(12, 40),
    scale=st.sampled_from([1e-200, 1e-3, 1, 1e30]),
    suffix=st.none() | st.text(st.characters(codec="utf-8"), max_size=5),
    labels=st.sampled_from([(0, 1), (False, True), (-1.0, 2.0), ("007", "é\n"), ("0", "1")]),
)
def test_any_model_survives_saving(tmp_path_factory, kind, rows, scale, suffix, labels):
    random = np.random.default_rng(rows)
    X = np.where(random.random((rows, 3)) < 0.2, np.nan, scale * random.normal(size=(rows, 3)))
    if suffix is not None:
        X = pd.DataFrame(X, columns=[f"{letter}{suffix}" for letter in "abc"])
        X["ward"] = [f"{'xyz'[row % 3]}{suffix}" for row in range(rows)]
    model = kind(**QUICK).fit(X, [labels[row % 2] for row in range(rows)])
    model.save(path := tmp_path_factory.getbasetemp() / "any.cgain")
    assert_same_model(model, load(path), X)


@pytest.mark.parametrize("kind", KINDS)
def test_it_holds_no_patient(kind, patients, tmp_path):
    X, y = patients
    sizes = []
    for copies in (3, 6):
        many = pd.concat([X.assign(lactate=X["lactate"] + copy / 100) for copy in range(copies)])
        kind(**QUICK, batch_size=512).fit(many, pd.concat([y] * copies)).save(tmp_path / "m")
        sizes.append(sum(array.size for array in load_file(tmp_path / "m").values()))
    assert sizes[1] < 1.2 * sizes[0]  # trees grow a little with the rows
    content = (tmp_path / "m").read_bytes()
    assert b"Person" not in content
    inner = many["lactate"].dropna().sort_values().to_numpy()[1:-1]  # the range is kept
    assert not any(value.tobytes() in content or b"%r" % float(value) in content for value in inner)


def test_a_failed_save_leaves_the_old_model(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    (tmp_path / "m").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        load(OLD_MODEL).save(tmp_path / "m")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"m": b"old"}


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(place=st.integers(0, OLD_MODEL.stat().st_size - 1), bit=st.none() | st.integers(0, 7))
def test_a_cut_or_a_flipped_bit_is_noticed(tmp_path, place, bit):
    content = bytearray(OLD_MODEL.read_bytes())
    if bit is None:
        del content[place:]
    else:
        content[place] ^= 1 << bit
    (tmp_path / "m").write_bytes(content)
    with pytest.raises(InputError, match=r"m: .*(damaged|newer)"):
        load(tmp_path / "m")


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    record = json.dumps(record_of(OLD_MODEL) | {"format": 3})
    save_file(load_file(OLD_MODEL), tmp_path / "m", {"cgain": record})
    with pytest.raises(InputError, match=r"format 3, from a newer cgain.*Upgrade"):
        load(tmp_path / "m")


def test_other_files_are_not_models(tmp_path):
    pd.DataFrame({"a": [1]}).to_pickle(tmp_path / "pickle")
    save_file({"weight": np.zeros(3)}, tmp_path / "tensors")
    for name in ("pickle", "tensors"):
        with pytest.raises(InputError, match="not a model that cgain saved"):
            load(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "risks", "lactates"),
    [
        ("classifier_gain", [0.63835, 0.00446, 0.4679], [4.5, 2.47212, 2.96788]),
        ("classifier_gain_plus", [0.94739, 0.00742, 0.23696], [4.5, 1.58238, 2.93588]),
        ("simple", [0.71779, 0.03065, 0.25959], [4.5, 2.92081, 2.92081]),
        ("gain_imputer", None, [4.5, 2.62916, 2.88352]),
    ],
)
def test_format_1_still_gives_the_same_results(name, risks, lactates):
    model = load(FIXTURES / f"{name}.cgain")
    np.testing.assert_allclose(model.transform(NEW_PATIENTS)["lactate"], lactates, atol=1e-4)
    if risks:
        np.testing.assert_allclose(model.predict_proba(NEW_PATIENTS)[:, 1], risks, atol=1e-4)


@pytest.mark.parametrize("path", sorted(LATER_FIXTURES.glob("*.cgain")), ids=lambda path: path.stem)
def test_format_2_still_gives_the_same_results(path):
    model, stored = load(path), json.loads((LATER_FIXTURES / "results.json").read_text())[path.stem]
    assert record_of(path)["format"] == 2
    if "risks" in stored:
        np.testing.assert_allclose(
            model.predict_proba(NEW_PATIENTS)[:, 1], stored["risks"], atol=1e-4
        )
    if "lactates" in stored:
        lactates = model.transform(NEW_PATIENTS)["lactate"]
        np.testing.assert_allclose(lactates, stored["lactates"], atol=1e-4)
