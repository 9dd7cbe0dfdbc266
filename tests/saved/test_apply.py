"""New patients are checked alike by the commands and by Python. All patients are simulated."""

import stat
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cgain
from cgain.cli.main import exit_status
from cgain.saved.plausibility import is_code, is_slip
from cgain.saved.profile import profile_column, rows_digest
from cgain.saved.shifts import other_units
from cgain.schema import Column


def ward(rows, seed, sickness=0.0):
    rng = np.random.default_rng(seed)
    severity = rng.normal(sickness, 1, rows)

    def tied(weight):
        return weight * severity + (1 - weight**2) ** 0.5 * rng.normal(size=rows)

    frame = pd.DataFrame(
        {
            "age": (62 + 15 * tied(0.4)).clip(18, 98).round(),
            "temperature": (37.2 + 0.7 * tied(0.3)).round(1),
            "bilirubin": np.exp(0.8 * tied(0.8)).round(1),
            "enzyme": np.exp(3.5 + tied(0.8)).round(),
            "pao2": np.exp(4.5 - 0.3 * tied(0.5)).round(),
            "excess": (-4 * tied(0.6)).round(1),
            "grade": (tied(0.5) + 1.5).clip(0, 3).round(),
            "sex": rng.choice(["F", "M"], rows),
            "smoker": rng.integers(2, size=rows),
            "unit": rng.choice(["medical", "surgical", "neuro"], rows, p=[0.5, 0.38, 0.12]),
        }
    )
    frame.loc[::4, "bilirubin"] = np.nan
    return frame, severity + rng.normal(size=rows) > 1


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("checks") / "model"
    cgain.Classifier(method="simple", epochs=8, random_state=0).fit(*ward(800, 0)).save(path)
    return path


@pytest.fixture
def predict(saved, tmp_path):
    def run(frame, *options):
        frame.to_csv(tmp_path / "new.csv", index=False)
        words = [saved, tmp_path / "new.csv", "--out", tmp_path / "out.csv", *options]
        if status := exit_status(["predict", *map(str, words)]):
            return status
        return pd.read_csv(tmp_path / "out.csv", dtype={"caution": str}).fillna({"caution": ""})

    return run


RECODED = {
    "bilirubin": lambda cells: cells * 17.1,
    "pao2": lambda cells: cells / 7.5,
    "enzyme": lambda cells: cells / 60,
    "temperature": lambda cells: cells * 1.8 + 32,
    "age": lambda cells: cells.where(cells.index % 3 > 0, cells * 12),
    "excess": lambda cells: cells * 20,
    "grade": lambda cells: cells + 1,
    "sex": lambda cells: cells.map({"F": "Female", "M": "Male"}),
    "smoker": lambda cells: cells + 1,
    "unit": lambda cells: cells.replace("neuro", "Neurology"),
}


@pytest.mark.parametrize("name", RECODED)
def test_other_units_or_spellings_are_refused_until_accepted(saved, predict, capsys, name):
    X, _ = ward(80, 1)
    X[name] = RECODED[name](X[name])
    assert predict(X) == 2
    assert capsys.readouterr().err.strip().endswith(f"use --accept {name}")
    model = cgain.load(saved)
    for use in (model.predict_proba, model.transform):
        with pytest.raises(ValueError, match=f'"{name}"'):
            use(X)
    written = predict(X, "--accept", name)
    np.testing.assert_allclose(
        written["risk"], model.set_params(accept=[name]).predict_proba(X)[:, 1]
    )
    assert written["caution"][X[name].notna()].str.contains(name).all()


def test_every_shifted_column_is_named_at_once(predict, capsys):
    X, _ = ward(80, 1)
    assert predict(X.assign(**{name: change(X[name]) for name, change in RECODED.items()})) == 2
    assert capsys.readouterr().err.count("--accept") == len(RECODED)


