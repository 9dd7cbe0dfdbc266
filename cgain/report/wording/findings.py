"""What the measures show, in words that the comparison and the validation share."""

import math
from collections.abc import Sequence

from cgain.data.summary.bins import MIN_SAMPLE
from cgain.report.statistics.existing import Paired, Score
from cgain.report.statistics.groups import Group
from cgain.report.statistics.measures import Interval, Measures
from cgain.report.statistics.pooling import pool
from cgain.report.statistics.thresholds import useful_thresholds
from cgain.report.wording.measures import MEASURES
from cgain.store.run import Predictions
from cgain.tables.wording import joined

# For each measure, the factor by which it must miss 1 to matter, however certain that is; and what
# the risks then are, below 1 and above it.
FAULTS = {
    "observed_over_expected": (1.1, "too high", "too low"),
    "calibration_slope": (1.2, "too extreme", "too close together"),
}
WIDEST = 0.6  # an interval that is wider rules too little out to reassure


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
    for metric, (factor, below, above) in FAULTS.items():
        estimate = measures[metric]
        if estimate.high < 1 and estimate.value < 1 / factor:
            faults.append(below)
        elif estimate.low > 1 and estimate.value > factor:
            faults.append(above)
    return faults


def calibration_sentence(measures: Measures) -> str:
    """Whether the risks can be taken at their word."""
    ratio, slope = (
        in_words(m, measures[m]) for m in ("observed_over_expected", "calibration_slope")
    )
    verdict = "No marked error in the risks is evident"
    if faults := miscalibration(measures):
        verdict = f"The risks are {joined(faults)}"
    elif not all(measures[m].high - measures[m].low < WIDEST for m in FAULTS):
        verdict = "The calibration is too uncertain to judge"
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


def groups_differ(metric: str, groups: Sequence[Group]) -> bool | None:
    """Whether by more than chance; None unless two groups have enough events to tell.

    A handful of events gives too small an error, so such a group takes no part.
    """
    pooled = pool(metric, [group.measures[metric] for group in with_enough_events(groups)])
    return pooled.differ if pooled else None


def with_enough_events(groups: Sequence[Group]) -> list[Group]:
    """The groups that `groups_differ` compares."""
    return [each for each in groups if min(each.events, each.rows - each.events) >= MIN_SAMPLE]
