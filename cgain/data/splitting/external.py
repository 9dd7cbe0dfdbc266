"""Splits that test on patients from another place or time."""

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.splitting.splits import assign_folds
from cgain.errors import InputError
from cgain.schema import MIN_CELL, Indices

MOST_SITE_FOLDS = 10
LATER_SHARE = 0.3


def split_by_site(cohort: Cohort, patients: Indices, folds: int) -> list[tuple[Indices, Indices]]:
    """Each fold's rows to learn from and to test on. A site is never divided.

    Small sites, and those beyond the most folds, join the folds with the fewest positives. Someone
    who was seen at a tested site is not learnt from.
    """
    assert cohort.site
    sites, site = np.unique(cohort.site.codes, return_inverse=True)
    seen = np.unique(np.column_stack([2 * site + cohort.outcome, patients]), axis=0)
    rarer = np.bincount(seen[:, 0], minlength=2 * len(sites)).reshape(-1, 2).min(axis=1)
    if np.count_nonzero(rarer) < 2:
        raise InputError(
            f'holding out sites takes two values of "{cohort.site.name}" with both outcomes, and '
            f"there are {np.count_nonzero(rarer)}. Leave the site out to use random folds."
        )
    large = np.flatnonzero(rarer >= MIN_CELL)
    if 2 <= len(large) <= max(folds, MOST_SITE_FOLDS):
        fold_of = _fold_for_each(large, np.bincount(site, cohort.outcome), np.bincount(site))[site]
    else:
        count = max(folds, MOST_SITE_FOLDS) if len(large) > 1 else max(folds, 2)
        fold_of = assign_folds(cohort.outcome, site, min(count, int((rarer > 0).sum())), seed=0)
    tests = (fold_of == fold for fold in np.unique(fold_of))
    return [
        (np.flatnonzero(~np.isin(patients, patients[test])), np.flatnonzero(test)) for test in tests
    ]


def split_by_time(cohort: Cohort, patients: Indices) -> list[tuple[Indices, Indices]]:
    """The rows before a cut, and those of the patients first seen from then on."""
    assert cohort.time
    time = cohort.time.codes
    _, patient = np.unique(patients, return_inverse=True)
    first = np.full(patient.max() + 1, time.max())
    np.minimum.at(first, patient, time)
    starts, arrivals = np.unique(first, return_counts=True)
    if len(starts) < 2:
        raise InputError(
            f'every patient is first seen at the same "{cohort.time.name}", so there are no later '
            "ones to test on. Name a date or year of admission."
        )
    later_share = 1 - arrivals.cumsum()[:-1] / len(first)
    cut = starts[1 + np.abs(later_share - LATER_SHARE).argmin()]
    return [(np.flatnonzero(time < cut), np.flatnonzero(first[patient] >= cut))]


def _fold_for_each(large: Indices, positives: np.ndarray, rows: Indices) -> Indices:
    """Each site's fold: its own if it is large, or else the one with the fewest positives."""
    fold_of = np.full(len(rows), -1)
    fold_of[large] = np.arange(len(large))
    totals = positives[large]
    for small in np.flatnonzero(fold_of < 0):
        fold_of[small] = totals.argmin()
        totals[fold_of[small]] += positives[small]
    return fold_of
