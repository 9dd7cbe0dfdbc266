"""Mean ± sd over seeds, in the layouts of the paper's Tables 4, 6 and 7."""

from collections.abc import Sequence

from cgain.methods.registry import UPPER_BOUND
from cgain.report.comparison.published import PAPER_METRICS
from cgain.report.comparison.study import Arm, Study
from cgain.report.comparison.tables.cells import (
    NOT_COMPARABLE,
    our_scores,
    paper_label,
    seed_note,
    transposed,
    write_score,
)
from cgain.report.rendering.table import Heading, Row, TextTable, headings
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import percent

STORED_METRICS = (*PAPER_METRICS, "auprc", "brier")
BOUND_NOTE = (
    f"The paper calls {Arm(UPPER_BOUND).label} with 0% hidden the upper bound. It is no ceiling: a "
    "better method can pass it."
)


def _is_published(study: Study, rates: list[float], part: str) -> bool:
    cells = ((arm.model, rate, "auroc") for rate in rates for arm in study.planned(rate))
    return part == "test" and any(cell in study.published for cell in cells)


def by_method(study: Study, rate: float, part: str) -> TextTable:
    beside = _is_published(study, [rate], part)
    metrics = PAPER_METRICS if beside or part != "test" else STORED_METRICS
    columns = headings("Method")
    for heading in (MEASURES[metric].heading for metric in metrics):
        columns += (
            headings("Ours", paper_label(study), group=heading) if beside else headings(heading)
        )

    def rows_at(rate: float, arms: list[Arm], labels: list[str], bound: bool) -> list[Row]:
        blocks = [Row(labels)]
        for metric in metrics:
            blocks.append(our_scores(study, arms, rate, metric, part))
            blocks += [_theirs(study, arms, rate, metric, bound)] if beside else []
        return transposed(blocks)

    arms, upper = study.planned(rate), study.upper_bounds if rate else []
    rows = rows_at(rate, arms, [arm.label for arm in arms], bound=False)
    rows += rows_at(0.0, upper, [f"{arm.label}, 0% hidden" for arm in upper], bound=True)
    notes = _notes(study, [rate], part, beside)
    return study.table(TextTable(*_title(study, [rate], beside), columns, rows, notes), part)


def by_rate(study: Study, rates: list[float], part: str, crowded: bool) -> TextTable:
    upper = study.upper_bounds
    planned = {*upper, *(arm for rate in rates for arm in study.planned(rate))}
    arms = [arm for arm in study.arms if arm in planned]
    beside = _is_published(study, rates, part)
    metrics = PAPER_METRICS if study.follows_paper else ("auroc", "brier")
    lines: dict[str, list[Row]] = {metric: [] for metric in metrics}
    labels = []
    for rate in [0.0, *rates] if upper else rates:
        shown = [arm if rate or arm in upper else None for arm in arms]
        labels.append([percent(rate), "Ours"])
        for metric in metrics:
            lines[metric].append(our_scores(study, shown, rate, metric, part))
        theirs = {metric: _theirs(study, shown, rate, metric, not rate) for metric in metrics}
        if beside and any(theirs["auroc"].cells):
            labels.append(["", paper_label(study)])
            for metric in metrics:
                lines[metric].append(theirs[metric])
    methods = [arm.label for arm in arms]
    if crowded:
        across = [rate or source for rate, source in labels]
        stubs = headings("Method")
        rows = transposed([Row(methods), *(row for block in lines.values() for row in block)])
    else:
        across = methods
        stubs = headings("Hidden", "Source") if beside else headings("Hidden")
        rows = [
            _joined(label[: len(stubs)], blocks, opens=beside and bool(label[0]))
            for label, *blocks in zip(labels, *lines.values(), strict=True)
        ]
    columns = [Heading(text, MEASURES[metric].heading) for metric in lines for text in across]
    name, title, notes = *_title(study, rates, beside), _notes(study, rates, part, beside)
    return study.table(TextTable(name, title, stubs + columns, rows, notes, len(stubs)), part)


def _title(study: Study, rates: list[float], beside: bool) -> tuple[str, str]:
    title = f"scores{study.hiding(*rates)}" if len(rates) == 1 else "scores by missing rate"
    name = "scores" if rates == [0] else "scores-hidden"
    if beside:
        number = 4 if study.data == "sepsis" else 6 if rates == [0] else 7
        if number != 4 or rates != [0]:  # a Table 4 of the upper bound alone keeps its plain name
            name, title = f"table{number}", f"{title} (the paper's Table {number})"
    return name, title


def _notes(study: Study, rates: list[float], part: str, beside: bool) -> list[str]:
    notes = [seed_note(study), study.leak_note(part)]
    notes.append(NOT_COMPARABLE if beside and study.simulated else "")
    notes.append(BOUND_NOTE if rates != [0] and study.upper_bounds else "")
    return notes


def _theirs(study: Study, arms: Sequence[Arm | None], rate: float, metric: str, bound: bool) -> Row:
    if bound and study.data != "sepsis":  # the paper gives no upper bound for its other cohort
        return Row([""] * len(arms))
    scores = [study.published.get((arm.model, rate, metric)) if arm else None for arm in arms]
    return Row([write_score(score, metric) for score in scores])


def _joined(labels: list[str], blocks: Sequence[Row], opens: bool) -> Row:
    cells, best = list(labels), set[int]()
    for block in blocks:
        best |= {len(cells) + place for place in block.best}
        cells += block.cells
    return Row(cells, frozenset(best), aside=not labels[0], opens=opens)
