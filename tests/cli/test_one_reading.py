"""What was stated or found at `fit` holds wherever the table is read. Patients are simulated."""

import numpy as np
import pandas as pd
import pytest

import cgain
from cgain.cli.main import exit_status
from cgain.data.settings import DataSettings
from cgain.data.sources.table import read_table_cohort

FIT = "fit in.csv --target died --model logistic --out m"


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    lactate, ticked = rng.normal(size=400), rng.random(400) < 0.3
    died = lactate + ticked + rng.logistic(size=400) > 1
    columns = {"lactate": lactate.round(2), "vent": np.where(ticked, "yes", None)}
    return pd.DataFrame(columns | {"died": np.where(died, "dead", "alive")})


def run(frame, command):
    frame.to_csv("in.csv", index=False)
    return exit_status(command.split())


@pytest.mark.parametrize("stated", [{"drop": ["nr"]}, {"only": ["a", "b"]}])
def test_an_identifier_groups_its_rows_even_when_it_is_left_out(tmp_path, stated):
    rng = np.random.default_rng(0)
    patient = rng.permutation(np.arange(600) // 4)
    visits = rng.normal(size=(150, 2))[patient] + 0.1 * rng.normal(size=(600, 2))
    table = pd.DataFrame(visits, columns=["a", "b"]).assign(nr=patient + 1)
    table.assign(died=(rng.random(150) < 0.4)[patient]).to_csv(tmp_path / "in.csv", index=False)
    cohort = read_table_cohort(DataSettings("table", str(tmp_path / "in.csv"), "died", **stated))
    assert (pd.Series(cohort.groups).groupby(patient).nunique() == 1).all()


def test_a_blank_tick_box_means_no_whatever_the_other_rows_say(frame):
    X, y = frame[["lactate", "vent"]].copy(), frame["died"] == "dead"
    X.loc[X.index[X["vent"].isna()][:2], "vent"] = "no"
    model = cgain.Classifier(method="logistic").fit(X, y)
    new = pd.DataFrame({"lactate": 0.0, "vent": [None, "no", "yes"]})
    blank, no, yes = model.predict_proba(new)[:, 1]
    assert blank == pytest.approx(no) == model.predict_proba(new[:1])[0, 1]
    assert yes > no + 0.1


def test_a_blank_outcome_keeps_its_stated_meaning(frame):
    frame["died"] = np.where(frame["died"] == "dead", "yes", None)
    assert run(frame, f"{FIT} --blank died=no") == 0
    assert run(frame[1:], "recalibrate m in.csv --out m2") == 0
    (line,) = cgain.load("m2").saved_.recalibrations
    assert (line.rows, line.events) == (399, frame["died"][1:].count())


def test_validate_refuses_the_other_event_and_patients_as_subgroups(frame, capsys):
    assert run(frame, f"{FIT} --positive dead") == 0
    assert run(frame, "validate m in.csv --out v --positive alive") == 2
    assert 'gives the risk of "dead"' in capsys.readouterr().err
    assert run(frame.assign(mrn=frame.index // 10), "validate m in.csv --out v --by mrn") == 2
    assert "tells patients apart" in capsys.readouterr().err
