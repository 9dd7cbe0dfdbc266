"""Classifier-GAIN Plus on simulated patients whose true risks and values are known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from cgain import ClassifierGAINPlus
from cgain.data.cohort import Cohort
from cgain.data.splitting.protocols import make_folds
from cgain.data.splitting.settings import MissingSettings, SplitSettings
from cgain.errors import TrainingError
from cgain.methods.interface import Task
from cgain.methods.plus.method import ClassifierGAINPlusMethod
from cgain.metrics import calibration
from cgain.schema import Column
from cgain.training.context import Context


def patients(rows, seed):
    """The risk bends with one number, and rises if another was not measured."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 8))
    x[:, 1] = np.exp(0.5 * (0.9 * x[:, 0] + 0.19**0.5 * x[:, 1]))
    unmeasured = rng.random(rows) < 0.3
    risk = expit(x[:, 0] + np.abs(x[:, 2]) + 1.5 * unmeasured - 2.5)
    x[unmeasured, 3] = np.nan
    return x, rng.random(rows) < risk, risk


@pytest.fixture(scope="module")
def model():
    return ClassifierGAINPlus(random_state=0).fit(*patients(3000, 0)[:2])


def test_risks_come_close_to_the_true_ones(model):
    x, outcome, truth = patients(20_000, 1)
    risk = model.predict_proba(x)[:, 1]
    assert roc_auc_score(outcome, risk) > roc_auc_score(outcome, truth) - 0.01
    assert calibration(outcome, risk) == pytest.approx((1, 0), abs=0.15)


def test_a_skewed_number_is_filled_with_its_conditional_mean(model):
    x = patients(2000, 2)[0]
    expected = np.exp(0.45 * x[:, 0] + 0.19 / 8)
    x[:, 1] = np.nan
    assert np.abs(model.transform(x)[:, 1] - expected).mean() < 0.05


def test_noise_gives_risks_near_the_base_rate():
    rng = np.random.default_rng(0)
    x, outcome = rng.normal(size=(1600, 30)), rng.random(600) < 0.2
    risk = ClassifierGAINPlus(random_state=0).fit(x[:600], outcome).predict_proba(x[600:])[:, 1]
    assert np.abs(risk - outcome.mean()).mean() < 0.04


def test_divergence_is_an_error():
    with pytest.raises(TrainingError, match="diverged"):
        ClassifierGAINPlus(learning_rates=[1e30], random_state=0).fit(*patients(200, 0)[:2])


def test_a_rate_that_diverges_is_passed_over():
    x, outcome, _ = patients(200, 0)
    alone, among = (
        ClassifierGAINPlus(learning_rates=rates, random_state=0).fit(x, outcome).predict_proba(x)
        for rates in ([0.01], [1e30, 0.01])
    )
    np.testing.assert_array_equal(alone, among)


def test_smote_does_not_fool_its_stopping_or_its_calibration():
    x, outcome, _ = patients(3000, 0)
    x = np.hstack([x, np.random.default_rng(1).normal(size=(len(x), 12))])
    outcome &= np.arange(len(x)) % 3 == 0
    schema = tuple(Column(f"x{index}") for index in range(x.shape[1]))
    cohort = Cohort("table", schema, x, outcome, "y", ())
    fold = make_folds(cohort, "knn_smote", SplitSettings(folds=2), MissingSettings())[0]
    task = Task(schema, fold.train, fold.development)
    fit = ClassifierGAINPlusMethod().fit([task], [0], Context())[0][0]
    slope, intercept = calibration(fold.test.outcome, fit.model.risk(fold.test.values))
    assert slope > 0.4
    assert abs(intercept) < 0.4


@pytest.mark.parametrize(("mark", "blank"), [("Yes", "no"), ("x", "no"), (1, 0), (True, False)])
def test_a_tick_box_is_learnt_and_its_blanks_are_filled_with_no(mark, blank):
    rng = np.random.default_rng(0)
    ticked = rng.random(300) < 0.3
    X = pd.DataFrame({"age": rng.normal(size=300), "copd": [mark if t else None for t in ticked]})
    model = ClassifierGAINPlus(random_state=0).set_output(transform="pandas").fit(X, ticked)
    assert roc_auc_score(ticked, model.predict_proba(X)[:, 1]) > 0.99
    assert set(model.transform(X)["copd"][~ticked]) == {blank}
    assert "a blank is read as" in model.notes_[0]


def sharp_rules(x):
    return x, np.where((np.abs(x[:, 0] - 0.5) < 0.15) | ((x[:, 1] > 1) & (x[:, 2] < 0)), 4.0, -4.0)


def small_differences(x):
    """Six measurements of two quantities. Only their disagreement bears on the outcome."""
    mixing = np.random.default_rng(1).normal(size=(2, 6))
    apart = np.linalg.svd(mixing)[2][2:].sum(0)
    return x[:, :2] @ mixing + 0.03 * x[:, 2:], x[:, 2:] @ apart


@pytest.mark.parametrize("planted", [sharp_rules, small_differences])
def test_it_finds_what_its_networks_alone_would_miss(planted):
    rng = np.random.default_rng(0)
    x, logit = planted(rng.normal(size=(6000, 8)))
    outcome = rng.random(len(x)) < expit(logit)
    model = ClassifierGAINPlus(epochs=4, random_state=0).fit(x[:1000], outcome[:1000])
    risk = model.predict_proba(x[1000:])[:, 1]
    assert roc_auc_score(outcome[1000:], risk) > roc_auc_score(outcome[1000:], logit[1000:]) - 0.02
