import csv
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import cgain
from tests.cli.running import run

FIT = ["--target", "status", "--positive", "dead", "--model", "classifier_gain"]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A messy file of simulated patients, and a model fitted on it, under awkward names."""
    folder = tmp_path_factory.mktemp("commands") / "études [1], (a) ${b}"
    folder.mkdir()
    random = np.random.default_rng(0)
    severity = random.normal(size=200)
    frame = pd.DataFrame(
        {
            "mrn": [f"{i:05}" for i in range(200)],
            "who": [f"Zelda Quux {i}" for i in range(200)],
            "K⁺ [mmol/L], arterial": (4 + severity / 2).round(1),
            "thal": random.choice([3, 6, 7], 200),
            "smoker": random.choice(["yes", "no"], 200),
            "ward": random.choice(["east", "north", "west"], 200),
            "status": np.where(severity + 0.7 * random.normal(size=200) > 0, "dead", "survived"),
        }
    )
    frame.loc[::5, "thal"] = -999
    for start, name in enumerate(["K⁺ [mmol/L], arterial", "smoker", "ward", "status"]):
        frame.loc[start::20, name] = None
    frame.to_csv(folder / "in.csv", index=False)
    fit = ["fit", folder / "in.csv", *FIT, "--missing", "-999", "--out", folder / "m"]
    assert run(*fit, "model.epochs=15") == 0
    return folder


def test_fit_shows_what_it_understood_and_saves_no_patient(folder, tmp_path, capsys):
    words = ["--id", "mrn", "--out", tmp_path / "m", "model=simple", "model.epochs=1"]
    assert run("fit", folder / "in.csv", *FIT, *words, "--missing=-999") == 0
    shown = capsys.readouterr().out
    for fact in ("190 rows", '"dead" is positive', "10 rows with no outcome", "Saved simple"):
        assert fact in shown
    assert "who: an identifier" in shown
    assert "Zelda" not in shown
    assert b"Zelda" not in (tmp_path / "m").read_bytes()


def test_predict_adds_the_risk_that_python_gives(folder, tmp_path):
    assert run("predict", folder / "m", folder / "in.csv", "--out", tmp_path / "o.csv") == 0
    rows = rows_of(tmp_path / "o.csv")
    risks = [float(row.pop("risk")) for row in rows]
    assert {row.pop("caution") for row in rows} == {""}
    assert rows == rows_of(folder / "in.csv")
    assert roc_auc_score([row["status"] == "dead" for row in rows], risks) > 0.75
    model = cgain.load(folder / "m")
    assert model.classes_.tolist() == ["dead", "survived"]
    np.testing.assert_allclose(model.predict_proba(pd.read_csv(folder / "in.csv"))[:, 0], risks)


def test_impute_fills_only_gaps_with_values_seen_in_training(folder, tmp_path):
    assert run("impute", folder / "m", folder / "in.csv", "--out", tmp_path / "o.csv") == 0
    before, after = (pd.DataFrame(rows_of(f)) for f in (folder / "in.csv", tmp_path / "o.csv"))
    gaps = before.isin(["", "-999"]).assign(status=False)
    pd.testing.assert_frame_equal(before != after, gaps)
    assert set(after["thal"]) == {"3", "6", "7"}
    assert set(after["smoker"]) == {"yes", "no"}
    assert set(after["ward"]) == {"east", "north", "west"}


@pytest.mark.parametrize("command", ["predict", "impute"])
def test_one_patient_alone_gets_the_same_result(folder, tmp_path, command):
    header, first, *_ = (folder / "in.csv").read_text(encoding="utf-8").splitlines()
    results = []
    for others in ("", "\n00998,,,,,,\n00999,,<1,3,no,moon,"):
        (tmp_path / "new.csv").write_text(f"{header}\n{first}{others}", encoding="utf-8")
        assert run(command, folder / "m", tmp_path / "new.csv", "--out", tmp_path / "o.csv") == 0
        results.append(rows_of(tmp_path / "o.csv"))
    (alone,), (together, empty, unseen) = results
    assert float(alone.pop("risk", 0)) == pytest.approx(float(together.pop("risk", 0)), abs=1e-9)
    assert alone == together
    assert (empty["mrn"], unseen["ward"]) == ("00998", "moon")
    assert empty["risk" if command == "predict" else "ward"]


def test_the_commands_open_what_python_saved(folder, tmp_path, capsys):
    X = pd.read_csv(folder / "in.csv").dropna(subset="status")
    y, out = X.pop("status"), ["--out", tmp_path / "o.csv"]
    model = cgain.ClassifierGAIN(epochs=1, random_state=0).fit(X, y)
    model.save(tmp_path / "c")
    assert run("predict", tmp_path / "c", folder / "in.csv", *out, "--positive", "Dead") == 0
    risks = pd.read_csv(tmp_path / "o.csv")["risk"][X.index]
    np.testing.assert_allclose(risks, model.predict_proba(X)[:, 0])
    cgain.GAINImputer(epochs=1, random_state=0).fit(X).save(tmp_path / "i")
    assert run("impute", tmp_path / "i", folder / "in.csv", *out) == 0
    assert run("predict", tmp_path / "i", folder / "in.csv", *out) == 2
    assert "it is an imputer" in capsys.readouterr().err


def test_fit_and_compare_take_a_model_from_your_own_yaml(folder, tmp_path, capsys):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/narrow.yaml").write_text(
        "_target_: cgain.methods.paper.simple.SimpleMethod\nepochs: 1\nclassifier_hidden: [3]\n"
    )
    (tmp_path / "model/tree.yaml").write_text("_target_: sklearn.tree.DecisionTreeClassifier\n")
    table = [folder / "in.csv", *FIT[:4], "--config-dir", tmp_path, "--missing", "-999"]
    assert run("fit", *table, "--model", "narrow", "--out", tmp_path / "m") == 0
    assert cgain.load(tmp_path / "m").settings == {"classifier_hidden": [3]}
    assert run("fit", *table, "--model", "tree", "--out", tmp_path / "m") == 2
    assert "tree cannot be saved" in capsys.readouterr().err

    column = ["--drop", "K⁺ [mmol/L], arterial"]
    quick = ["model=tree", "seeds=1", "split.folds=1"]
    assert run("compare", *table, *column, "--out", tmp_path / "é [c]", *quick) == 0
    assert pd.read_csv(tmp_path / "é [c]/results.csv")["model"].tolist() == ["tree"]
    assert "can save none" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["impute", "m", "in.csv", "--out", "./in.csv"], "never overwritten"),
        (["predict", "m", "in.csv", "--out", "m"], "never overwritten"),
        (["fit", "in.csv", *FIT, "--out", "in.csv"], "never overwritten"),
        (["fit", "other.csv", *FIT, "--out", "in.csv"], "not a saved model"),
        (["predict", "m", "in.csv", "--out", "o.sav"], "o.csv"),
        (["predict", "m", "in.csv", "--out", "."], "folder"),
        (["predict", "m", "in.csv", "--out", "o", "--risk-column", "ward"], "already has"),
        (["predict", "m", "in.csv", "--out", "o", "--type", "ward=numeric"], "as categorical"),
        (["predict", "in.csv", "m", "--out", "o"], "in.csv: it is not a model"),
        (["predict", "m", "absent.csv", "--out", "o"], "absent.csv: there is no such file"),
        (["fit", "in.csv", *FIT, "--out", "o", "--model", "mice"], "mice cannot be saved"),
        (["fit", "in.csv", *FIT, "--out", "o", "--model", "gian"], 'Did you mean "gain"'),
        (["fit", "in.csv", *FIT, "--out", "o", "--type", "ward"], "COL=TYPE"),
        (["compare", "in.csv", "--target", "status", "--out", "o"], "--positive"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(folder, monkeypatch, capsys, words, message):
    monkeypatch.chdir(folder)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert run(*words) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_predict_imports_no_training_library(folder, tmp_path):
    words = ["predict", folder / "m", folder / "in.csv", "--out", tmp_path / "o.csv"]
    command = [sys.executable, "-X", "importtime", "-m", "cgain", *words]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "numpy" in imported
    assert not {"torch", "scipy", "pytorch_lightning", "hydra", "sklearn", "matplotlib"} & set(
        imported
    )


def visits(**names):
    """Five visits by each of 60 simulated patients, 12 of whom died."""
    patient = np.arange(300) // 5
    columns = {name: [pattern.format(each) for each in patient] for name, pattern in names.items()}
    age = np.random.default_rng(0).normal(60, 9, 300)
    return pd.DataFrame(columns | {"age": age, "died": patient < 12})


@pytest.mark.parametrize("names", [{"pt": "Quux{}z"}, {"mrn": "7{}", "who": "Quux{}z"}])
def test_repeated_visits_put_no_name_in_a_model(names, tmp_path):
    frame = visits(**names)
    frame.to_csv(tmp_path / "in.csv", index=False)
    words = ["--target", "died", "--out", tmp_path / "a", "model.epochs=1"]
    assert run("fit", tmp_path / "in.csv", *words) == 0
    outcome = frame.pop("died")
    cgain.ClassifierGAINPlus(epochs=1).fit(frame, outcome).save(tmp_path / "b")
    assert b"Quux" not in (tmp_path / "a").read_bytes() + (tmp_path / "b").read_bytes()
