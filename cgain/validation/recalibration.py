"""Adapting a model's risks to new patients, and what that gains out of fold."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from cgain.data.splitting.splits import assign_folds
from cgain.errors import InputError
from cgain.metrics import calibration, calibration_intercept, log_odds
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.statistics.bootstrap import resample
from cgain.report.statistics.measures import Interval, Measures, interval_of, rarer_outcome
from cgain.report.wording.clinical_tables import cell
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import SIMULATED, number
from cgain.saved.model import Recalibration, SavedModel
from cgain.schema import MIN_CELL, Flags, Values
from cgain.tables.wording import counted
from cgain.validation.sample import Sample

SLOPE_EVENTS = 100  # of each outcome; with fewer, a fitted slope adds more noise than it removes
FOLDS = 10
SHOWN = ("brier", "observed_over_expected", "calibration_slope")


@dataclass(frozen=True, eq=False)
class Gain:
    """The measures before a recalibration and, out of fold, after it. Printing it explains them."""

    before: Measures
    after: Measures
    change: Interval  # of the Brier score; below zero is better
    findings: list[str]

    def table(self) -> TextTable:
        """The measures before and after."""
        rows = [
            Row(
                [
                    MEASURES[name].heading,
                    cell(name, self.before[name]),
                    cell(name, self.after[name]),
                ]
            )
            for name in SHOWN
        ]
        note = (
            f"In brackets, 95% intervals. After, each patient's risk is from a recalibration on "
            f"the other {FOLDS - 1} of {FOLDS} folds. That puts observed/expected near 1 by design."
        )
        columns = headings("Measure", "Before", "After, out of fold")
        return TextTable("recalibration", "What recalibration changes", columns, rows, [note])

    def __repr__(self) -> str:
        return " ".join(self.findings)


def recalibrate(sample: Sample) -> tuple[SavedModel, Gain]:
    """Refit the intercept of the log odds and, where the events suffice, their slope."""
    predictions = sample.predictions
    outcome, risk, rarer = predictions.outcome, predictions.risk[0], rarer_outcome(predictions)
    if sample.seen == "training":
        raise InputError(
            f"{sample.source}: these are the patients that the model was trained on, and "
            "recalibrating on them would make it overconfident. Give patients from the new site."
        )
    if rarer < MIN_CELL:
        raise InputError(
            f"{sample.source}: recalibration needs at least {MIN_CELL} patients with each "
            f"outcome, and does better with {SLOPE_EVENTS}."
        )
    before = resample(predictions)
    if before["auroc"].interval[1] < 0.5:
        raise InputError(
            f"{sample.source}: the model ranks these patients the wrong way round, which "
            "recalibration cannot mend. Check that the outcome is coded as it was in training."
        )
    # A slope that is not clearly positive could flatten the risks, or reverse their order.
    with_slope = rarer >= SLOPE_EVENTS and before["calibration_slope"].interval[0] > 0
    fold, held_out = assign_folds(outcome, predictions.patient, FOLDS, seed=0), np.empty(len(risk))
    for held in (fold == each for each in np.unique(fold)):
        intercept, slope = _line(outcome[~held], risk[~held], with_slope)
        held_out[held] = expit(intercept + slope * log_odds(risk[held]))
    after = resample(replace(predictions, risk=held_out[None]))
    change = interval_of(after["brier"] - before["brier"], rarer)
    line = _line(outcome, risk, with_slope)
    record = Recalibration(*line, len(outcome), int(outcome.sum()), sample.digest)
    turned = replace(record, intercept=-record.intercept, events=record.rows - record.events)
    lines = (*sample.saved.recalibrations, turned if sample.opposite else record)
    saved = replace(sample.saved, recalibrations=lines)
    old, new = (
        {name: interval_of(each[name], rarer) for name in SHOWN} for each in (before, after)
    )
    findings = [_what_was_done(record, with_slope, rarer), _gain(change, old["brier"].value)]
    return saved, Gain(old, new, change, [SIMULATED, *findings] if sample.simulated else findings)


def _line(outcome: Flags, risk: Values, with_slope: bool) -> tuple[float, float]:
    """The intercept and slope of greatest likelihood."""
    slope = np.nan_to_num(calibration(outcome, risk)[0], nan=1.0) if with_slope else 1.0
    return calibration_intercept(outcome, slope * log_odds(risk)), float(slope)


def _what_was_done(record: Recalibration, with_slope: bool, rarer: int) -> str:
    basis = f"On {counted(record.rows, 'row')} with {counted(record.events, 'event')}"
    intercept = number(record.intercept, 2)
    if with_slope:
        slope = number(record.slope, 2)
        return f"{basis}, the log odds get an intercept of {intercept} and a slope of {slope}."
    reason = "the risks do not clearly rise with the outcome"
    if rarer < SLOPE_EVENTS:
        reason = f"that takes {SLOPE_EVENTS} patients with each outcome"
    return f"{basis}, the log odds get an intercept of {intercept}. The slope stays: {reason}."


def _gain(change: Interval, brier: float) -> str:
    value, low, high = (number(100 * x / brier) for x in (change.value, change.low, change.high))
    verdict = "no clear gain, so the model as it was may serve as well"
    if change.high < 0:
        verdict = "a clear gain"
    elif change.low > 0:
        verdict = "a loss, so keep the model as it was"
    interval = f"95% interval {low} to {high}"
    return f"Out of fold, the Brier score changes by {value}% ({interval}): {verdict}."
