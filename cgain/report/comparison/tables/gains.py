"""The table of the gains over the best baseline, beside the paper's."""

from collections.abc import Iterable

from cgain.report.comparison.gains import DEFINITION, Gain, published_gain, study_gains
from cgain.report.comparison.published import PAPER_METRICS
from cgain.report.comparison.study import Study
from cgain.report.comparison.tables.cells import NOT_COMPARABLE, paper_label
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import number, percent


def gains_table(study: Study) -> TextTable | None:
    gains = {metric: study_gains(study, metric) for metric in PAPER_METRICS}
    rows = []
    for arm, rate in gains["auroc"]:
        ours = [gains[metric][arm, rate] for metric in PAPER_METRICS]
        rows.append(Row([percent(rate), arm.label, *_cells(ours)]))
        theirs = [published_gain(study, arm.model, rate, metric) for metric in PAPER_METRICS]
        if all(theirs):
            rows.append(Row(["", paper_label(study), *_cells(filter(None, theirs))], aside=True))
    if not rows:
        return None
    columns = headings("Hidden", "Method")
    for metric in PAPER_METRICS:
        columns += headings("RIR (%)", "RGRR (%)", group=MEASURES[metric].label)
    title, notes = "gain over the best baseline", [DEFINITION]
    if any(row.aside for row in rows):
        notes += ["The paper's rows apply the same equations to its published means."]
        notes += [NOT_COMPARABLE] if study.simulated else []
    return study.table(TextTable("gains", title, columns, rows, notes, 2))


def _cells(gains: Iterable[Gain]) -> list[str]:
    return [number(100 * value) for gain in gains for value in (gain.rir, gain.rgrr)]
