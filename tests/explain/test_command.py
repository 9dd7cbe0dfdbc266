import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from cgain import Classifier, ClassifierGAINPlus
from cgain.cli.main import exit_status
from cgain.explain import curves, identity
from cgain.explain.explanation import explain_rows
from cgain.explain.orders import read_orders
from cgain.explain.pages import model as page
from cgain.explain.pages.sheet import sheet_html
from cgain.tables.frames import frame_table


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, model, X):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(page, "CURVES", 3)
    model.save("model")
    X.assign(lactate=X["lactate"].mask(X.index % 2 == 0))[:60].to_csv("new.csv", index=False)


def explain(*words, file="new.csv"):
    return exit_status(["explain", "model", file, "--out", "out", *words])


def text(name):
    return re.sub(r"base64,[^\"]*", "", Path("out", name).read_text(encoding="utf-8"))


def test_the_files_agree_with_the_estimator(model):
    X = pd.read_csv("new.csv")
    assert explain("--patient", "P200002", "--panel", "lab=lactate,noise", "--cost", "lab=2") == 0
    rows, why, tests = (pd.read_csv(f"out/{n}.csv") for n in ("patients", "contributions", "tests"))
    assert rows[X.columns].equals(X) and why["mrn"].equals(X["mrn"])
    np.testing.assert_allclose(rows["risk"], model.predict_proba(X)[:, 1])
    np.testing.assert_allclose(rows[["risk_low", "risk_high"]], model.predict_interval(X))
    features = why[X.columns[1:]]
    np.testing.assert_allclose(features, model.explain(X)[X.columns[1:]], atol=1e-9)
    np.testing.assert_allclose(why["baseline"] + features.sum(axis=1), rows["risk"])
    np.testing.assert_allclose(rows["risk_from_gaps"], features[X.isna()].sum(axis=1), atol=1e-12)
    for reasons, name in zip(rows["reasons"], features.abs().idxmax(axis=1), strict=True):
        assert re.match(f"(Raised|Lowered) by {name} ", reasons)
    ordered = rows["reasons"].str.contains("troponin having been measured")
    assert ordered[X["troponin"].notna()].mean() > 0.9 and not ordered[X["troponin"].isna()].any()
    assert "lactate having" not in "".join(rows["reasons"])
    per_cost = (tests.drop(columns="mrn") / [2, 1, 1, 1]).dropna(how="all")
    assert rows["next_test"].dropna().equals(per_cost.idxmax(axis=1))
    sheet = text("patient-P200002.html")
    for shown in ("risk", "risk_low", "risk_high"):
        assert f"{rows[shown][2]:.1%}" in sheet
    assert "--orderable" in sheet
    assert "not a confidence interval" in sheet and "not causes and not advice" in sheet
    assert "moves most with" in text("report.html") and "P2000" not in text("report.html")


def test_the_page_for_a_few_patients_does_not_depend_on_them(X):
    pages = []
    for rows in (X[:1], X.iloc[[5] * 40].assign(noise=np.arange(40) / 40)):
        rows.to_csv(f"{len(rows)}.csv", index=False)
        assert explain(file=f"{len(rows)}.csv") == 0
        pages.append(Path("out/report.html").read_bytes())
    assert pages[0] == pages[1] and b"Simulated data" in pages[0]


def test_a_curve_is_the_mean_risk_at_each_value(model, X):
    found = curves.curve(model.saved_, model._match(X)[2].values, 0)
    assert 1 < found.grid[0] < 2 and 6 < found.grid[-1] < 7
    for value, mean in ((found.grid[3], found.risks[3]), (np.nan, found.gap)):
        assert mean == pytest.approx(model.predict_proba(X.assign(lactate=value))[:, 1].mean())


def test_another_method_awkward_names_and_the_other_outcome(training, X, capsys):
    names = {"lactate": "<b>risk</b>", "noise": "risk"}
    features = training[0].drop(columns="mrn").rename(columns=names)[:300]
    model = Classifier(method="logistic", random_state=0).fit(features, training[1][:300])
    model.save("model")
    X = X[:3].rename(columns=names).assign(mrn=["../<i>", "../<i>", "7"])
    X.to_csv("few.csv", index=False)
    assert (
        explain("--patient", "../<i>", "--patient", "007", "--positive", "0", file="few.csv") == 0
    )
    assert "no range and no next test" in capsys.readouterr().out
    rows = pd.read_csv("out/patients.csv")
    np.testing.assert_allclose(rows["cgain_risk"], model.predict_proba(X)[:, 0])
    assert rows["cgain_risk_low"].isna().all() and rows["risk"].equals(X["risk"])
    sheets = sorted(path.name for path in Path("out").glob("patient-*"))
    assert sheets == ["patient-7.html", "patient-____i_.row-1.html", "patient-____i_.row-2.html"]
    assert "<i>" not in text(sheets[1]) and "&lt;b&gt;risk" in text(sheets[1])
    assert "at least 30 patients" in text("report.html") and "<img" not in text("report.html")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--patient", "3"], 'no patient "3". It was sought in "mrn"'),
        (["--level", "90"], "between 0 and 1"),
        (["--panel", "lactate"], "NAME=COL,COL"),
        (["--cost", "lactate=dear"], "NAME=NUMBER"),
        (["--orderable", "mrn"], 'no feature "mrn"'),
    ],
)
def test_bad_options_write_nothing(words, message, capsys):
    assert explain(*words) == 2
    assert message in capsys.readouterr().err and not Path("out").exists()


