"""Tables of estimates with their 95% intervals."""

from collections.abc import Callable

import numpy as np

from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.published import PAPER_METRICS
from cgain.report.comparison.study import Arm
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.statistics.bootstrap import Estimate, percentile_interval
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import hiding, number, percent

PARTS = {"test": "test split", "unseen": "unseen real patients"}
Cells = Callable[[Arm, float], list[str]]


def ranking_table(evidence: Evidence, part: str) -> TextTable | None:
    ranking = evidence.ranking("auroc", part)
    if not ranking.leads:
        return None
    auroc, rows = MEASURES["auroc"], []
    for (arm, estimate), lead in zip(
        ranking.estimates.items(), [None, *ranking.leads], strict=True
    ):
        spread = auroc.write(estimate.seeds.std(ddof=1)) if len(estimate.seeds) > 1 else "–"
        behind = auroc.with_interval(lead.value, lead.interval) if lead else "–"
        cells = [arm.label, auroc.with_interval(estimate.value, estimate.interval), spread, behind]
        rows.append(Row(cells, best=frozenset([] if lead else [1])))
    columns = headings("Method", "AUROC (%)", "Sd over seeds", "Behind the leader by")
    notes = (
        f"{'Averaged over the runs' if len(ranking.rates) > 1 else 'Runs'} "
        f"{hiding(ranking.rates)}. The intervals of the last column hold for all pairs of "
        "methods at once, so they allow for picking the best."
    )
    said = _notes(evidence, part, notes)
    return evidence.study.table(
        TextTable("ranking", "the methods ranked", columns, rows, said), part
    )


def discrimination_table(evidence: Evidence, part: str) -> TextTable:
    shown = ("auroc", "auprc", "macro_f1", "macro_f1_tuned")

    def cells(arm: Arm, rate: float) -> list[str]:
        threshold = np.median(list(evidence.thresholds[arm, rate].values()))
        return [*_estimates(evidence.estimates[arm, rate, part], shown), number(threshold, 2)]

    columns = headings("Hidden", "Method", *(MEASURES[m].heading for m in shown), "Threshold")
    note = (
        "Macro-F1 is at a threshold of 0.5, as in the paper. The tuned one is at the threshold "
        "that was best on each seed's and fold's development rows; the last column is its median."
    )
    rows = _rows(evidence, cells)
    said = _notes(evidence, part, note)
    return evidence.study.table(
        TextTable("intervals", "scores with 95% intervals", columns, rows, said, 2), part
    )


def calibration_table(evidence: Evidence, part: str) -> TextTable:
    shown = ("brier", "calibration_slope", "calibration_intercept")
    columns = headings("Hidden", "Method", *(MEASURES[metric].heading for metric in shown))
    rows = _rows(evidence, lambda arm, rate: _estimates(evidence.estimates[arm, rate, part], shown))
    note = (
        "Well-calibrated risks have slope 1 and intercept 0. A slope below 1 means risks that are "
        "too extreme; an intercept below 0, risks that are too high. Both pool the folds."
    )
    said = _notes(evidence, part, note)
    return evidence.study.table(
        TextTable("calibration", "calibration", columns, rows, said, 2), part
    )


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
    said = _notes(evidence, "test", note)
    return evidence.study.table(TextTable("differences", title, columns, rows, said, 2))


def _estimates(found: dict[str, Estimate], metrics: tuple[str, ...]) -> list[str]:
    return [MEASURES[m].with_interval(found[m].value, found[m].interval) for m in metrics]


def _rows(evidence: Evidence, cells: Cells) -> list[Row]:
    rows = []
    for rate in evidence.study.rates:
        lines = [(arm, line) for arm in evidence.study.finished(rate) if (line := cells(arm, rate))]
        for place, (arm, line) in enumerate(lines):
            rows.append(Row([percent(rate), arm.label, *line], opens=not place))
    return rows


def _notes(evidence: Evidence, part: str, note: str) -> list[str]:
    method = (
        f"In brackets, 95% intervals from {evidence.resamples:,} resamples of the patients, for "
        "the mean over seeds. They hold the trained models fixed."
    )
    return [method, note, evidence.study.leak_note(part)]
