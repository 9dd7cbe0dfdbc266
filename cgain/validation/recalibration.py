"""Adapting a model's risks to new patients, judged out of fold."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from cgain.data.splitting.splits import assign_folds
from cgain.errors import InputError
from cgain.metrics import calibration, calibration_intercept, log_odds
from cgain.report.statistics.bootstrap import resample
from cgain.report.statistics.measures import interval_of, rarer_outcome
from cgain.report.wording.phrases import SIMULATED
from cgain.saved.model import Recalibration, SavedModel
from cgain.schema import MIN_CELL, Flags, Values
from cgain.validation.gain import FOLDS, SHOWN, SLOPE_EVENTS, Gain, gain_sentence, line_sentence
from cgain.validation.sample import Sample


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
    saved = sample.saved.with_recalibration(record)
    old, new = (
        {name: interval_of(each[name], rarer) for name in SHOWN} for each in (before, after)
    )
    findings = [line_sentence(record, with_slope, rarer), gain_sentence(change, old["brier"].value)]
    return saved, Gain(old, new, change, [SIMULATED, *findings] if sample.simulated else findings)


def _line(outcome: Flags, risk: Values, with_slope: bool) -> tuple[float, float]:
    """The intercept and slope of greatest likelihood."""
    slope = np.nan_to_num(calibration(outcome, risk)[0], nan=1.0) if with_slope else 1.0
    return calibration_intercept(outcome, slope * log_odds(risk)), float(slope)
