"""How many of a large table's folds it takes to compare methods precisely."""

from dataclasses import replace

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.splitting.fold import Part
from cgain.data.splitting.settings import SplitSettings
from cgain.data.splitting.splits import patients_by_class

ENOUGH_EVENTS = 2000  # they give an AUROC a 95% interval of about a point on each side


def sized(cohort: Cohort, split: SplitSettings) -> SplitSettings:
    """The settings, with a count for `tested` if it was left to suit the table.

    That is the fewest folds that hold enough patients of each outcome, in every subgroup. Folds
    that are sites are all tested, since each answers a question of its own.
    """
    if split.tested is not None:
        return split
    if cohort.site or cohort.time:
        return replace(split, tested=0)
    needed = -(-ENOUGH_EVENTS * split.folds // max(_fewest_events(cohort), 1))
    return replace(split, tested=needed if needed < split.folds else 0)


def why_fewer(split: SplitSettings) -> str:
    """What the user is told when `sized` leaves folds out."""
    return (
        f"Testing on {split.tested} of the {split.folds} folds: that holds {ENOUGH_EVENTS:,} "
        "patients or more with each outcome, which is enough to compare the methods. "
        "To test on every row, add split.tested=0."
    )


def _fewest_events(cohort: Cohort) -> int:
    patients = Part.of(cohort).patients
    groups = [np.ones(len(patients), bool)]
    for grouping in cohort.subgroups:
        groups += [grouping.codes == code for code in range(len(grouping.labels))]
    return min(min(patients_by_class(cohort.outcome[rows], patients[rows])) for rows in groups)
