"""`boosting` and `logistic`, on simulated patients whose true risks are known."""

import numpy as np
import pytest
from scipy.special import expit, logit

from cgain import load
from cgain.data.splitting.fold import Part
from cgain.estimators.public import Classifier
from cgain.methods.interface import Task
from cgain.methods.reference.boosting import BoostingMethod
from cgain.methods.reference.logistic import LogisticMethod
from cgain.schema import Column
from cgain.training.context import Context


def patients(rows, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 3))
    x[rng.random(rows) < 0.3, 1] = np.nan
    risk = expit(1.5 * np.abs(x[:, 0]) + np.isnan(x[:, 1]) - 2.5)
    return x, rng.random(rows) < risk, risk


def fit(method, training_rows):
    x, outcome, _ = patients(1500, 0)
    parts = np.split(np.arange(len(x)), [training_rows])
    parts = [Part(x[rows], x[rows], outcome[rows], rows, rows) for rows in parts]
    return method.fit([Task(tuple(map(Column, "abc")), *parts)], [0], Context())[0][0].model


@pytest.mark.parametrize("method", [LogisticMethod(), BoostingMethod(learning_rate=0.15)])
def test_it_learns_a_bend_and_a_gap_from_development_rows_too(method):
    x, _, truth = patients(2000, 1)
    assert np.abs(fit(method, training_rows=20).risk(x) - truth).mean() < 0.05


def test_without_splines_the_logit_is_a_straight_line():
    x = np.outer(np.linspace(-2, 2, 9), [1, 0, 1])
    steps = np.diff(logit(fit(LogisticMethod(splines=False), 1300).risk(x)))
    np.testing.assert_allclose(steps, steps[0], atol=1e-5)


@pytest.mark.parametrize("name", ["logistic", "boosting"])
def test_it_survives_saving(name, tmp_path):
    x, outcome, _ = patients(150, 0)
    model = Classifier(method=name, random_state=0).fit(x, outcome)
    model.save(tmp_path / "model")
    np.testing.assert_array_equal(load(tmp_path / "model").predict_proba(x), model.predict_proba(x))
