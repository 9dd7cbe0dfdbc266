"""The tables that only a validation has: its measures, its rows, and the shift from training."""

import math

from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.wording.clinical_tables import INTERVALS, cell
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import number
from cgain.validation.assessment import Assessment
from cgain.validation.sample import Sample
from cgain.validation.shift import Shift

MOST_ROWS = 60


def measures_table(found: Assessment) -> TextTable:
    """The model on all patients, beside what each measure would be without it."""
    everyone = found.overall.group
    share = everyone.events / everyone.rows
    guides = {
        "auroc": "50 by chance",
        "auprc": f"{MEASURES['auprc'].write(share)} by chance",
        "brier": f"{MEASURES['brier'].write(share * (1 - share))} with one risk for all",
        "observed_over_expected": "1 is right; below it, risks are too high",
        "calibration_intercept": "0 is right; below it, risks are too high",
        "calibration_slope": "1 is right; below it, risks are too extreme",
    }
    rows = [
        Row([MEASURES[metric].heading, guides[metric], cell(metric, estimate)])
        for metric, estimate in everyone.measures.items()
    ]
    if found.curve:
        error = number(100 * found.curve.mean_error)
        rows.append(Row(["Mean calibration error (points)", "0 is right", error]))
    columns = headings("Measure", "For comparison", "Model")
    return TextTable("measures", "The model on all patients", columns, rows, [INTERVALS], 2)


def steps_table(found: Assessment) -> TextTable:
    """How many rows were read, scored and cautioned, with the notes on their reading."""
    sample = found.sample
    rows = [Row([step, f"{count:,}"]) for step, count in sample.steps]
    return TextTable("rows", "The rows used", headings("Step", "Rows"), rows, list(sample.notes))


def shift_table(shifts: list[Shift], sample: Sample) -> TextTable | None:
    """A row for each of the most changed features."""
    if not shifts or sample.seen == "training":
        return None
    rows = [
        Row(
            [
                shift.name + shift.measure,
                *shift.texts,
                "–" if math.isnan(shift.difference) else number(shift.difference, 2),
                *(number(100 * share) for share in shift.gaps),
            ]
        )
        for shift in shifts[:MOST_ROWS]
    ]
    columns = [
        *headings("Feature"),
        *headings("Training", "Here", "Standardised difference", group="Values"),
        *headings("Training", "Here", group="Gaps (%)"),
    ]
    notes = [
        "The most changed first. A number has its mean (sd), and a category the share of the level "
        "that changed most. A dash stands for too few patients to show."
    ]
    if len(shifts) > MOST_ROWS:
        notes.append(f"The other {len(shifts) - MOST_ROWS:,} features changed less.")
    return TextTable("shift", "These patients beside the training cohort", columns, rows, notes)