@pytest.mark.parametrize("sickness", [-1.5, 0, 1, 2])
def test_a_healthier_or_a_sicker_ward_is_believed(predict, sickness):
    written = predict(ward(300, 2, sickness)[0])
    assert not written["caution"].str.contains("gap").any()
    assert (written["caution"] == "").mean() > 0.85


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *[("enzyme", -999), ("excess", -999), ("pao2", 9999), ("bilirubin", -1), ("grade", 9)],
        *[("age", 650), ("temperature", 3.7), ("temperature", 98.6), ("unit", "moon")],
    ],
)
def test_a_code_or_a_slip_is_a_gap_and_the_row_says_so(saved, predict, name, cell):
    X = ward(2, 3)[0].iloc[[1, 1, 1]].reset_index(drop=True)
    X.loc[0, name], X.loc[1, name] = cell, np.nan
    written, model = predict(X), cgain.load(saved)
    assert written["risk"][0] == pytest.approx(written["risk"][1], abs=1e-9)
    assert f"as a gap: {name}." in written["caution"][0]
    assert written["caution"][2] == ""
    assert model.cautions(X) == written["caution"].tolist()
    with pytest.warns(cgain.DataWarning, match=name):
        np.testing.assert_allclose(model.predict_proba(X)[:, 1], written["risk"])
    assert model.transform(X)[name][0] == cell


@pytest.mark.parametrize(
    ("name", "cell"),
    [("enzyme", 9000), ("bilirubin", 45), ("temperature", 27), ("excess", -30), ("age", 107)],
)
def test_an_extreme_but_possible_value_counts(saved, name, cell):
    X = ward(2, 3)[0].iloc[[1, 1]].reset_index(drop=True)
    trained = ward(800, 0)[0][name]
    X[name] = cell, np.clip(cell, trained.min(), trained.max())
    model = cgain.load(saved)
    extreme, outermost = model.predict_proba(X)[:, 1]
    assert extreme == pytest.approx(outermost, abs=1e-6)
    assert "gap" not in model.cautions(X)[0]


def test_rows_say_when_nothing_is_known_or_a_usual_column_is_empty(predict):
    X = ward(4, 4)[0].assign(pao2=np.nan, bed=1)
    X.loc[0, X.columns[:-1]] = np.nan
    first, *others = predict(X)["caution"]
    assert first.startswith("Nothing is known")
    assert others == ["Missing, though training patients had it: pao2."] * 3


def test_an_earlier_caution_column_and_a_private_file_s_mode_are_kept(predict, tmp_path):
    (tmp_path / "out.csv").touch(0o600)
    written = predict(ward(3, 5)[0].assign(caution="allergy"))
    assert written["caution"].tolist() == ["allergy"] * 3
    assert "risk_caution" in written
    assert stat.S_IMODE((tmp_path / "out.csv").stat().st_mode) == 0o600


def test_a_rare_test_is_refused_for_its_units_but_not_for_becoming_routine():
    (X, y), new = ward(1000, 0), ward(600, 1)[0]
    model = cgain.Classifier(method="logistic").fit(X.assign(enzyme=X["enzyme"][::25]), y)
    routine = new["enzyme"].where(new.index % 20 == 0, new["enzyme"] / 60)
    assert "Unlike the training data" in model.cautions(new.assign(enzyme=routine))[1]
    with pytest.raises(ValueError, match="enzyme"):
        model.predict_proba(new.assign(enzyme=new["enzyme"] * 60))


def test_zeros_for_gaps_are_refused_and_a_drift_or_a_lone_zero_is_cautioned(predict, capsys):
    X = ward(200, 1)[0]
    assert predict(X.assign(pao2=X["pao2"].mask(X.index % 3 == 0, 0))) == 2
    assert "may mark gaps" in capsys.readouterr().err
    assert predict(X.assign(pao2=X["pao2"] * 0.55))["caution"].str.contains("pao2").all()
    assert "Far outside" in predict(X[:1].assign(age=7))["caution"][0]


