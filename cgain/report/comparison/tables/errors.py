"""The table of each method's error on the hidden cells."""

import numpy as np

from cgain.report.comparison.imputations import ERROR, imputation_errors, imputing_runs
from cgain.report.comparison.study import Study
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.wording.measures import Measure

MEASURE = Measure("Imputation error", scale=1, decimals=2, lower_is_better=True)


def error_table(study: Study) -> TextTable | None:
    rate, errors = imputation_errors(study)
    if not errors:
        return None
    arms = list(imputing_runs(study, rate))
    kinds = {feature["name"]: feature["kind"] for feature in study.cohort["features"]}
    rows = []
    for name, by_arm in errors.items():
        cells = [MEASURE.write(by_arm[arm]) if arm in by_arm else "" for arm in arms]
        best = frozenset(2 + place for place in MEASURE.best([by_arm.get(a, np.nan) for a in arms]))
        rows.append(Row([name, "RMSE" if kinds[name] == "numeric" else "Wrong", *cells], best))
    columns = headings("Feature", "Measure", *(arm.label for arm in arms))
    title = f"imputation error{study.hiding(rate)}"
    return study.table(TextTable("imputation-error", title, columns, rows, [ERROR], 2))
