"""Tables of estimates with their 95% intervals."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.study import PARTS, Arm
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.statistics.bootstrap import Estimate
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import number, percent

Cells = Callable[[Arm, float], list[str]]


def ranking_table(evidence: Evidence, part: str) -> TextTable | None:
    study, ranking = evidence.study, evidence.ranking("auroc", part)
    if not ranking.leads:
        return None
    auroc, rows, leads = MEASURES["auroc"], [], [None, *ranking.leads]
    for (arm, estimate), lead in zip(ranking.estimates.items(), leads, strict=True):
        spread = auroc.write(estimate.seeds.std(ddof=1)) if len(estimate.seeds) > 1 else "–"
        behind = auroc.with_interval(lead.value, lead.interval) if lead else "–"
        cells = [arm.label, auroc.with_interval(estimate.value, estimate.interval), spread, behind]
        rows.append(Row(cells, best=frozenset([] if lead else [1])))
    columns = headings("Method", "AUROC (%)", "Sd over seeds", "Behind the leader by")
    note = (
        "The intervals of the last column hold for all pairs of methods at once, so they allow "
        "for picking the best."
    )
    if study.shows_rates:
        runs = "Averaged over the runs" if len(ranking.rates) > 1 else "Runs"
        note = f"{runs}{study.hiding(*ranking.rates)}. {note}"
    table = TextTable("ranking", "the methods ranked", columns, rows, _notes(evidence, part, note))
    return study.table(table.select([0, 1, 3]) if study.seeds == [1] else table, part)


def discrimination_table(evidence: Evidence, part: str) -> TextTable:
    shown, note = ["auroc", "auprc"], "AUPRC is average precision."
    if evidence.study.follows_paper:
        shown += ["macro_f1", "macro_f1_tuned"]
        note = (
            "Macro-F1 is at a threshold of 0.5, as in the paper. The tuned one is at the threshold "
            "that was best on each seed's and fold's development rows; the last column is its "
            "median."
        )

    def cells(arm: Arm, rate: float) -> list[str]:
        written = _estimates(evidence.estimates[arm, rate, part], shown)
        if tuned := evidence.thresholds.get((arm, rate)):
            written.append(number(np.median(list(tuned.values())), 2))
        return written

    columns = headings("Method", *(MEASURES[metric].heading for metric in shown))
    columns += headings("Threshold") if evidence.thresholds else []
    table = TextTable("intervals", "scores with 95% intervals", columns, [], [note])
    return _filled(table, evidence, part, cells)


def calibration_table(evidence: Evidence, part: str) -> TextTable:
    shown = ("brier", "observed_over_expected", "calibration_slope", "calibration_intercept")
    columns = headings("Method", *(MEASURES[metric].heading for metric in shown))
    note = (
        "Well-calibrated risks have a ratio and a slope of 1, and an intercept of 0. A slope below "
        "1 means risks that are too extreme; a ratio below 1, risks that are too high. These three "
        "pool the folds."
    )

    def cells(arm: Arm, rate: float) -> list[str]:
        return _estimates(evidence.estimates[arm, rate, part], shown)

    return _filled(
        TextTable("calibration", "calibration", columns, [], [note]), evidence, part, cells
    )


def differences_table(evidence: Evidence) -> TextTable | None:
    """The paper's proposed method, or else the leader, less each other one."""
    study = evidence.study
    reference, metrics = evidence.main.leader, ["auroc", "auprc", "brier"]
    if study.follows_paper:
        proposed = (arm for arm in study.finished(study.focus) if arm.role == "proposed")
        reference, metrics = next(proposed, reference), ["auroc", "macro_f1"]
    shown = [(part, metric) for part in study.parts for metric in metrics]

    def cells(arm: Arm, rate: float) -> list[str]:
        if arm == reference or (reference, rate) not in study.runs:
            return []
        written = []
        for part, metric in shown:
            first, second = (evidence.estimate(a, rate, metric, part) for a in (reference, arm))
            written += _estimates({metric: first - second}, [metric])
        return written

    columns = headings("Against")
    for part, metric in shown:
        group = PARTS[part].capitalize() if len(study.parts) > 1 else ""
        columns += headings(MEASURES[metric].label, group=group)
    brier = "" if study.follows_paper else ", as does a Brier score below zero"
    note = (
        f"In points; above zero favours {reference.label}{brier}. Both methods are scored on the "
        "same resamples. Each interval stands alone: where methods are equal, one in twenty still "
        "excludes zero."
    )
    title = f"paired differences, {reference.label} less each other method"
    table = _filled(TextTable("differences", title, columns, [], [note]), evidence, "test", cells)
    return table if table.rows else None


def _estimates(found: dict[str, Estimate], metrics: Sequence[str]) -> list[str]:
    return [MEASURES[m].with_interval(found[m].value, found[m].interval) for m in metrics]


def _filled(table: TextTable, evidence: Evidence, part: str, cells: Cells) -> TextTable:
    """With a row for each rate and method that has cells."""
    study, rows = evidence.study, []
    for rate in study.rates:
        hidden = [percent(rate)] if study.shows_rates else []
        lines = [(arm, line) for arm in study.finished(rate) if (line := cells(arm, rate))]
        for place, (arm, line) in enumerate(lines):
            rows.append(Row([*hidden, arm.label, *line], opens=not place))
    if study.shows_rates:
        table = replace(table, headings=headings("Hidden") + table.headings, stubs=2)
    return study.table(replace(table, rows=rows, notes=_notes(evidence, part, *table.notes)), part)


def _notes(evidence: Evidence, part: str, note: str) -> list[str]:
    mean = "" if evidence.study.seeds == [1] else ", for the mean over seeds"
    method = (
        f"In brackets, 95% intervals from {evidence.resamples:,} resamples of the patients{mean}. "
        "They hold the trained models fixed."
    )
    return [method, note, evidence.study.leak_note(part)]
