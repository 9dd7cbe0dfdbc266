"""A built-in cohort as a CSV file, which any command can read as a user's own table."""

from pathlib import Path

import pandas as pd

from cgain.atomic import replacing
from cgain.data.cohort import Cohort
from cgain.schema import Flags


def write_cohort(
    path: Path, cohort: Cohort, rows: Flags | slice = slice(None), identifier: str | None = None
) -> None:
    """These rows' features and outcome, after a column of this name for their identifiers."""
    table = pd.DataFrame(cohort.values, cohort.ids, [column.name for column in cohort.schema])
    table[cohort.target] = cohort.outcome.astype(int)
    with replacing(path) as scratch:
        table[rows].to_csv(
            scratch, float_format="%.15g", index=bool(identifier), index_label=identifier
        )
