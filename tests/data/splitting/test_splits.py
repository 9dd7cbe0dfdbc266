import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgain.data.splitting.splits import assign_folds, hold_out

seeds = st.integers(0, 2**32)


@st.composite
def grouped_rows(draw):
    rows = draw(st.lists(st.tuples(st.booleans(), st.integers(-3, 12)), min_size=1, max_size=40))
    outcome, groups = map(np.array, zip(*rows, strict=True))
    return outcome, groups


@settings(max_examples=300)
@given(grouped_rows(), st.floats(0.01, 0.99), seeds)
def test_hold_out_parts_patients_and_shares_classes_whenever_it_can(rows, share, seed):
    outcome, groups = rows
    kept, held = hold_out(outcome, groups, share, seed)
    assert sorted([*kept, *held]) == list(range(len(outcome)))
    assert not set(groups[kept]) & set(groups[held])
    for label in set(outcome):
        assert label in outcome[kept]
        if len(set(groups[outcome == label])) > 1:
            assert label in outcome[held]


@given(st.integers(2, 300), st.integers(2, 300), st.floats(0.05, 0.5), seeds)
def test_hold_out_takes_the_share_of_each_class(positives, others, share, seed):
    outcome = np.arange(positives + others) < positives
    _, held = hold_out(outcome, None, share, seed)
    assert abs(outcome[held].sum() - share * positives) <= 1
    assert abs((~outcome[held]).sum() - share * others) <= 1


@settings(max_examples=300)
@given(grouped_rows(), st.integers(1, 6), seeds)
def test_folds_part_patients_and_share_classes_whenever_they_can(rows, folds, seed):
    outcome, groups = rows
    fold = assign_folds(outcome, groups, folds, seed)
    assert set(fold) <= set(range(folds))
    assert len(set(zip(groups, fold, strict=True))) == len(set(groups))
    for label in (False, True):
        carriers = len(set(groups[outcome == label]))
        assert len(set(fold[outcome == label])) == min(folds, carriers)


@given(st.lists(st.booleans(), max_size=200), st.integers(1, 10), seeds)
def test_folds_of_single_rows_differ_by_at_most_one(outcome, folds, seed):
    outcome = np.array(outcome, dtype=bool)
    fold = assign_folds(outcome, None, folds, seed)
    for rows in (fold, fold[outcome], fold[~outcome]):
        assert np.ptp(np.bincount(rows, minlength=folds)) <= 1


def test_a_large_grouped_table_is_split_evenly():
    random = np.random.default_rng(0)
    groups = random.integers(0, 150_000, 400_000)
    groups[:10_000] = -1
    outcome = random.random(400_000) < 0.08
    fold = assign_folds(outcome, groups, 5, 0)
    _, held = hold_out(outcome, groups, 0.2, 0)
    for rows in (held, *(np.flatnonzero(fold == number) for number in range(5))):
        assert len(rows) == pytest.approx(80_000, rel=0.02)
        assert outcome[rows].mean() == pytest.approx(0.08, abs=0.008)


def test_the_seed_decides_the_split():
    outcome = np.arange(100) < 30
    held = [hold_out(outcome, None, 0.2, seed)[1].tolist() for seed in (0, 0, 1)]
    folds = [assign_folds(outcome, None, 5, seed).tolist() for seed in (0, 0, 1)]
    assert held[0] == held[1] != held[2]
    assert folds[0] == folds[1] != folds[2]
