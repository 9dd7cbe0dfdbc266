"""Calibration, net benefit and the comparison with a score, each in a sentence or two."""

import math

from cgain.report.statistics.existing import Paired, Score
from cgain.report.statistics.measures import Interval, Measures
from cgain.report.statistics.thresholds import useful_thresholds
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import listed
from cgain.store.run import Predictions

# How far from 1 a ratio or slope must be to matter, however many patients make it certain.
TOLERANCE = 1.1


def in_words(metric: str, estimate: Interval, unit: str = "") -> str:
    """Such as "71.1% (95% interval 68.0 to 74.2)"."""
    write = MEASURES[metric].write
    if math.isnan(estimate.value):
        return write(estimate.value)
    if math.isnan(estimate.low):
        return f"{write(estimate.value)}{unit}"
    interval = f"95% interval {write(estimate.low)} to {write(estimate.high)}"
    return f"{write(estimate.value)}{unit} ({interval})"


def miscalibration(measures: Measures) -> list[str]:
    """What is clearly wrong with the risks, such as "too high"."""
    faults = []
    for metric, below, above in (
        ("observed_over_expected", "too high", "too low"),
        ("calibration_slope", "too extreme", "too close together"),
    ):
        estimate = measures[metric]
        if estimate.high < 1 and estimate.value < 1 / TOLERANCE:
            faults.append(below)
        elif estimate.low > 1 and estimate.value > TOLERANCE:
            faults.append(above)
    return faults


def calibration_sentence(measures: Measures) -> str:
    """Whether the risks can be taken at their word."""
    ratio, slope = (
        in_words(m, measures[m]) for m in ("observed_over_expected", "calibration_slope")
    )
    verdict = "The risks are not clearly off by more than a tenth"
    if faults := miscalibration(measures):
        verdict = f"The risks are {listed(faults)}"
    elif math.isnan(measures["observed_over_expected"].low):
        verdict = "The calibration cannot be judged"
    return f"{verdict}: observed over expected is {ratio}, and the calibration slope is {slope}."


def benefit_sentence(predictions: Predictions) -> str:
    """The thresholds at which acting on the risks does good."""
    rivals = "than both treating everyone and treating no one"
    if useful := useful_thresholds(predictions):
        low, high = (f"{100 * threshold:.2g}%" for threshold in useful)
        return f"At thresholds from {low} to {high}, the net benefit is clearly higher {rivals}."
    return f"Over no range of thresholds is the net benefit clearly higher {rivals}."


def score_sentence(paired: Paired, score: Score, model: str = "The model") -> str:
    """Whether the model ranks patients better than the score does."""
    difference = paired.difference["auroc"]
    verdict = "neither clearly better nor clearly worse"
    if difference.low > 0 or difference.high < 0:
        verdict = "better" if difference.value > 0 else "worse"
    ours, theirs = (MEASURES["auroc"].write(s["auroc"].value) for s in (paired.model, paired.score))
    way = ", in which lower is worse" if score.reversed else ""
    text = (
        f'{model} ranks patients {verdict} than "{score.name}"{way}: an AUROC of {ours}% against '
        f"{theirs}%, a difference of {in_words('auroc', difference, ' points')}."
    )
    if (brier := paired.difference.get("brier")) and (brier.low > 0 or brier.high < 0):
        accuracy = "worse" if brier.value > 0 else "better"
        text += f" Its Brier score, which counts calibration too, is {accuracy}."
    if not score.known.all():
        text += f" That is for the {paired.rows:,} rows of {len(score.known):,} with the score."
    return text
