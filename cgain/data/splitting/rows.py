"""Which rows train, choose and test in each fold."""

from collections.abc import Iterator

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.splitting.external import split_by_site, split_by_time
from cgain.data.splitting.settings import SplitSettings
from cgain.data.splitting.splits import assign_folds, hold_out
from cgain.schema import Flags, Indices


def outer_split(
    cohort: Cohort, outcome: Flags, patients: Indices, split: SplitSettings
) -> list[tuple[Indices, Indices]]:
    """Each fold's rows to learn from, and its test rows."""
    if cohort.site:
        return split_by_site(cohort, patients, split.folds)
    if cohort.time:
        return split_by_time(cohort, patients)
    if split.folds == 1:
        return [hold_out(outcome, patients, 0.1, split.seed)]
    fold_of = assign_folds(outcome, patients, split.folds, split.seed)
    tests = (fold_of == fold for fold in range(split.tested or split.folds))
    return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests]


def split_rows(
    cohort: Cohort, outcome: Flags, patients: Indices, split: SplitSettings
) -> Iterator[tuple[Indices, Indices, Indices]]:
    """Each fold's training, development and test rows."""
    share = 1 / 9 if split.folds == 1 and not (cohort.site or cohort.time) else 0.1
    for number, (rest, test) in enumerate(outer_split(cohort, outcome, patients, split), start=1):
        train, development = hold_out(outcome[rest], patients[rest], share, split.seed + number)
        yield rest[train], rest[development], test
