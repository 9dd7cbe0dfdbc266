import numpy as np
import pytest
from scipy.special import logit
from sklearn.metrics import brier_score_loss, roc_auc_score

from cgain.report.statistics.existing import against_score, matching_cut_off, read_score
from tests.report.statistics.patients import predictions

SAMPLE = predictions()
OUTCOME, RISK = SAMPLE.outcome, SAMPLE.risk[0]
POINTS = np.rint(logit(RISK) + np.random.default_rng(1).normal(8, 0.5, len(RISK)))


@pytest.mark.parametrize("sign", [1, -1])
def test_points_in_either_direction_are_ranked_on_the_rows_that_have_them(sign):
    known = RISK > 0.1
    score = read_score("gcs", np.where(known, sign * POINTS, np.nan), OUTCOME)
    paired = against_score(SAMPLE, score)
    ours, theirs = (roc_auc_score(OUTCOME[known], each[known]) for each in (RISK, POINTS))
    assert (score.reversed, list(paired.score)) == (sign < 0, ["auroc", "auprc"])
    assert paired.score["auroc"].value == pytest.approx(theirs)
    assert paired.difference["auroc"].value == pytest.approx(ours - theirs, abs=1e-6)
    assert paired.difference["auroc"].error < 0.7 * paired.model["auroc"].error


def test_a_chance_of_survival_is_turned_into_a_risk():
    paired = against_score(SAMPLE, read_score("triss", 1 - RISK / 2, OUTCOME))
    assert paired.score["brier"].value == pytest.approx(brier_score_loss(OUTCOME, RISK / 2))
    assert paired.score["observed_over_expected"].low > 1.5
    assert paired.difference["brier"].high < 0


def test_a_flag_is_no_risk_and_a_score_of_one_outcome_has_no_pair():
    assert not read_score("flag", (RISK > 0.3) * 1.0, OUTCOME).is_risk
    assert against_score(SAMPLE, read_score("x", np.where(OUTCOME, RISK, np.nan), OUTCOME)) is None


def test_the_cut_off_matches_the_share_of_alerts():
    assert matching_cut_off(np.repeat([1.0, 2, 3, 4], [50, 25, 15, 10]), 0.22) == 3
    assert matching_cut_off(np.r_[16, np.repeat([40.0, 70], 20)], 1) == 40
