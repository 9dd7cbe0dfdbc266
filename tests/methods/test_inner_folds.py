"""Who may judge whom within one task."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from cgain.data.splitting.fold import Part
from cgain.methods.inner_folds import InnerFolds
from cgain.methods.interface import Task


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(2, 200), st.integers(1, 3), st.none() | st.integers(1, 9), st.booleans())
def test_no_member_is_judged_on_a_patient_or_a_blend_that_it_learnt(count, visits, members, smote):
    rng = np.random.default_rng(count)

    def part(patients, blended):
        patients = patients.repeat(visits)
        values, rows = rng.random((len(patients), 1)), np.arange(len(patients)) - blended
        return Part(values, values, rng.random(len(patients)) < 0.3, rows, patients)

    task = Task((), part(np.arange(count), smote), part(count + np.arange(count // 4 + 1), False))
    folds = InnerFolds.of(task, 0, members)
    judged = np.concatenate([held for _, held in folds])
    assert set(folds.development) <= set(judged)
    assert len(set(judged)) == len(judged)
    if smote:
        assert set(judged) == set(folds.development)
    for own, held in folds:
        assert len(own) + len(held) == len(folds.outcome)
        assert not set(folds.patients[own]) & set(folds.patients[held])
