import shlex
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import cgain
from cgain.cli.main import exit_status
from cgain.data.cohort import Cohort
from cgain.data.splitting.protocols import make_folds
from cgain.data.splitting.settings import MissingSettings, SplitSettings
from cgain.methods.cross_fitting import cross_fit
from cgain.methods.interface import Fit, Method, Task
from cgain.schema import Column
from cgain.training.context import Context


@dataclass
class Overconfident(Method):
    """Its logit is three times the true one, plus two. It remembers what it was given."""

    tasks: list = field(default_factory=list)

    def risk(self, values):
        return expit(3 * values[:, 0] + 2)

    def fit(self, tasks, seeds, context):
        self.tasks += tasks
        return [[Fit(self, self.risk(task.development.values))] * len(seeds) for task in tasks]


def fitted(protocol="native"):
    rng = np.random.default_rng(0)
    values = rng.normal(-0.5, 1, (6000, 1))
    outcome = rng.random(6000) < expit(values[:, 0])
    cohort = Cohort("table", (Column("x"),), values, outcome, "y", (), groups=np.arange(6000) // 3)
    (fold,), method = (
        make_folds(cohort, protocol, SplitSettings(1), MissingSettings()),
        Overconfident(),
    )
    task = Task(fold.schema, fold.train, fold.development)
    return fold, method, cross_fit(method, [task], [0], Context(), 3)[0][0]


def test_every_row_but_the_test_rows_is_learnt_from_and_held_out_once():
    fold, method, _ = fitted()
    given = sorted([*fold.train.rows, *fold.development.rows])
    assert sorted(row for task in method.tasks for row in task.development.rows) == given
    assert sorted(row for task in method.tasks for row in task.train.rows) == sorted(2 * given)
    for task in method.tasks:
        assert not set(task.train.patients) & set(task.development.patients)


def test_risks_are_calibrated():
    fold, _, fit = fitted()
    assert fit.model.risk(fold.test.values) == pytest.approx(
        expit(fold.test.values[:, 0]), abs=0.04
    )
    assert fit.development_risk == pytest.approx(expit(fold.development.values[:, 0]), abs=0.04)


def test_blended_rows_never_judge():
    _, method, _ = fitted("knn_smote")
    assert all((task.development.rows >= 0).all() for task in method.tasks)


def test_fit_saves_the_ensemble_that_compare_scored(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(300, 3)), columns=list("abc"))
    X.assign(y=rng.random(300) < expit(2 * X["a"])).to_csv("in.csv", index=False)
    quick = ["model=simple", "split.folds=1", "model.epochs=3"]
    assert exit_status(["compare", "in.csv", "--target", "y", "--out", "c", *quick]) == 0
    assert exit_status(shlex.split(capsys.readouterr().out.splitlines()[-1])[1:]) == 0
    model = cgain.load("model.cgain")
    assert len(model.saved_.model.members) == model.epochs == 3
    assert np.corrcoef(model.predict_proba(X)[:, 1], X["a"])[0, 1] > 0.7
