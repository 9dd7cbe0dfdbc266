"""Rows with more gaps than the training rows had."""

import numpy as np
import pytest
from scipy.special import expit

from cgain.data.splitting.fold import Part
from cgain.methods.interface import Task
from cgain.methods.plus.gaps import GapRates
from cgain.methods.plus.method import ClassifierGAINPlusMethod
from cgain.schema import Column
from cgain.training.context import Context


def test_the_chance_that_a_gap_is_real_matches_a_simulation():
    rng, rates = np.random.default_rng(0), np.array([0, 0, 0, 0.05, 0.3, 0.8])
    model = GapRates.fit(rng.random((20_000, 6)) < rates)
    real = rng.random((100_000, 6)) < rates
    gaps = real | (rng.random(real.shape) < rng.choice(model.lost, (len(real), 1), p=model.prior))
    stated = model.real(gaps)
    for band in np.unique(bands := (stated * 5).astype(int)):
        assert real[bands == band].mean() == pytest.approx(stated[bands == band].mean(), abs=0.02)


def patients(rows, seed):
    """A rare outcome. The last test is ordered for the sick, and its result says nothing."""
    rng = np.random.default_rng(seed)
    x, ordered = rng.normal(size=(rows, 9)), rng.random(rows) < 0.3
    x[~ordered, -1] = np.nan
    return x, rng.random(rows) < expit(x[:, :3].sum(1) + 2 * ordered - 4)


@pytest.fixture(scope="module")
def model():
    x, outcome = patients(2500, 0)
    parts = [Part(x[r], x[r], outcome[r], r, r) for r in np.split(np.arange(len(x)), [2300])]
    task = Task(tuple(map(Column, "abcdefghi")), *parts)
    return ClassifierGAINPlusMethod(members=3).fit([task], [0], Context())[0][0].model


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
def test_the_mean_risk_stays_when_cells_are_hidden(model, share):
    x = patients(20_000, 1)[0]
    hidden = np.where(np.random.default_rng(2).random(x.shape) < share, np.nan, x)
    assert model.risk(hidden).mean() == pytest.approx(model.risk(x).mean(), rel=0.08)


def test_a_result_can_be_told_from_the_order_for_it(model):
    x = patients(3000, 1)[0]
    unordered = x[np.isnan(x[:, -1])]
    answered, real = np.nan_to_num(unordered), model.real_gaps(unordered)
    before = model.risk(unordered)
    np.testing.assert_array_equal(model.risk(unordered, real), before)
    assert model.risk(answered).mean() > 2 * before.mean()
    assert model.risk(answered, real).mean() == pytest.approx(before.mean(), rel=0.3)
