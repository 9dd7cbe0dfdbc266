"""The patients: how they were selected, and what they are like."""

import numpy as np

from cgain.data.summary.bins import MIN_SAMPLE
from cgain.data.summary.records import CohortSummary, FeatureSummary, LevelSummary
from cgain.report.comparison.study import Study
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.wording.phrases import number
from cgain.schema import MIN_CELL

WITHHELD = "–"


def outcome_labels(cohort: CohortSummary) -> list[str]:
    return [f"{cohort['target']} = {cohort[side]}" for side in ("negative", "positive")]


def selection_table(study: Study) -> TextTable:
    steps = [(step[:1].upper() + step[1:], kept) for step, kept in study.cohort["steps"]]
    test, folds = study.any_run.predictions["test"], study.folds
    steps.append(
        (f"Test rows, over {folds} folds" if folds > 1 else "Test rows", len(test.outcome))
    )
    rows = [Row([step, f"{kept:,}"]) for step, kept in steps]
    return study.table(
        TextTable("selection", "selection of patients", headings("Step", "Count"), rows)
    )


def characteristics_table(study: Study) -> TextTable:
    cohort = study.cohort
    rows = [Row(["Patients", *(f"{count:,}" for count in cohort["described"]), ""])]
    for feature in cohort["features"]:
        missing = _percent(feature["missing"][0])
        if feature["kind"] == "numeric":
            rows.append(Row([feature["name"], *_quartiles(feature["quartiles"]), missing]))
        else:
            rows += _level_rows(feature, missing)
    title = "characteristics by outcome"
    columns = headings("Feature", "All", *outcome_labels(cohort), "Missing (%)")
    notes = [
        "Median (quartiles) or count (%) among observed values, before any gap was "
        f"filled. A dash marks a figure withheld so that no patient shows: quartiles of fewer "
        f"than {MIN_SAMPLE} values, and counts that would reveal a group of fewer than {MIN_CELL}."
    ]
    if cohort["described"][0] < cohort["rows"]:
        notes.append("A patient with several rows counts once for each outcome, by the first row.")
    return study.table(TextTable("characteristics", title, columns, rows, notes))


def _level_rows(feature: FeatureSummary, missing: str) -> list[Row]:
    name, levels = feature["name"], feature["levels"]
    if not levels:
        return [Row([name, *[WITHHELD] * 3, missing])]
    totals = np.sum([level["counts"] for level in levels], axis=0)

    def cells(level: LevelSummary) -> list[str]:
        counts = zip(level["counts"], totals, strict=True)
        shown = [f"{count:,} ({100 * count / max(total, 1):.1f})" for count, total in counts]
        return shown + [WITHHELD] * (3 - len(shown))

    if feature["kind"] == "binary":
        return [Row([f"{name} = {levels[-1]['label']}", *cells(levels[-1]), missing])]
    return [
        Row([name, "", "", "", missing]),
        *(Row([level["label"], *cells(level), ""], aside=True) for level in levels),
    ]


def _quartiles(groups: list[list[float] | None]) -> list[str]:
    """With as many decimals throughout the row as its most precise figure has."""
    written = (np.format_float_positional(v, trim="-") for group in groups for v in group or [])
    decimals = max((len(text.partition(".")[2]) for text in written), default=0)
    return [
        "{1} ({0}, {2})".format(*(number(value, decimals) for value in group))
        if group
        else WITHHELD
        for group in groups
    ]


def _percent(share: float | None) -> str:
    return WITHHELD if share is None else f"{100 * share:.1f}"
