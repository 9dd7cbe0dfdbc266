"""Tables of estimates with their 95% intervals."""

import math
from collections.abc import Callable

import numpy as np

from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.published import PAPER_METRICS
from cgain.report.comparison.study import Arm
from cgain.report.comparison.tables.scores import LEAK, study_table
from cgain.report.rendering.table import Heading, Row, TextTable, headings
from cgain.report.statistics.bootstrap import percentile_interval
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import hiding, number, percent

PARTS = {"test": "test split", "unseen": "unseen real patients"}
Cells = Callable[[Arm, float], list[str]]


def ranking_table(evidence: Evidence, part: str) -> TextTable | None:
    ranking = evidence.ranking("auroc", part)
    if not ranking.leads:
        return None
    leads = {lead.over: lead for lead in ranking.leads}
    rows = []
    for arm, estimate in ranking.estimates.items():
        spread = estimate.seeds.std(ddof=1) if len(estimate.seeds) > 1 else math.nan
        cells = [arm.label, MEASURES["auroc"].with_interval(estimate.value, estimate.interval)]
        cells.append("–" if math.isnan(spread) else MEASURES["auroc"].write(spread))
        if lead := leads.get(arm):
            interval = lead.value - lead.margin, lead.value + lead.margin
            rows.append(Row([*cells, MEASURES["auroc"].with_interval(lead.value, interval)]))
        else:
            rows.append(Row([*cells, "–"], best=frozenset([1])))
    columns = headings("Method", "AUROC (%)", "Sd over seeds", "Behind the leader by")
    notes = (
        f"{'Averaged over the runs' if len(ranking.rates) > 1 else 'Runs'} "
        f"{hiding(ranking.rates)}. The intervals of the last column hold for all pairs of "
        "methods at once, so they allow for picking the best."
    )
    return _table(evidence, part, "ranking", "the methods ranked", columns, rows, notes, stubs=1)


def discrimination_table(evidence: Evidence, part: str) -> TextTable:
    shown = ("auroc", "auprc", "macro_f1", "macro_f1_tuned")

    def cells(arm: Arm, rate: float) -> list[str]:
        threshold = np.median(list(evidence.thresholds[arm, rate].values()))
        return [*_estimates(evidence, arm, rate, part, shown), number(threshold, 2)]

    columns = headings("Hidden", "Method", *(MEASURES[m].heading for m in shown), "Threshold")
    note = (
        "Macro-F1 is at a threshold of 0.5, as in the paper. The tuned one is at the threshold "
        "that was best on each seed's and fold's development rows; the last column is its median."
    )
    rows = _rows(evidence, cells)
    return _table(evidence, part, "intervals", "scores with 95% intervals", columns, rows, note)


def calibration_table(evidence: Evidence, part: str) -> TextTable:
    shown = ("brier", "slope", "intercept")
    columns = headings("Hidden", "Method", *(MEASURES[metric].heading for metric in shown))
    rows = _rows(evidence, lambda arm, rate: _estimates(evidence, arm, rate, part, shown))
    note = (
        "Well-calibrated risks have slope 1 and intercept 0. A slope below 1 means risks that are "
        "too extreme; an intercept below 0, risks that are too high. Both pool the folds."
    )
    return _table(evidence, part, "calibration", "calibration", columns, rows, note)


def differences_table(evidence: Evidence) -> TextTable | None:
    """The proposed method, or else the first, less each other one."""
    study = evidence.study
    arms = list(study.finished(study.focus))
    reference = next((arm for arm in arms if arm.role == "proposed"), arms[0])
    shown = [(part, metric) for part in study.parts for metric in reversed(PAPER_METRICS)]

    def cells(arm: Arm, rate: float) -> list[str]:
        if arm == reference or (reference, rate) not in study.runs:
            return []
        written = []
        for part, metric in shown:
            first, second = (evidence.estimate(a, rate, metric, part) for a in (reference, arm))
            interval = percentile_interval(first.draws - second.draws)
            written.append(MEASURES[metric].with_interval(first.value - second.value, interval))
        return written

    if not (rows := _rows(evidence, cells)):
        return None
    columns = headings("Hidden", "Against")
    for part, metric in shown:
        group = PARTS[part].capitalize() if len(study.parts) > 1 else ""
        columns += headings(MEASURES[metric].label, group=group)
    note = (
        f"In points; above zero favours {reference.label}. Both methods are scored on the same "
        "resamples. Each interval stands alone: where methods are equal, one in twenty still "
        "excludes zero."
    )
    title = f"paired differences, {reference.label} less each other method"
    return _table(evidence, "test", "differences", title, columns, rows, note)


def _estimates(
    evidence: Evidence, arm: Arm, rate: float, part: str, metrics: tuple[str, ...]
) -> list[str]:
    estimates = {metric: evidence.estimate(arm, rate, metric, part) for metric in metrics}
    return [
        MEASURES[metric].with_interval(each.value, each.interval)
        for metric, each in estimates.items()
    ]


def _rows(evidence: Evidence, cells: Cells) -> list[Row]:
    rows = []
    for rate in evidence.study.rates:
        lines = [(arm, line) for arm in evidence.study.finished(rate) if (line := cells(arm, rate))]
        for place, (arm, line) in enumerate(lines):
            rows.append(Row([percent(rate), arm.label, *line], opens=not place))
    return rows


def _table(
    evidence: Evidence,
    part: str,
    name: str,
    title: str,
    columns: list[Heading],
    rows: list[Row],
    note: str,
    stubs: int = 2,
) -> TextTable:
    study = evidence.study
    if part == "unseen":
        name, title = f"{name}-unseen", f"{title}, on unseen real patients"
    method = (
        f"In brackets, 95% intervals from {evidence.resamples:,} resamples of the patients, for "
        "the mean over seeds. They hold the trained models fixed."
    )
    leak = LEAK * (part == "test" and "unseen" in study.parts)
    return study_table(study, name, title, columns, rows, method, note, leak, stubs=stubs)
