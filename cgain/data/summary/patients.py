"""The imputations of patients whom the user named, for the paper's single-patient panels."""

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.splitting.fold import Fold
from cgain.data.summary.records import FilledRow
from cgain.errors import InputError
from cgain.schema import Indices, Values


def find_patients(cohort: Cohort, wanted: list[str]) -> dict[str, Indices]:
    """Each named patient's rows: by identifier, or by row number from 1 where there is none."""
    if not wanted:
        return {}
    count = len(cohort.outcome)
    ids = np.array(cohort.ids) if cohort.ids is not None else np.arange(1, count + 1).astype(str)
    found = {str(name): np.flatnonzero(ids == str(name)) for name in wanted}
    for name, rows in found.items():
        if not len(rows):
            hint = "" if cohort.ids else f" With no identifiers, give a row from 1 to {count}."
            raise InputError(
                f'{cohort.label}: keep_patients names "{name}", who is not in the cohort.{hint}'
            )
    return found


def describe_patients(
    cohort: Cohort, folds: list[Fold], imputed: list[Values], wanted: list[str]
) -> dict[str, list[FilledRow]]:
    """For each named patient, the outcome and filled cells of each of their test rows.

    A patient who is in no test split has an empty list. Observed values are not kept.
    """
    return {
        name: [
            {
                "outcome": bool(fold.test.outcome[row]),
                "imputed": _filled(fold, completed[row], fold.test.values[row]),
            }
            for fold, completed in zip(folds, imputed, strict=True)
            for row in np.flatnonzero(np.isin(fold.test.rows, rows))
        ]
        for name, rows in find_patients(cohort, wanted).items()
    }


def _filled(fold: Fold, completed: Values, given: Values) -> dict[str, float | str]:
    return {
        column.name: float(value) if column.kind == "numeric" else column.levels[int(value)]
        for column, value, gap in zip(fold.schema, completed, np.isnan(given), strict=True)
        if gap and np.isfinite(value)
    }
