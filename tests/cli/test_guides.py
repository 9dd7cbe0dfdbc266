"""The manual: its examples run in order, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from cgain.cli.main import exit_status

DOCS = Path(__file__).parents[2] / "docs"
# Only the amount of training is cut.
QUICKER = {
    "compare": ["seeds=1", "split.folds=1", "model.epochs=1", "hydra.launcher.n_jobs=1"],
    "fit": ["model.epochs=3"],
}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(page):
    return (DOCS / page).read_text(encoding="utf-8")


def examples(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL))


def run_commands(page, quicker):
    for line in re.findall("^cgain .*", examples(page, "sh"), re.MULTILINE):
        _, command, *words = shlex.split(line, comments=True)
        assert exit_status([command, *words, *quicker.get(command, [])]) == 0, line


def test_the_readme():
    assert exit_status(["simulate", "all.csv"]) == 0
    table = pd.read_csv("all.csv").rename(columns={"MOF": "died"})
    table = table[["Age", "ISS", "GCS", "D-Dimer", "died"]]
    table[:800].to_excel("patients.xlsx", index=False)
    table[800:1600].to_excel("other_hospital.xlsx", index=False)
    y, X_new = table.pop("died"), table[1020:1060]
    X_new.to_excel("new_patients.xlsx", index_label="mrn")
    run_commands("../README.md", QUICKER | {"compare": [*QUICKER["compare"], "model=simple"]})
    assert pd.read_csv("validation/metrics.csv").set_index("metric")["value"]["auroc"] > 0.75
    assert Path("why/patient-1042.html").exists()
    explained = pd.read_csv("why/patients.csv")["risk"].to_numpy()
    assert explained == pytest.approx(pd.read_csv("risks.csv")["risk"].to_numpy(), abs=1e-6)
    names = {"X": table[:800], "y": y[:800], "X_new": X_new}
    exec(examples("../README.md", "python"), names)
    assert np.corrcoef(names["risk"], explained)[0, 1] > 0.8
    assert np.isfinite(names["filled"]).all()


def test_from_a_spreadsheet_to_predictions(capsys):
    run_commands("your-data.md", QUICKER)
    assert "patients.csv (simulated data): 2,160 rows" in capsys.readouterr().out
    assert pd.read_csv("comparison/results.csv")["model"].nunique() == 7
    assert Path("comparison/report.html").exists()
    risks = pd.read_csv("risks.csv")
    assert roc_auc_score(risks["MOF"], risks["risk"]) > 0.75
    assert Path("why/patient-3.html").exists()
    assert pd.read_csv("filled.csv").notna().all(axis=None)


def test_the_plan_the_draws_and_the_explanation():
    assert exit_status(["simulate", "all.csv"]) == 0
    names = {"MOF": "died", "Age": "age", "BMI": "bmi", "D-Dimer": "lactate"}
    table = pd.read_csv("all.csv")[list(names)].rename(columns=names)[:400]
    table["died"] = table["died"].map({0: "no", 1: "yes"})
    table["second diagnosis"] = np.resize(["asthma", None, "gout"], 400)
    table["mrn"] = 1000 + np.arange(400)
    table.to_csv("patients.csv", index=False)
    table[40:45].to_excel("new_patients.xlsx", index=False)
    Path("columns.yaml").write_text(examples("columns.md", "yaml"))
    run_commands("imputation.md", {"fit": [*QUICKER["fit"], "--columns", "columns.yaml"]})
    gaps = pd.read_csv("draws.csv").groupby(".imp")["lactate"].agg(lambda c: c.isna().sum())
    assert list(gaps) == [table["lactate"].isna().sum(), *[0] * 20]
    run_commands("explaining.md", {})
    for name in re.findall(r"`([\w-]+\.(?:csv|html))`", read("explaining.md")):
        assert Path("why", name).exists()


def test_the_python_guide():
    assert exit_status(["simulate", "patients.csv"]) == 0
    names = {}
    exec(examples("python-api.md", "python"), names)
    assert roc_auc_score(names["y_new"], names["risk"]) > 0.75
    assert np.isfinite(names["filled"]).all()
    assert names["search"].best_score_ > 0.7


def test_the_configs_of_ones_own():
    for source in re.findall("```yaml\n(.*?)```", read("configuration.md"), re.DOTALL):
        path = Path(re.search(r"mine/\S+\.yaml", source)[0])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source)
    assert exit_status(["simulate", "all.csv"]) == 0
    table = pd.read_csv("all.csv").rename(columns={"MOF": "died"})
    table[["Age", "ISS", "died"]][:400].to_csv("wards.csv", index=False)
    command = re.search("for: cgain (.*)", read("configuration.md"))[1].split()
    assert exit_status([*command, *QUICKER["compare"], "model.n_estimators=5"]) == 0
    results = pd.read_csv("outputs/runs/results.csv")
    jobs = {(model, rate) for model in ("forest", "matched") for rate in (0, 0.2)}
    assert set(zip(results["model"], results["rate"], strict=True)) == jobs


@pytest.mark.parametrize(
    "page", [*DOCS.parent.glob("*.md"), *DOCS.glob("*.md")], ids=lambda p: p.name
)
def test_links_and_files_exist(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall("^#+ (.*)", read(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
    for source in re.findall(r"\b(?:\w+/)+\w+\.(?:py|sh)\b", read(page)):
        assert (DOCS.parent / source).exists() or (DOCS.parent / "cgain" / source).exists(), source
