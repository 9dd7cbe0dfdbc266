import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix
from statsmodels.stats.proportion import proportion_confint

from cgain.report.statistics.thresholds import at_threshold, default_thresholds, useful_thresholds
from tests.report.statistics.patients import of, predictions


def table(true, false, missed, rejected):
    counts = [true, false, missed, rejected]
    return of(np.repeat([1, 0, 1, 0], counts), np.repeat([0.2, 0.2, 0.1, 0.1], counts))


@pytest.mark.parametrize("threshold", [0.1, 0.35])
def test_shares_and_intervals_match_scikit_learn_and_statsmodels(threshold):
    sample = predictions()
    tn, fp, fn, tp = confusion_matrix(sample.outcome, sample.risk[0] >= threshold).ravel()
    found = at_threshold(sample, threshold)
    for name, (part, rest) in {
        "alerts": (tp + fp, tn + fn),
        "sensitivity": (tp, fn),
        "specificity": (tn, fp),
        "ppv": (tp, fp),
        "npv": (tn, fn),
    }.items():
        expected = part / (part + rest), *proportion_confint(part, part + rest, method="wilson")
        assert (found[name].value, found[name].low, found[name].high) == pytest.approx(expected)
    benefit = (tp - fp * threshold / (1 - threshold)) / 1500
    assert found["net_benefit"].value == pytest.approx(benefit)


@pytest.mark.parametrize("threshold", [1e-4, 0.2])
def test_copies_of_a_patient_change_no_interval(threshold):
    once, copied = (at_threshold(predictions(visits=v), threshold) for v in (1, 5))
    for name, each in once.items():
        expected = pytest.approx((each.low, each.high), nan_ok=True)
        assert (copied[name].low, copied[name].high) == expected


@pytest.mark.filterwarnings("error")
@given(st.lists(st.sampled_from([0, 2, 5, 9, 60]), min_size=4, max_size=4).filter(any))
def test_intervals_hold_the_true_share_whatever_the_table(counts):
    true, _, missed, _ = counts
    found = at_threshold(table(*counts), 0.2)["sensitivity"]
    if true + missed:
        assert 0 <= found.low <= true / (true + missed) <= found.high <= 1
    else:
        assert np.isnan(found.value)


def test_one_to_four_missed_patients_cannot_be_told_apart():
    shown = [at_threshold(table(50 - missed, 80, missed, 200), 0.2) for missed in (1, 2, 3, 4)]
    for name in shown[0]:
        numbers = [list(vars(each[name]).values()) for each in shown]
        np.testing.assert_allclose(numbers, [numbers[0]] * 4)
    assert shown[0]["sensitivity"].about == pytest.approx(0.95)
    assert shown[0]["specificity"].value == 200 / 280


def test_default_thresholds_surround_the_share_of_events():
    sample = predictions()
    assert min(default_thresholds(sample)) < sample.outcome.mean() < max(default_thresholds(sample))


def test_noise_is_seldom_called_useful_and_a_good_model_is():
    low, high = useful_thresholds(predictions())
    assert low < 0.12 and high > 0.5
    noise = [predictions(seed, 300, slope=0, shift=-1.5) for seed in range(20)]
    assert sum(useful_thresholds(each) is not None for each in noise) <= 1
