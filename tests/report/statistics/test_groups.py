import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from cgain.report.statistics.groups import measure_groups, name_groups
from tests.report.statistics.patients import of, predictions


def test_each_group_is_measured_on_its_own_rows():
    sample, codes = predictions(), np.arange(1500) % 3 - 1
    groups = measure_groups(sample, ["a", "b"], codes)
    assert [group.label for group in groups] == ["a", "b", "(blank)"]
    for group, code in zip(groups, (0, 1, -1), strict=True):
        outcome, risk = sample.outcome[codes == code], sample.risk[0, codes == code]
        assert group.measures["auroc"].value == pytest.approx(roc_auc_score(outcome, risk))
        ratio = group.measures["observed_over_expected"]
        assert ratio.low < ratio.value == pytest.approx(outcome.sum() / risk.sum())


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 7)), min_size=2, max_size=6))
def test_no_group_has_a_small_count_of_patients_however_many_rows_they_have(sizes):
    cells = np.repeat(np.arange(2 * len(sizes)), np.ravel(sizes))
    patient = np.repeat(np.arange(len(cells)), 5)
    sample = of(cells[patient] % 2, np.zeros(len(patient)), patient)
    groups = name_groups(sample, list("abcdef")[: len(sizes)], cells[patient] // 2)
    for _, members in groups:
        counts = np.bincount(sample.outcome[members], minlength=2) // 5
        assert not ((counts > 0) & (counts < 5)).any()
    assert not groups or (np.sum([members for _, members in groups], 0) == 1).all()
