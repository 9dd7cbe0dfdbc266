"""Each method's discrimination, calibration and net benefit, light enough for the terminal."""

import numpy as np

from cgain.metrics import calibration, ratio
from cgain.report.comparison.study import Study
from cgain.report.comparison.tables.scores import our_scores, seed_note, transposed
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.statistics.curves import net_benefit
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import number
from cgain.store.run import Run

SPREAD = ("auroc", "auprc")


def overview_table(study: Study, rate: float) -> TextTable:
    arms = study.planned(rate)
    columns = [Row([arm.label for arm in arms])]
    columns += [our_scores(study, arms, rate, metric, "test") for metric in SPREAD]
    rows = transposed(columns)
    share = 0.0
    for arm, row in zip(arms, rows, strict=True):
        if run := study.runs.get((arm, rate)):
            share = run.predictions["test"].outcome.mean()
            row.cells.extend(_clinical_cells(run))
        else:
            row.cells.extend([""] * 4)
    notes = [
        seed_note(study),
        "O/E is observed over expected events, and Slope the calibration slope: both should be 1. "
        "A lower Brier score is better.",
    ]
    if share:
        notes.append(
            f"Net benefit is per 100 patients, at a threshold of {share:.1%}: that is the share "
            "with the outcome, where treating everyone and treating no one both give 0."
        )
    titles = [MEASURES[metric].heading for metric in SPREAD]
    titles = ["Method", *titles, "Brier", "O/E", "Slope", "Net benefit"]
    name = "scores-hidden" if rate else "scores"
    return study.table(
        TextTable(name, f"scores{study.hiding(rate)}", headings(*titles), rows, notes)
    )


def _clinical_cells(run: Run) -> list[str]:
    outcome, risks = run.predictions["test"].outcome, run.predictions["test"].risk
    return [
        number(np.mean([scores["brier"] for scores in run.scores], dtype=float), 3),
        number(ratio(outcome.mean(), risks.mean(1)).mean(), 2),
        number(np.mean([calibration(outcome, risk)[0] for risk in risks], dtype=float), 2),
        number(100 * net_benefit(outcome, risks, outcome.mean(keepdims=True))[0]),
    ]
