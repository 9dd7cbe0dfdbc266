from dataclasses import replace

import numpy as np
import pytest

from cgain.data.cohort import Cohort
from cgain.data.splitting.protocols import make_folds, split_settings
from cgain.data.splitting.settings import MissingSettings, SplitSettings
from cgain.data.splitting.sizing import ENOUGH_EVENTS, sized
from cgain.errors import InputError
from cgain.schema import Column, Grouping

SUITED = SplitSettings(tested=None)


def table(rows, events, **more):
    outcome = np.random.default_rng(0).permutation(rows) < events
    return Cohort("table", (Column("x"),), np.zeros((rows, 1)), outcome, "y", (), **more)


def folds_of(cohort, split):
    return make_folds(cohort, "native", split, MissingSettings())


@pytest.mark.parametrize(
    ("rows", "events", "count"),
    [(1800, 340, 5), (30_000, 2400, 5), (30_000, 2500, 4), (30_000, 24_000, 2), (40_000, 10**4, 1)],
)
def test_it_tests_the_fewest_of_the_usual_folds_that_hold_enough_events(rows, events, count):
    cohort = table(rows, events)
    folds, usual = (folds_of(cohort, split) for split in (sized(cohort, SUITED), SplitSettings()))
    assert len(folds) == count
    for fold, same in zip(folds, usual, strict=False):
        assert np.array_equal(fold.train.rows, same.train.rows)
        assert np.array_equal(fold.test.rows, same.test.rows)
    tested = np.concatenate([fold.test.outcome for fold in folds])
    assert count == 5 or np.bincount(tested).min() >= ENOUGH_EVENTS


def test_a_small_table_keeps_the_key_of_its_stored_runs():
    cohort = table(1800, 340)
    expected = {"folds": 5, "seed": 0, "min_importance": 0.0}
    assert split_settings(cohort, "native", sized(cohort, SUITED)) == expected


def test_patients_count_and_not_their_rows():
    cohort = table(40_000, 10_000)
    visits = replace(cohort, groups=np.arange(40_000) % 500)
    assert (sized(cohort, SUITED).tested, sized(visits, SUITED).tested) == (1, 0)


def test_a_small_subgroup_needs_every_fold():
    wards = Grouping("ward", ("large", "small"), (np.arange(40_000) < 900).astype(int))
    assert sized(table(40_000, 10_000, subgroups=(wards,)), SUITED).tested == 0


def test_every_site_is_tested():
    cohort = table(40_000, 10_000, site=Grouping("at", tuple("abc"), np.arange(40_000) % 3))
    assert len(folds_of(cohort, sized(cohort, SUITED))) == 3
    with pytest.raises(InputError, match="for random folds"):
        folds_of(cohort, SplitSettings(tested=2))


@pytest.mark.parametrize("tested", [0, 3])
def test_a_stated_count_stands(tested):
    assert sized(table(40_000, 10_000), SplitSettings(tested=tested)).tested == tested
