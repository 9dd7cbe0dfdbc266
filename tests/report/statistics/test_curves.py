import numpy as np
import pytest

from cgain.metrics import fold_scores
from cgain.report.statistics.curves import net_benefit, ranking_curves
from tests.report.factory import make_predictions


def test_the_curves_enclose_the_scores_of_the_tables():
    held = make_predictions(1.0, rows=2000, seeds=1, folds=3)
    scores = fold_scores(held.outcome, held.risk[0], held.fold)
    (false_rate, sensitivity), (_, precision) = ranking_curves(held)
    assert np.trapezoid(sensitivity, false_rate) == pytest.approx(scores["auroc"], abs=0.003)
    assert precision.mean() == pytest.approx(scores["auprc"], abs=0.005)


def test_net_benefit_by_hand():
    outcome, risk = np.array([True, True, False, False]), np.array([[0.9, 0.3, 0.6, 0.1]])
    benefit = net_benefit(outcome, risk, np.array([0.2, 0.5, 0.75]))
    assert benefit == pytest.approx([(2 - 0.25) / 4, 0, 1 / 4])
