from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cgain.data.splitting.fold import Fold, Part
from cgain.data.summary.bins import OTHER, NumericBins
from cgain.data.summary.cohort import describe_cohort
from cgain.data.summary.imputations import describe_imputations
from cgain.schema import MIN_CELL, Column
from tests.report.factory import make_cohort


@given(st.lists(st.tuples(st.integers(0, 15), st.integers(0, 15)), min_size=2, max_size=6))
def test_a_histogram_names_no_level_that_the_table_pools(counts):
    counts = np.array([(20, 20), *counts])
    cell = np.repeat(np.arange(counts.size), counts.ravel())
    levels = tuple("ABCDEFG"[: len(counts)])
    schema, values = (Column("ward", "categorical", levels),), (cell[:, None] // 2).astype(float)
    cohort = replace(make_cohort(), schema=schema, values=values, outcome=cell % 2 == 1)
    [feature] = describe_cohort(cohort, [])["features"]
    named = {level["label"] for level in feature["levels"]} - {OTHER}
    assert set(feature["bins"]["labels"]) - {OTHER} == named
    assert all(counts[levels.index(label)].sum() >= MIN_CELL for label in named)


def test_a_histogram_that_lost_most_of_its_patients_is_withheld():
    assert NumericBins(0, 1, 9).thousandths(np.repeat([0.0, 1, 2, 3, 4], [4, 5, 4, 5, 0]))
    assert not NumericBins(0, 1, 9).thousandths(np.repeat([0.0, 1, 2], [4, 5, 4]))


def test_draws_have_histograms_of_their_own_and_leave_the_error_alone():
    cohort = make_cohort(("age", "sex"), rows=2000)
    rows, values = np.arange(2000), cohort.values.copy()
    values[::2, 0] = np.nan
    part = Part(values, cohort.values, cohort.outcome, rows, rows)
    folds = [Fold(cohort.schema, part, part, part)]
    guessed, drawn = (np.where(np.isnan(values), [age, 0], values) for age in (10, 99))
    plain = describe_imputations(cohort, folds, [guessed])["features"]["age"]
    both = describe_imputations(cohort, folds, [guessed], [drawn])["features"]["age"]
    assert [shares[-1] for shares in both.pop("drawn")] == [1000, 1000]
    assert both == plain
