from dataclasses import dataclass, field

import numpy as np
import pytest
from scipy.special import expit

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
