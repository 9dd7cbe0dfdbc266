"""Each method's discrimination, calibration and net benefit, light enough for the terminal."""

import numpy as np

from cgain.metrics import calibration, ratio
from cgain.report.comparison.study import Study
from cgain.report.comparison.tables.cells import our_scores, seed_note, transposed
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.statistics.curves import net_benefit
from cgain.report.wording.measures import MEASURES
from cgain.store.run import Run

SPREAD = ("auroc", "auprc")
# Each further column's heading and measure, and whether one of its values is the best.
CLINICAL = {
    "Brier": (MEASURES["brier"], True),
    "O/E": (MEASURES["observed_over_expected"], False),
    "Slope": (MEASURES["calibration_slope"], False),
    "Net benefit": (MEASURES["net_benefit"], True),
}


def overview_table(study: Study, rate: float) -> TextTable:
    arms = study.planned(rate)
    columns = [Row([arm.label for arm in arms])]
    columns += [our_scores(study, arms, rate, metric, "test") for metric in SPREAD]
    runs = [study.runs.get((arm, rate)) for arm in arms]
    found = [_clinical(run) if run else [np.nan] * 4 for run in runs]
    for values, (measure, has_best) in zip(np.transpose(found), CLINICAL.values(), strict=True):
        cells = [measure.write(v) if run else "" for v, run in zip(values, runs, strict=True)]
        columns.append(Row(cells, measure.best(values) if has_best else frozenset()))
    rows, share = transposed(columns), study.any_run.predictions["test"].outcome.mean()
    notes = [
        seed_note(study),
        "O/E is observed over expected events, and Slope the calibration slope: both should be 1. "
        "A lower Brier score is better.",
        f"Net benefit is per 100 patients, at a threshold of {share:.1%}: that is the share with "
        "the outcome, where treating everyone and treating no one both give 0.",
    ]
    titles = [MEASURES[metric].heading for metric in SPREAD]
    titles = ["Method", *titles, *CLINICAL]
    name = "scores-hidden" if rate else "scores"
    return study.table(
        TextTable(name, f"scores{study.hiding(rate)}", headings(*titles), rows, notes)
    )


def _clinical(run: Run) -> list[float]:
    outcome, risks = run.predictions["test"].outcome, run.predictions["test"].risk
    return [
        np.mean([scores["brier"] for scores in run.scores], dtype=float),
        ratio(outcome.mean(), risks.mean(1)).mean(),
        np.mean([calibration(outcome, risk)[0] for risk in risks], dtype=float),
        net_benefit(outcome, risks, outcome.mean(keepdims=True))[0],
    ]
