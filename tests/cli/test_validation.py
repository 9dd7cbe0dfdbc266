"""`cgain validate` and `cgain recalibrate`, their Python forms and their guide."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score

from cgain import Classifier, DataWarning, load
from cgain.cli.main import exit_status
from tests.cli.test_guides import examples, run_commands


def cohort(seed, rows, shift=0.0, slope=1.0, older=0):
    generator = np.random.default_rng(seed)
    age, lactate = generator.normal(60 + older, 10, rows), generator.lognormal(0.5, 0.5, rows)
    odds = shift + slope * (-1.5 + (age - 60) / 12 + (lactate - 1.8))
    return pd.DataFrame(
        {
            "age": age.round(2),
            "lactate": np.where(generator.random(rows) < 0.2, np.nan, lactate.round(3)),
            "sex": generator.choice(["F", "M"], rows),
            "status": np.where(generator.random(rows) < expit(odds), "died", "alive"),
        }
    )


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    cohort(0, 800).to_csv(folder / "training.csv", index=False)
    outcome = ["--target", "status", "--positive", "died", "--model", "simple", "model.epochs=15"]
    words = ["fit", folder / "training.csv", "--out", folder / "model", *outcome]
    assert exit_status(list(map(str, words))) == 0
    return folder / "model"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, model, patients, *words, out="out"):
    patients.to_csv("new.csv", index=False)
    return exit_status([command, str(model), "new.csv", "--out", out, *words])


def risks(model, patients):
    return load(model).predict_proba(patients[["age", "lactate", "sex"]])[:, 1]


def validate(model, patients, **options):
    return load(model).validate(patients.drop(columns="status"), patients["status"], **options)


def indexed(metrics):
    return metrics.set_index(["predictor", "group", "metric"]).sort_index()


def test_the_page_and_metrics_of_another_site(model):
    patients = cohort(1, 1200, shift=-1, older=8)
    patients["=gcs"] = (15 - patients["lactate"]).round()
    patients["ward"] = ["Zanzibar"] * 3 + ["<b>east"] * 600 + ["west"] * 500 + ["north"] * 97
    patients.loc[1150:, "status"] = [None, "lost"] * 25
    options = ["--missing", "status=lost", "--score", "=gcs", "--by", "ward", "--threshold", "0.3"]
    assert run("validate", model, patients, *options) == 0

    written = pd.read_csv("out/metrics.csv")
    assert list(written) == ["predictor", "group", "metric", "value", "low", "high"]
    assert written.dropna().eval("low <= value <= high").all()
    found, known = indexed(written)["value"], patients[:1150]
    outcome, risk = known["status"].to_numpy() == "died", risks(model, known)
    line = sm.Logit(outcome, sm.add_constant(logit(risk))).fit(disp=0)
    shift = sm.Logit(outcome, np.ones(1150), offset=logit(risk)).fit(disp=0)
    for metric, expected in {
        "auroc": roc_auc_score(outcome, risk),
        "auprc": average_precision_score(outcome, risk),
        "brier": brier_score_loss(outcome, risk),
        "calibration_slope": line.params[1],
        "calibration_intercept": shift.params[0],
        "observed_over_expected": outcome.mean() / risk.mean(),
        "sensitivity_at_0.3": (risk[outcome] >= 0.3).mean(),
    }.items():
        assert found["model", "all", metric] == pytest.approx(expected, abs=1e-5), metric
    rows = ((known["ward"] == "west") & known["=gcs"].notna()).to_numpy()
    ours, theirs = (roc_auc_score(outcome[rows], x[rows]) for x in (risk, -known["=gcs"]))
    assert found["'=gcs", "ward=west", "auroc_difference"] == pytest.approx(ours - theirs, abs=1e-5)
    assert "brier" not in found["'=gcs", "all"]

    page = Path("out/report.html").read_text("utf-8")
    assert "its risks are too high" in page and "differ from that cohort in &#34;age&#34;." in page
    assert "cgain recalibrate MODEL FILE --out" in page
    assert "<b>east" not in page and Path("out/figures/by-1.pdf").exists()
    assert not any(b"Zanzibar" in path.read_bytes() for path in Path("out").rglob("*.*"))


def test_a_patients_rows_are_one_unit_and_row_order_is_nothing(model):
    patients = cohort(2, 400).assign(mrn=np.arange(400) * 7 + 10_000)
    visits = pd.concat([patients.assign(age=patients["age"] + day / 100) for day in range(4)])
    once, repeated, shuffled = (
        indexed(validate(model, each).metrics) for each in (patients, visits, visits[::-1])
    )
    widths = [(m["high"] - m["low"])["model", "all", "auroc"] for m in (once, repeated)]
    assert widths[1] == pytest.approx(widths[0], rel=0.15)
    pd.testing.assert_frame_equal(repeated, shuffled)


def test_the_training_table_is_known_in_any_order(model, capsys):
    training = cohort(0, 800).sample(frac=1, random_state=0).iloc[:, ::-1]
    assert "was trained on, so this is no validation" in validate(model, training).findings[0]
    assert run("recalibrate", model, training) == 2
    assert "trained on" in capsys.readouterr().err


@pytest.mark.filterwarnings("error")
def test_a_handful_of_events_gives_a_page_that_claims_nothing(model, capsys):
    patients = cohort(3, 40).assign(status=["died"] * 2 + ["alive"] * 38)
    assert run("validate", model, patients, "--by", "sex", "--score", "lactate") == 0
    assert "too few events" in capsys.readouterr().out
    metrics = indexed(pd.read_csv("out/metrics.csv"))
    assert np.isnan(metrics["low"]["model", "all", "auroc"])
    assert run("recalibrate", model, patients, out="adapted") == 2


@pytest.mark.parametrize(
    ("change", "words", "message"),
    [
        ({"status": "alive"}, [], 'is only ever "alive"'),
        ({"status": None}, [], "blank in every row"),
        ({"status": [0, 1] * 30}, [], 'If "1" stands for "died": --positive 1'),
        ({}, ["--positive", "dead"], 'If "died" stands for "died"'),
        ({"status": ["alive", "alive", "lost", "lost", "died"] * 12}, [], "--missing status=lost"),
        ({}, ["--target", "stats"], 'Did you mean "status"'),
        ({}, ["--threshold", "20"], "such as 0.2 for 20%"),
        ({}, ["--score", "status"], "is the outcome"),
        ({}, ["--by", "sx"], 'Did you mean "sex"'),
        ({"model": np.arange(60) % 7}, ["--score", "model"], "Rename it"),
        ({"age": np.arange(60) * 365.0 + 9000}, [], "--accept age"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(model, capsys, change, words, message):
    assert run("validate", model, cohort(4, 60).assign(**change), *words) == 2
    assert message in capsys.readouterr().err and not Path("out").exists()


def test_an_outcome_under_another_name_and_spelling(model, capsys):
    patients = cohort(5, 300)
    renamed = patients.assign(survived=(patients["status"] == "alive") * 1).drop(columns="status")
    assert run("recalibrate", model, renamed) == 2
    assert "--target COL" in capsys.readouterr().err
    assert run("recalibrate", model, renamed, "--target", "survived", "--positive", "1") == 2
    assert "wrong way round" in capsys.readouterr().err
    assert run("recalibrate", model, renamed, "--target", "survived", "--positive", "0") == 0
    assert risks("out", patients).mean() == pytest.approx((patients["status"] == "died").mean())


def test_no_input_or_other_file_is_overwritten(model):
    patients, before = cohort(6, 200), model.read_bytes()
    Path("notes.txt").write_text("mine")
    for out in (str(model), "new.csv", "notes.txt"):
        assert run("recalibrate", model, patients, out=out) == 2
    patients.to_csv("metrics.csv", index=False)
    assert exit_status(["validate", str(model), "metrics.csv", "--out", "."]) == 2
    assert len(pd.read_csv("metrics.csv")) == len(pd.read_csv("new.csv")) == 200
    assert (model.read_bytes(), Path("notes.txt").read_text()) == (before, "mine")


@pytest.mark.parametrize(("rows", "with_slope"), [(150, False), (1500, True)])
def test_recalibration_is_the_line_of_statsmodels(model, rows, with_slope):
    patients = cohort(7, rows, shift=0.8, slope=0.5)
    outcome, stated = patients["status"].to_numpy() == "died", logit(risks(model, patients))
    design, offset = (sm.add_constant(stated), None) if with_slope else (np.ones(rows), stated)
    fitted = sm.GLM(outcome, design, sm.families.Binomial(), offset=offset).fit().predict()
    assert run("recalibrate", model, patients) == 0
    assert risks("out", patients) == pytest.approx(fitted, abs=1e-6)
    assert "recalibrated on these patients" in validate("out", patients).findings[0]

    original = load(model)
    gain = original.recalibrate(patients.drop(columns="status"), patients["status"]).recalibration_
    assert (
        brier_score_loss(outcome, fitted) < gain.after["brier"].value < gain.before["brier"].value
    )
    assert not original.saved_.recalibrations


def test_python_refuses_outcomes_that_are_out_of_step_or_spelt_otherwise(model):
    patients = cohort(8, 80)
    X, y = patients.drop(columns="status"), patients["status"]
    for wrong, message in ((y[::-1], "index"), (y[:50], "50"), (y == "died", "positive=")):
        with pytest.raises(ValueError, match=message):
            load(model).validate(X, wrong)


def test_a_model_that_was_not_told_the_event_asks_and_then_turns_round():
    X, other = cohort(9, 300), cohort(10, 200, shift=1)
    y, y_other = (each.pop("status").replace("alive", "survived") for each in (X, other))
    with pytest.warns(DataWarning, match="is the event"):
        model = Classifier(method="simple", epochs=10, random_state=0).fit(X, y)
    with pytest.raises(ValueError, match="positive='died'"):
        model.validate(other, y_other)
    found = indexed(model.validate(other, y_other, positive="died").metrics)["value"]
    share, risk = (y_other == "died").mean(), model.predict_proba(other)[:, 0]
    assert found["model", "all", "observed_over_expected"] == pytest.approx(share / risk.mean())
    adapted = model.recalibrate(other, y_other, positive="died")
    assert adapted.predict_proba(other)[:, 0].mean() == pytest.approx(share)
    assert "no validation" in model.validate(X, y, positive="died").findings[0]


def test_the_guide():
    run_commands("validation.md", {"fit": ["--model", "simple", "model.epochs=3"]})
    names = {}
    exec(examples("validation.md", "python"), names)
    written = pd.read_csv("validation/metrics.csv")
    pd.testing.assert_frame_equal(names["validation"].metrics, written, atol=1e-6)
    risk = load("adapted.cgain").predict_proba(names["X"])
    assert risk == pytest.approx(names["adapted"].predict_proba(names["X"]))
    assert risk[:, 1].mean() == pytest.approx(names["y"].mean())
    assert "Simulated data" in Path("validation/report.html").read_text("utf-8")


def test_a_group_with_a_handful_of_events_is_not_said_to_differ(model):
    patients = cohort(11, 700)
    risk, died = risks(model, patients), (patients["status"] == "died").to_numpy()
    # The highest risks among those who lived, and the lowest among those who died: an AUROC near 0.
    order = np.argsort(risk)
    odd = np.r_[order[died[order]][:8], order[~died[order]][-30:], order[died[order]][-1]]
    ward = pd.Series(np.where(np.isin(np.arange(700), odd), "small", "large"), name="ward")
    findings = " ".join(validate(model, patients, by=ward).findings)
    assert 'The groups of "ward" have too few events to be compared.' in findings


def test_a_mean_has_only_the_digits_that_are_known():
    here, there = cohort(0, 300), cohort(1, 200)
    here["year"], there["year"] = np.resize([1983, 1987, 1990], 300), np.resize([1985, 1988], 200)
    there.loc[:19, "year"] += 1
    fitted = Classifier(method="logistic", positive="died", accept="year").fit(
        here[["age", "year"]], here["status"]
    )

    def shift():
        found = fitted.validate(there[["age", "year"]], there["status"]).assessment.shifts
        return next(each for each in found if each.name == "year")

    assert shift().texts[0] == "1986.67 (2.87)" and shift().texts[1].startswith("1986.6")
    pooled = np.sqrt((here["year"].var(ddof=0) + there["year"].var(ddof=0)) / 2)
    assert shift().difference == pytest.approx((1986.6 - 5960 / 3) / pooled, abs=1e-3)
    profile = fitted.saved_.profile  # as a model that kept four digits has it
    coarse = replace(
        profile, columns=(profile.columns[0], replace(profile.columns[1], mean=1987.0))
    )
    fitted.saved_ = replace(fitted.saved_, profile=coarse)
    assert shift().texts[0] == "1987 (2.87)" and shift().difference == 0
