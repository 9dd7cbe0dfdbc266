import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn import metrics as reference
from sklearn.linear_model import LogisticRegression

from cgain import metrics

REFERENCES = {
    "auroc": reference.roc_auc_score,
    "auprc": reference.average_precision_score,
    "brier": reference.brier_score_loss,
    "macro_f1": lambda outcome, risk: reference.f1_score(outcome, risk >= 0.5, average="macro"),
}


def sample(seed, rows, levels, leading=()):
    """Both classes, and risks on a grid that is coarse enough to tie."""
    generator = np.random.default_rng(seed)
    outcome = generator.permutation(np.r_[True, False, generator.random(rows - 2) < 0.3])
    return outcome, generator.integers(0, levels + 1, (*leading, rows)) / levels


@pytest.mark.parametrize("name", REFERENCES)
@given(st.integers(0, 999), st.integers(2, 60), st.sampled_from([1, 2, 10, 10**6]))
def test_scores_match_scikit_learn_along_leading_axes(name, seed, rows, levels):
    outcome, risk = sample(seed, rows, levels, leading=(2, 1))
    expected = [[REFERENCES[name](outcome, each[0])] for each in risk]
    np.testing.assert_allclose(metrics.METRICS[name](outcome, risk), expected, atol=1e-12)


def test_one_vector_gives_a_float():
    assert all(isinstance(score(*sample(0, 9, 4)), float) for score in metrics.METRICS.values())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("label", [False, True])
def test_ranking_one_class_is_undefined(label):
    outcome, risk = np.full(3, label), np.array([0.1, 0.5, 0.9])
    assert np.isnan([metrics.auroc(outcome, risk), metrics.auprc(outcome, risk)]).all()
    assert np.isnan(metrics.calibration(outcome, risk)).all()


@pytest.mark.parametrize("name", REFERENCES)
def test_a_diverged_replica_has_no_score_and_harms_no_other(name):
    outcome, risk = sample(1, 30, 100, leading=(2,))
    risk[0, 3] = np.nan
    scores = metrics.METRICS[name](outcome, risk)
    assert np.isnan(scores[0])
    assert scores[1] == pytest.approx(REFERENCES[name](outcome, risk[1]))


def test_fold_scores_average_over_folds_and_do_not_pool():
    outcome, risk = sample(2, 90, 100)
    fold = np.arange(90) % 3
    for name, score in metrics.fold_scores(outcome, risk, fold).items():
        each = [REFERENCES[name](outcome[fold == k], risk[fold == k]) for k in range(3)]
        assert score == pytest.approx(np.mean(each))


def test_a_fold_of_one_class_is_left_out_of_the_auroc():
    scores = metrics.fold_scores([0, 1, 0, 0], [0.2, 0.7, 0.9, 0.1], [0, 0, 1, 1])
    assert scores["auroc"] == 1


@given(st.integers(0, 999), st.integers(8, 40))
def test_no_threshold_beats_the_best(seed, rows):
    outcome, risk = sample(seed, rows, 20)
    best = metrics.macro_f1(outcome, risk, metrics.best_threshold(outcome, risk))
    assert best == pytest.approx(metrics.macro_f1(outcome, risk, np.unique(risk)[1:, None]).max())


@pytest.mark.parametrize(("slope", "shift"), [(1, 0), (0.5, 0), (2, -1), (1, 0.7)])
def test_calibration_is_recovered_from_simulated_risks(slope, shift):
    generator = np.random.default_rng(0)
    stated = generator.normal(-1, 1.2, 50_000)
    outcome = generator.random(len(stated)) < expit(shift + slope * stated)
    found_slope, found_intercept = metrics.calibration(outcome, expit(stated))
    assert found_slope == pytest.approx(slope, rel=0.04)
    if slope == 1:
        assert found_intercept == pytest.approx(shift, abs=0.04)


@pytest.mark.parametrize("centre", [0, -12])
def test_calibration_matches_other_solvers_even_far_from_the_truth(centre):
    generator = np.random.default_rng(1)
    risk = expit(generator.normal(centre, 1, 300))
    outcome = generator.random(300) < expit(logit(risk) - centre)
    fit = LogisticRegression(C=1e12, tol=1e-10).fit(logit(risk)[:, None], outcome)
    shift = brentq(lambda a: expit(logit(risk) + a).mean() - outcome.mean(), -30, 30)
    assert metrics.calibration(outcome, risk) == pytest.approx((fit.coef_.item(), shift), abs=1e-3)


@pytest.mark.parametrize("risk", [[0.1, 0.2, 0.8, 0.9], [0.3] * 4])
def test_separated_or_constant_risks_have_no_slope(risk):
    slope, intercept = metrics.calibration([0, 0, 1, 1], risk)
    assert np.isnan(slope)
    assert np.isfinite(intercept)


@given(st.integers(0, 999), st.integers(2, 60))
def test_a_weighted_auroc_matches_scikit_learn(seed, rows):
    outcome, risk = sample(seed, rows, 10, leading=(2,))
    weight = np.random.default_rng(seed).lognormal(size=rows)
    expected = [reference.roc_auc_score(outcome, each, sample_weight=weight) for each in risk]
    np.testing.assert_allclose(metrics.auroc(outcome, risk, weight), expected, atol=1e-12)