@pytest.mark.parametrize(
    ("others", "wanted", "expected"),
    [
        ({}, "2", [1]),
        ({"uhid": ["3", "1", "2"]}, "2", [2]),
        ({"index": ["4", "5", "6"], "mrn": ["2", "9", "2"]}, "2", [0, 2]),
        ({"seqn": ["20299", "7", "8"], "id": ["1", "2", "3"]}, "20299", [0]),
        ({"seqn": ["20299", "2", "8"], "id": ["1", "2", "3"]}, "2", [1]),
        ({"score": ["2", "0.5", "0.1"], "died": ["2", "0", "1"]}, "2", [1]),
        ({"mrn": ["12.1", "12.10", "012"]}, "12.10", [1]),
    ],
)
def test_a_patient_is_found_by_identifier_or_else_by_row(model, others, wanted, expected):
    cells = pd.DataFrame({"lactate": [2, 3, 4]} | others)
    table = frame_table(cells, list(cells))
    assert identity.find_patients(model.saved_, table, None, [wanted])[1] == expected


def test_two_identifiers_never_give_another_patients_sheet(X, capsys):
    X[:3].drop(columns="mrn").assign(seqn=[3, 70, 80], id=[1, 2, 3]).to_csv("new.csv", index=False)
    assert explain("--patient", "3") == explain("--patient", "70", "--patient", "1") == 2
    refusals = capsys.readouterr().err
    assert 'different rows in "id" and "seqn"' in refusals and "holds all of" in refusals
    assert explain("--patient", "3", "--id", "seqn") == 0
    assert 'found by "seqn"' in capsys.readouterr().out
    assert "row 1 below" in text("patient-3.html")


def test_the_options_for_a_sheet_and_for_real_tests_are_pointed_out(capsys):
    assert explain() == 0
    assert re.search("--patient.*--orderable", capsys.readouterr().out, re.DOTALL)
    assert explain("--patient", "P200002", "--orderable", "lactate") == 0
    assert "--" not in capsys.readouterr().out and "--orderable" not in text("patient-P200002.html")


def test_the_headline_does_not_follow_credit_that_a_feature_only_shares(model, X):
    values = model._match(X[:40])[2].values
    found = explain_rows(model.saved_, values, np.isnan(values), [], 0.9)
    found.contributions[:, 1] = 1  # the proxy, which only follows the lactate
    chapter = page.model_page(found, 40, "new.csv").chapters[0]
    assert "moves most with lactate" in chapter.headline
    assert "contributions come from proxy" in chapter.paragraphs[0]


def test_a_file_of_the_users_is_never_replaced():
    Path("out").mkdir()
    shutil.copy("new.csv", "out/patients.csv")
    assert explain() == explain(file="out/patients.csv") == 2
    assert Path("out/patients.csv").read_bytes() == Path("new.csv").read_bytes()


def test_the_fullest_sheet_prints_on_one_page():
    browser = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    long, rng = "Word " * 40, np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(300, 24))).add_suffix(long)
    y = (X.sum(axis=1) > 0).rename(long)
    X = X.mask(rng.random(X.shape) < np.where(y, 0.2, 0.5)[:, None])
    saved, values = (
        ClassifierGAINPlus(epochs=1, random_state=0).fit(X, y).saved_,
        X.to_numpy()[:1].copy(),
    )
    values[0] = np.where(np.arange(24) < 8, np.nan, 0.3 * (-1) ** np.arange(24))
    orders = read_orders(saved.schema, costs={X.columns[0]: 2})
    found = explain_rows(saved, values, np.isnan(values), orders, 0.9)
    html = sheet_html(found, 0, long, long, 9 * long)
    assert html.count('<td class="bar">') == 20
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=browser).new_page()
        tab.set_content(html)
        for paper in ("A4", "Letter"):
            assert b"/Count 1\n" in tab.pdf(format=paper)
