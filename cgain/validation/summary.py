"""What a validation found, in plain words."""

import math

import numpy as np

from cgain.report.statistics.groups import Group
from cgain.report.statistics.measures import rarer_outcome
from cgain.report.wording.findings import (
    benefit_sentence,
    calibration_sentence,
    groups_differ,
    in_words,
    miscalibration,
    score_sentence,
    with_enough_events,
)
from cgain.report.wording.measures import MEASURES
from cgain.tables.wording import counted, joined, listed
from cgain.validation.assessment import Assessment, Part
from cgain.validation.sample import Sample
from cgain.validation.shift import Shift

ENOUGH_EVENTS = 100  # the usual least for a validation; Riley's criteria mostly ask for more
MARKED = 0.3  # a standardised difference that is worth naming
SEEN = {
    "training": "These are the patients that the model was trained on, so this is no validation",
    "recalibration": "The model was recalibrated on these patients, so its calibration is untested",
}


def headline(found: Assessment) -> str:
    """The verdict, in one sentence."""
    measures, seen = found.overall.group.measures, found.sample.seen
    if seen:
        return f"{SEEN[seen]}."
    auroc = measures["auroc"]
    ranks = f"an AUROC of {MEASURES['auroc'].write(auroc.value)}%"
    verdict = f"The model has {ranks} on these patients"
    if auroc.high < 0.5:
        verdict = f"The model ranks these patients the wrong way round, with {ranks}"
    elif auroc.low <= 0.5:
        verdict = f"The model does not clearly beat chance on these patients, with {ranks}"
    elif faults := miscalibration(measures):
        verdict += f", and its risks are {joined(faults)}"
    if rarer_outcome(found.sample.predictions) < ENOUGH_EVENTS:
        return f"There are too few events for a firm judgement. {verdict}."
    return f"{verdict}."


def paragraphs(found: Assessment) -> list[str]:
    """The findings behind the verdict."""
    sample, overall = found.sample, found.overall
    measures = overall.group.measures
    scores = (
        score_sentence(overall.pairs[score.name], score)
        if score.name in overall.pairs
        else f'Too few patients of one outcome have "{score.name}" to compare with it.'
        for score in sample.scores
    )
    texts = [
        f"{_who(found)} The AUROC is {in_words('auroc', measures['auroc'], '%')}.",
        f"{calibration_sentence(measures)} {benefit_sentence(sample.predictions)}",
        *scores,
        *(_subgroups(name, parts) for name, parts in found.subgroups.items()),
    ]
    if sample.seen != "training":
        texts += [_shift(found.shifts, sample), _enough(found)]
    return list(filter(None, [*texts, _advice(found)]))


def _who(found: Assessment) -> str:
    sample, everyone = found.sample, found.overall.group
    who = counted(len(found.patients), "patient")
    if everyone.rows > len(found.patients):
        who = f"{everyone.rows:,} rows from {who}"
    text = (
        f"Of {who}, {everyone.events:,} ({everyone.events / everyone.rows:.1%}) had the outcome "
        f"({sample.event}), and the mean risk was {sample.predictions.risk.mean():.1%}."
    )
    if sample.simulated:
        return f"The model learnt from simulated data, so this is no clinical evidence. {text}"
    return text


def _subgroups(name: str, parts: list[Part]) -> str:
    if len(parts) < 2:
        return f'"{name}" does not divide these patients into groups that are large enough to show.'
    aspects = {"auroc": "the AUROC", "observed_over_expected": "observed over expected"}
    groups = with_enough_events([part.group for part in parts])
    differ = {metric: groups_differ(metric, groups) for metric in aspects}
    if all(each is None for each in differ.values()):
        return f'The groups of "{name}" have too few events to be compared.'
    differing = [aspects[m] + _extremes(m, groups) for m in aspects if differ[m]]
    if differing:
        return f'The groups of "{name}" differ by more than chance in {" and in ".join(differing)}.'
    return f'The groups of "{name}" do not clearly differ in {" or in ".join(aspects.values())}.'


def _extremes(metric: str, groups: list[Group]) -> str:
    """By the ends of their intervals, so that a small group's luck does not make it the best."""
    measured = [(group.measures[metric], group.label) for group in groups]
    measured = [(each, label) for each, label in measured if each.error > 0]
    ends = min(measured, key=lambda m: m[0].high), max(measured, key=lambda m: m[0].low)
    first, second = (f'{MEASURES[metric].write(each.value)} in "{label}"' for each, label in ends)
    return f" (such as {first} and {second})"


def _enough(found: Assessment) -> str:
    patients, rarer = len(found.patients), rarer_outcome(found.sample.predictions)
    text = ""
    if rarer < ENOUGH_EVENTS:
        text = (
            f"The rarer outcome is in only {counted(rarer, 'patient')}, and a validation needs at "
            f"least {ENOUGH_EVENTS}. "
        )
    met = sum(patients >= needed for needed in found.needs.values())
    if met == len(found.needs):
        return f"{text}The sample meets Riley's three criteria for a precise validation."
    most = max(needed for needed in found.needs.values() if math.isfinite(needed))
    further = f"; they ask for {most:,} patients" if most > patients else ""
    return f"{text}The sample meets {met} of Riley's 3 criteria for a precise validation{further}."


def _advice(found: Assessment) -> str:
    measures, seen = found.overall.group.measures, found.sample.seen
    if seen == "training":
        return "A model flatters its own patients. Validate it on some from another time or place."
    if measures["auroc"].high < 0.5:
        return "Check that the outcome is coded as it was in training."
    if not seen and measures["auroc"].low > 0.5 and miscalibration(measures):
        return (
            "Recalibrating the model would adapt its risks to patients like these: run "
            "cgain recalibrate MODEL FILE --out adapted.cgain, or call model.recalibrate(X, y)."
        )
    return ""


def _shift(shifts: list[Shift], sample: Sample) -> str:
    """The outcome's share, and the features whose values or gaps have changed most."""
    profile, rows = sample.saved.profile, len(sample.values)
    if not profile.rows or profile.events is None:
        return (
            "This model holds no summary of its training cohort, so these patients cannot be "
            "compared with it, or told from it. A model fitted by this version of cgain does."
        )

    def marked(differences: list[tuple[str, float, int]]) -> str:
        # Each must also be three standard errors, or small samples would always differ.
        sizes = {n: abs(d) for n, d, count in differences if abs(d) > max(MARKED, 3 / count**0.5)}
        return listed(sorted(sizes, key=sizes.__getitem__, reverse=True))

    values = marked([(s.name, s.difference, s.known) for s in shifts if s.known])
    gaps = marked([(s.name, s.gap_difference, rows) for s in shifts])
    before, now = np.mean([shift.gaps for shift in shifts], axis=0)
    share = profile.events / profile.rows
    sentences = [
        f"In training, {1 - share if sample.saved.turned else share:.1%} had the outcome.",
        f"These patients differ from that cohort in {values}."
        if values
        else "No feature's values differ markedly from that cohort's.",
    ]
    if before or now:
        change = f"; the change is marked in {gaps}" if gaps else ""
        sentences.append(f"Here {now:.1%} of cells are gaps, against {before:.1%}{change}.")
    return " ".join(sentences)
