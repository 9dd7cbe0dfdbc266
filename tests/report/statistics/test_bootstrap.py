from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, ndtr
from sklearn.metrics import average_precision_score, brier_score_loss, f1_score, roc_auc_score

from cgain.metrics import calibration, fold_scores
from cgain.report.comparison.evidence import rank
from cgain.report.comparison.study import Arm
from cgain.report.statistics.bootstrap import Estimate, patient_weights, resample, tuned_thresholds
from cgain.store.run import Predictions
from tests.report.factory import make_predictions


def estimates(predictions):
    half = np.full(len(predictions.risk), 0.5)
    return resample(predictions, dict.fromkeys(range(5), half))


def binormal(generator, rows, skills):
    """One set of predictions for each skill, on the same fresh patients."""
    outcome, patient = generator.random(rows) < 0.3, np.arange(rows)
    shared = generator.normal(size=rows)
    signals = (k * outcome + 0.8 * shared + 0.6 * generator.normal(size=rows) for k in skills)
    return [Predictions(outcome, patient % 2, patient, expit(signal)[None]) for signal in signals]


def test_the_estimate_is_the_statistic_of_the_tables():
    held = make_predictions(1.0, seeds=3, folds=5)
    stored = [fold_scores(held.outcome, risk, held.fold) for risk in held.risk]
    found = estimates(held)
    for metric in stored[0]:
        assert found[metric].seeds == pytest.approx([seed[metric] for seed in stored], abs=1e-6)


@given(st.integers(0, 999), st.integers(1, 3))
def test_a_resample_equals_scikit_learn_on_repeated_patients(draw, decimals):
    held = make_predictions(1.0, rows=160, seeds=1, folds=1, noise=draw)
    held = replace(held, risk=held.risk.round(decimals), patient=7 * (np.arange(160) // 2))
    rows = np.repeat(np.arange(160), patient_weights(80)[np.arange(160) // 2, 1 + draw].astype(int))
    outcome, risk = held.outcome[rows], held.risk[0, rows]
    expected = {
        "auroc": roc_auc_score(outcome, risk),
        "auprc": average_precision_score(outcome, risk),
        "brier": brier_score_loss(outcome, risk),
        "macro_f1": f1_score(outcome, risk >= 0.5, average="macro"),
        "macro_f1_tuned": f1_score(outcome, risk >= 0.3, average="macro"),
    }
    found = resample(held, {0: np.array([0.3])})
    assert {name: found[name].draws[draw] for name in expected} == pytest.approx(expected, abs=1e-5)


def test_intervals_cover_a_known_auroc_and_slope_about_95_percent_of_the_time():
    generator = np.random.default_rng(0)
    truths = {"auroc": ndtr(1 / np.sqrt(2)), "calibration_slope": 1.0}  # of unit normals one apart
    samples = [estimates(*binormal(generator, 400, [1.0])) for _ in range(400)]
    for metric, truth in truths.items():
        low, high = np.transpose([sample[metric].interval for sample in samples])
        assert 0.92 <= np.mean((low <= truth) & (truth <= high)) <= 0.98


def test_one_newton_step_follows_a_full_refit():
    held = make_predictions(1.0, rows=2000, seeds=1)
    found = estimates(held)
    resamples = (np.repeat(np.arange(2000), w.astype(int)) for w in patient_weights(2000).T[1:21])
    refitted = np.array([calibration(held.outcome[r], held.risk[0, r]) for r in resamples])
    assert found["calibration_slope"].draws[:20] == pytest.approx(refitted[:, 0], abs=0.02)
    assert found["calibration_intercept"].draws[:20] == pytest.approx(refitted[:, 1], abs=0.01)


def test_copies_of_a_patient_do_not_narrow_the_interval():
    once = make_predictions(1.0)
    copied = Predictions(*(np.repeat(each, 4, axis=-1) for each in vars(once).values()))
    assert estimates(copied)["auroc"].interval == pytest.approx(estimates(once)["auroc"].interval)


@pytest.mark.filterwarnings("error")
def test_a_fold_without_positives_is_left_out():
    held = make_predictions(1.0, folds=2)
    held = replace(held, outcome=held.outcome & (held.fold == 0))
    expected = roc_auc_score(held.outcome[::2], held.risk[0, ::2])
    assert estimates(held)["auroc"].seeds[0] == pytest.approx(expected)


def test_thresholds_come_from_each_folds_development_rows():
    outcome, fold = np.array([False, True] * 2), np.array([0, 0, 1, 1])
    development = Predictions(outcome, fold, np.arange(4), np.array([[0.1, 0.3, 0.6, 0.8]]))
    assert tuned_thresholds(development) == {0: pytest.approx([0.2]), 1: pytest.approx([0.7])}


def test_the_best_of_equal_methods_is_seldom_found_ahead_of_any():
    generator = np.random.default_rng(1)
    alarms = []
    for _ in range(150):
        methods = binormal(generator, 300, [1.0] * 5)
        _, leads = rank({Arm(str(i)): estimates(held)["auroc"] for i, held in enumerate(methods)})
        alarms.append(any(lead.beyond_patients for lead in leads))
    assert 0.01 <= np.mean(alarms) <= 0.1  # intervals taken one at a time give about 0.28


@pytest.mark.parametrize(
    ("seeds", "verdict"), [([0.79, 0.8, 0.81], True), ([0.65, 0.8, 0.95], False), ([0.8], None)]
)
def test_a_lead_is_also_held_against_the_spread_of_seeds(seeds, verdict):
    noise = np.random.default_rng(0).normal(0, 0.005, (2, 500))
    steady = Estimate(np.array([0.69, 0.7, 0.71]), 0.7 + noise[0])
    _, [lead] = rank({Arm("a"): steady, Arm("b"): Estimate(np.array(seeds), 0.8 + noise[1])})
    assert (lead.over, lead.beyond_patients, lead.beyond_seeds) == (Arm("a"), True, verdict)
