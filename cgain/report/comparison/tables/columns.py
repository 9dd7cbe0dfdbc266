"""The columns: those that predict best alone, those vouched for, and those left out."""

from cgain.report.comparison.study import Study
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.wording.measures import MEASURES

NO_CHECK_FINDS_ALL = (
    "A column that was recorded after the outcome makes every score too good, and no check finds "
    "every such leak. Judge for yourself whether each predictor is known at the moment when the "
    "prediction would be made."
)


def suspected(study: Study) -> list[str]:
    """The features that seemed to come from after the outcome."""
    cohort = study.cohort
    return list(dict.fromkeys([*cohort.get("vouched", {}), *cohort.get("likely_leaks", [])]))


def strongest_table(study: Study) -> TextTable | None:
    auroc, strongest = MEASURES["auroc"], study.cohort.get("strongest", {})
    rows = [Row([name, auroc.write(value)]) for name, value in strongest.items()]
    columns = headings("Feature", "AUROC alone (%)")
    notes = ["From the feature's values or its gaps, over the whole cohort."]
    table = TextTable("strongest", "the strongest single predictors", columns, rows, notes)
    return study.table(table) if rows else None


def vouched_table(study: Study) -> TextTable | None:
    title = "suspected columns that the user vouched for"
    return _reasons(
        study, "vouched", title, "Why it was suspected", study.cohort.get("vouched", {})
    )


def left_out_table(study: Study) -> TextTable | None:
    return _reasons(study, "left-out", "columns left out", "Why", study.cohort.get("left_out", {}))


def _reasons(
    study: Study, name: str, title: str, heading: str, reasons: dict[str, str]
) -> TextTable | None:
    columns: dict[str, list[str]] = {}
    for column, reason in reasons.items():
        columns.setdefault(reason, []).append(column)
    rows = [Row([", ".join(names), reason]) for reason, names in columns.items()]
    table = TextTable(name, title, headings("Columns", heading), rows, stubs=2)
    return study.table(table) if rows else None
