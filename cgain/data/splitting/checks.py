"""Whether a cohort can be split as asked, found out before anything is trained."""

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.splitting.fold import Part
from cgain.data.splitting.paper import SET_ASIDE, blends_first
from cgain.data.splitting.rows import outer_split
from cgain.data.splitting.settings import SplitSettings
from cgain.data.splitting.splits import patients_by_class
from cgain.errors import InputError, require_choice

PROTOCOLS = ("native", "knn_smote", "paper")
MAX_KNN_ROWS = 200_000  # KNN compares every pair of rows


def check_splittable(cohort: Cohort, protocol: str, split: SplitSettings) -> None:
    """Refuse what would leave a part of a fold with one class, or SMOTE with one patient."""
    require_choice("protocol", protocol, PROTOCOLS)
    completes = protocol == "knn_smote" or blends_first(cohort, protocol)
    if completes and len(cohort.outcome) > MAX_KNN_ROWS:
        raise InputError(
            f"{cohort.label}: protocol={protocol} compares every pair of rows, and takes up to "
            f"{MAX_KNN_ROWS:,}, not {len(cohort.outcome):,}. Use protocol=native."
        )
    if cohort.site or cohort.time:
        try:
            return _check_external(cohort, protocol, split)
        except InputError as error:
            raise InputError(f"{cohort.label}: {error}") from None
    others, positives = patients_by_class(cohort.outcome, cohort.groups)
    fewest = min(others, positives)
    if fewest >= (needed := _patients_needed(cohort, protocol, split.folds)):
        return None
    verb = "is" if positives <= others else "is not"
    which = f'"{cohort.target}" {verb} {cohort.positive}'
    if fewest == 0:
        raise InputError(f"{cohort.label}: there is one class, as there is no row where {which}.")
    fewer = [n for n in range(1, fewest + 1) if _patients_needed(cohort, protocol, n) <= fewest]
    advice = f" Try split.folds={fewer[-1]}." if fewer else ""
    raise InputError(
        f"{cohort.label}: {which} for only {fewest} of the patients; protocol={protocol} with "
        f"split.folds={split.folds} needs at least {needed} of each class.{advice}"
    )


def _check_external(cohort: Cohort, protocol: str, split: SplitSettings) -> None:
    if cohort.site and cohort.time:
        raise InputError("a table is split by site or by time, not by both. Leave one out.")
    if split.tested:
        raise InputError("split.tested is for random folds, not sites or times. Leave it out.")
    if blends_first(cohort, protocol):
        raise InputError("protocol=paper blends patients of all sites. Use native or knn_smote.")
    outcome, column = cohort.outcome, cohort.site or cohort.time
    patients = Part.of(cohort).patients
    assert column
    for rest, test in outer_split(cohort, outcome, patients, split):
        for rows, purpose, needed in ((rest, "learn from", 3), (test, "test on", 1)):
            fewest = min(patients_by_class(outcome[rows], patients[rows]))
            if fewest < needed:
                raise InputError(
                    f'split by "{column.name}", there are too few patients with one of the '
                    f"outcomes to {purpose} ({fewest}). Leave the column out to use random folds."
                )


def _patients_needed(cohort: Cohort, protocol: str, folds: int) -> int:
    """The fewest patients of a class that reach every part of every fold."""
    outside_test = 3 if protocol == "knn_smote" else 2  # one for development; SMOTE blends two
    needed = outside_test + 1 if folds == 1 else folds
    while folds > 1 and needed - -(-needed // folds) < outside_test:
        needed += 1
    return int(np.ceil(needed / (1 - SET_ASIDE))) if blends_first(cohort, protocol) else needed