def test_a_column_that_has_mostly_left_the_known_range_is_cautioned(predict):
    X = ward(50, 1)[0]
    feverish = predict(X.assign(temperature=39.3 + X.index % 5 / 10))
    assert feverish["caution"].str.contains("Unlike the training data.*temperature").all()
    assert not predict(X)["caution"].str.contains("Unlike").any()


@pytest.mark.parametrize("other", ["alive", "survived"])
def test_the_risk_is_of_the_event_however_the_labels_sort(other):
    X, died = ward(300, 0)
    model = cgain.Classifier(method="logistic", positive="died")
    risk = model.fit(X, np.where(died, "died", other)).predict_risk(X)
    assert risk[died].mean() > risk[~died].mean() + 0.1
    assert risk == pytest.approx(model.predict_proba(X)[:, list(model.classes_).index("died")])


def test_words_for_a_coded_column_are_never_offered_as_gaps(predict, capsys):
    X = ward(50, 1)[0]
    assert predict(X.assign(smoker=X["smoker"].map({0: "nein", 1: "ja"}))) == 2
    assert "--missing" not in capsys.readouterr().err


def test_a_value_that_the_user_vouches_for_is_believed(predict):
    X = ward(1, 3)[0].assign(pao2=999, age=650)
    assert "as a gap: age, pao2." in predict(X)["caution"][0]
    assert "as a gap" not in predict(X, "--value", "pao2=999", "--accept", "age")["caution"][0]


def test_a_long_table_gives_each_row_its_own_risk(saved):
    model, X = cgain.load(saved), ward(25_000, 6)[0]
    np.testing.assert_allclose(
        model.predict_proba(X)[::500], model.predict_proba(X[::500]), atol=1e-9
    )


def test_a_format_1_model_checks_what_its_ranges_allow():
    model = cgain.load(Path(__file__).parents[1] / "estimators/format_1/classifier_gain.cgain")
    row = {"name": "A", "pulse": 90, "smoker": True, "stage": 2, "ward": "west"}
    X = pd.DataFrame([row | {"lactate": cell} for cell in (-999, np.nan, 2, 3, 4, 3.5)])
    coded, blank, *_ = model.predict_proba(X)[:, 1]
    assert coded == pytest.approx(blank)
    for changed in (X.assign(lactate=X["lactate"] * 9), X.assign(ward="W")):
        with pytest.raises(ValueError, match="other units or spellings"):
            model.predict_proba(changed)


@given(
    seed=st.integers(0, 999),
    shape=st.sampled_from(["normal", "lognormal", "exponential", "uniform", "laplace"]),
    scale=st.sampled_from([1e-3, 1, 1e4]),
    rows=st.integers(3, 300),
)
def test_values_like_those_of_training_are_never_refused_or_doubted(seed, shape, scale, rows):
    cells = scale * getattr(np.random.default_rng(seed), shape)(size=300 + rows)
    spread, new = profile_column(Column("x"), cells[:300]).spread, cells[300:]
    assert other_units(new, spread) is None
    assert not (is_code(new, spread) | is_slip(new, spread)).any()
    assert other_units(1e4 * cells[:50], spread)


@given(seed=st.integers(0, 99), row=st.integers(0, 9), column=st.integers(0, 2))
def test_the_digest_ignores_the_order_of_rows_and_nothing_else(seed, row, column):
    rng = np.random.default_rng(seed)
    values, outcome, order = (
        rng.integers(3, size=(10, 3)) / 2,
        rng.random(10) < 0.5,
        rng.permutation(10),
    )
    digest = rows_digest(values, outcome)
    assert rows_digest(values[order], outcome[order]) == digest
    assert rows_digest(values, outcome ^ (np.arange(10) == row)) != digest
    values[row, column] = np.nan
    assert rows_digest(values, outcome) != digest
