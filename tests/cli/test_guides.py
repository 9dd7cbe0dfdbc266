"""The examples of docs/your-data.md and docs/python-api.md, run in order."""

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


def examples(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def test_from_a_spreadsheet_to_predictions(capsys):
    for line in examples("your-data.md", "sh").splitlines():
        _, command, *words = shlex.split(line)
        assert exit_status([command, *words, *QUICKER.get(command, [])]) == 0, line
    assert "patients.csv (simulated data): 2,160 rows" in capsys.readouterr().out
    assert pd.read_csv("comparison/results.csv")["model"].nunique() == 7
    assert Path("comparison/report.html").exists()
    risks = pd.read_csv("risks.csv")
    assert roc_auc_score(risks["MOF"], risks["risk"]) > 0.75
    assert pd.read_csv("filled.csv").notna().all(axis=None)


def test_the_python_guide():
    assert exit_status(["simulate", "patients.csv"]) == 0
    names = {}
    exec(examples("python-api.md", "python"), names)
    assert roc_auc_score(names["y_new"], names["risk"]) > 0.75
    assert np.isfinite(names["filled"]).all()
    assert names["search"].best_score_ > 0.7
