"""The tables that both the terminal and the page show."""

from collections.abc import Sequence

from cgain.report.comparison.study import Study
from cgain.report.comparison.tables.overview import overview_table
from cgain.report.comparison.tables.scores import by_method, by_rate
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.wording.phrases import percent

PAPER_COLUMNS = 4


def score_tables(study: Study) -> list[TextTable]:
    """For each part, a table with no cells hidden and one for the rates above that."""
    hidden = [rate for rate in study.rates if rate > 0]
    only_upper_bound = study.planned(0) == study.upper_bounds
    # The paper's layout gives each method a column, which suits neither many nor long names.
    crowded = len(study.arms) > PAPER_COLUMNS or any(arm.variant for arm in study.arms)
    tables = []
    for part in study.parts if study.runs else []:
        alone = [0.0] if not hidden or not only_upper_bound else []
        for rate in alone + hidden if len(hidden) == 1 else alone:
            table = (
                by_method(study, rate, part) if study.follows_paper else overview_table(study, rate)
            )
            tables.append(table)
        if len(hidden) > 1:
            tables.append(by_rate(study, hidden, part, crowded))
    return tables


def unfinished_table(studies: Sequence[Study]) -> TextTable | None:
    rows = [
        Row([study.title, arm.label, percent(rate), f"{entry.state}: {entry.reason}".strip(": ")])
        for study in studies
        for rate in study.rates
        for arm in study.arms
        if (entry := study.unfinished.get((arm, rate)))
    ]
    if not rows:
        return None
    notes = ["None of them counts towards any figure. Running the sweep again retries them."]
    columns = headings("Study", "Method", "Hidden", "State")
    return TextTable("unfinished", "Runs that failed or are missing", columns, rows, notes, stubs=4)
