import numpy as np
import pytest
from scipy.special import expit

from cgain.data.splitting.splits import assign_folds
from cgain.metrics import fold_scores
from cgain.report.statistics.bootstrap import resample
from cgain.report.statistics.chance import beats_chance
from cgain.store.run import Predictions


def cross_validated(generator, rows, features, share, learners, signal=0.0):
    """Kernel learners of several widths, each truly fitted in five folds. The best one's risks."""
    outcome = np.arange(rows) < share * rows
    values = generator.normal(size=(rows, features))
    values[:, 0] += signal * outcome
    fold = assign_folds(outcome, None, 5, int(generator.integers(1000)))
    distance = ((values[:, None] - values) ** 2).mean(-1)
    training = fold[:, None] != fold
    residual = training * (outcome - (training @ (1.0 * outcome) / training.sum(1))[:, None])
    widths = np.geomspace(30, 0.3, learners)
    risks = [expit((np.exp(-distance / width) * residual).sum(1) / rows) for width in widths]
    best = max(risks, key=lambda risk: fold_scores(outcome, risk, fold)["auroc"])
    return Predictions(outcome, fold, np.arange(rows), best[None])


@pytest.mark.parametrize(("learners", "features", "share"), [(1, 10, 0.3), (7, 4, 0.08)])
def test_noise_seldom_beats_chance(learners, features, share):
    generator = np.random.default_rng(0)
    fits = [cross_validated(generator, 120, features, share, learners) for _ in range(120)]
    aurocs = [resample(fit)["auroc"] for fit in fits]
    passed = [beats_chance(*pair, learners) for pair in zip(aurocs, fits, strict=True)]
    assert np.mean(passed) <= 0.05
    assert np.mean([auroc.interval[0] > 0.5 for auroc in aurocs]) > 0.05  # the plain interval


def test_a_modest_signal_beats_chance():
    generator = np.random.default_rng(0)
    fits = [cross_validated(generator, 300, 4, 0.3, 7, signal=0.9) for _ in range(10)]
    assert sum(beats_chance(resample(fit)["auroc"], fit, 7) for fit in fits) >= 9


def test_three_events_ranked_first_are_not_enough():
    outcome, rows = np.arange(12) < 3, np.arange(12)
    held = Predictions(outcome, rows % 3, rows, 0.1 + 0.8 * outcome[None])
    assert not beats_chance(resample(held)["auroc"], held)
