"""The spline regression, against scikit-learn's and against known risks."""

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from cgain.methods.inner_folds import InnerFolds
from cgain.methods.learners.ridge import fit_splines
from cgain.methods.learners.splines import Inputs


def fitted(x, outcome, members=3, **options):
    x, rows = x.astype(np.float32), np.arange(len(x))
    inputs = Inputs(x, np.zeros_like(x), x)
    folds = InnerFolds(x, outcome, rows, members, np.where(rows % 3 < members, rows % 3, -1), rows)
    return inputs, *fit_splines(inputs, np.arange(x.shape[1]), folds, **options)


def test_with_a_stated_penalty_it_is_scikit_learns_ridge():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(450, 6))
    x = (x - x.mean(0)) / x.std(0)
    outcome, own = rng.random(450) < expit(2 * x[:, 0] - x[:, 1] - 2), np.arange(450) % 3 > 0
    inputs, splines, _, best = fitted(x, outcome, 1, curved=False, penalties=[1e4, 3])
    reference = LogisticRegression(C=1 / 3, tol=1e-8).fit(x[own], outcome[own])
    assert best == 1
    np.testing.assert_allclose(splines.logit(inputs), reference.decision_function(x), atol=0.01)


def test_it_follows_a_bend_and_ignores_noise():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(4000, 15))
    truth = expit(1.5 * np.abs(x[:, 0]) - 2)
    inputs, splines, *_ = fitted(x, rng.random(len(x)) < truth)
    assert np.abs(expit(splines.logit(inputs)) - truth).mean() < 0.035


def test_choosing_among_many_columns_does_not_flatter_the_held_out_rows():
    rng = np.random.default_rng(0)
    x, outcome = rng.normal(size=(150, 1500)), rng.random(150) < 0.5
    logits = fitted(x, outcome, penalties=[10])[2]
    assert abs(np.corrcoef(logits, outcome)[0, 1]) < 0.25
