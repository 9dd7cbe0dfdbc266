"""Calibration, on logits whose true relation to the outcome is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from cgain.methods.calibration import calibrate


def drawn(rows, seed=0):
    rng = np.random.default_rng(seed)
    logit = rng.normal(-1, 1.5, rows)
    return logit, rng.random(rows) < expit(logit)


def test_it_undoes_a_stretch_and_a_shift():
    logit, outcome = drawn(50_000)
    bold = 2 * logit + 3
    assert np.abs(calibrate(outcome, bold).risk(bold) - expit(logit)).max() < 0.015


def test_a_learner_that_misleads_gets_no_weight():
    logit, outcome = drawn(20_000)
    noise = np.random.default_rng(1).normal(size=len(logit))
    fitted = calibrate(outcome, np.column_stack([logit + noise, noise]), [1, 1])
    assert fitted.slopes[1] == 0
    assert fitted.slopes[0] == pytest.approx(0.65, abs=0.06)  # attenuated by the noise


def test_one_outcome_alone_changes_nothing():
    logit = drawn(30)[0]
    np.testing.assert_allclose(calibrate(np.zeros(30, bool), logit).risk(logit), expit(logit))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(40, 500), st.floats(-3, 3).filter(lambda x: abs(x) > 0.01), st.floats(-4, 4))
def test_it_keeps_the_order_and_matches_the_share_of_outcomes(rows, slope, shift):
    logit, outcome = drawn(rows, rows)
    stated = slope * np.sort(logit) + shift
    risk = calibrate(outcome[logit.argsort()], stated).risk(stated)
    assert (np.sign(np.diff(risk)) == np.sign(slope)).all()
    assert risk.mean() == pytest.approx(outcome.mean(), abs=0.005)
