"""The tables of thresholds, scores, groups and sample size, for every page."""

import math
from collections.abc import Iterable, Mapping, Sequence

from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.statistics.existing import Paired, Score
from cgain.report.statistics.groups import Group
from cgain.report.statistics.measures import Interval, Measures
from cgain.report.statistics.pooling import Pooled
from cgain.report.statistics.sample_size import Needs
from cgain.report.statistics.thresholds import SHARES, Bounded
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import number, percent

INTERVALS = "In brackets, 95% intervals over patients."
GROUP_MEASURES = ("auroc", "brier", "observed_over_expected", "calibration_slope")
SMALL_GROUPS = (
    'Groups in which 1 to 4 patients have either outcome are pooled as "(other)", with any '
    "group that would give them away."
)


def cell(metric: str, estimate: Interval | None) -> str:
    """Such as "71.1 (68.0, 74.2)"."""
    measure = MEASURES[metric]
    if isinstance(estimate, Bounded):
        about = number(100 * estimate.about, 0)
        return f"~{about} ({measure.write(estimate.low)}, {measure.write(estimate.high)})"
    if estimate is None or math.isnan(estimate.value):
        return "–"
    if math.isnan(estimate.low):
        return measure.write(estimate.value)
    return measure.with_interval(estimate.value, (estimate.low, estimate.high))


def withheld_note(estimates: Iterable[Interval]) -> list[str]:
    """The note that explains `cell`'s tilde, if any of these gets one."""
    note = "~ The exact value would give away a count of 1 to 4 patients."
    return [note] if any(isinstance(each, Bounded) for each in estimates) else []


def threshold_table(found: Mapping[float, Mapping[str, Measures]], stub: str = "") -> TextTable:
    """From `at_threshold`, by threshold and then by label. With no `stub`, there is one."""
    shown = [*SHARES] if stub else [*SHARES, "net_benefit"]  # the page has no room for both
    rows = [
        Row(
            [
                *([percent(threshold), label] if stub else [percent(threshold)]),
                *(cell(metric, measures[metric]) for metric in shown),
            ],
            opens=bool(stub) and not place,
        )
        for threshold, labelled in found.items()
        for place, (label, measures) in enumerate(labelled.items())
    ]
    notes = [f"An alert is a risk at or above the threshold. {INTERVALS}"]
    if not stub:
        notes.append("Net benefit is true alerts less false ones weighted by the threshold's odds.")
    notes += withheld_note(m["alerts"] for each in found.values() for m in each.values())
    stubs = ["Threshold", stub] if stub else ["Threshold"]
    columns = headings(*stubs, *(MEASURES[metric].heading for metric in shown))
    return TextTable("thresholds", "Alerts at each threshold", columns, rows, notes, len(stubs))


def score_table(pairs: Mapping[str, Paired], score: Score, stub: str = "") -> TextTable:
    """A block for each label, such as a method or a subgroup. With no `stub`, there is one."""
    rows = []
    for label, paired in pairs.items():
        for place, metric in enumerate(paired.difference if stub else paired.score):
            sides = paired.model, paired.score, paired.difference
            cells = [MEASURES[metric].heading, *(cell(metric, side.get(metric)) for side in sides)]
            opens = not place and len(paired.difference) > 1
            rows.append(Row(["" if place else label, *cells] if stub else cells, opens=opens))
    stubs = [stub, "Measure"] if stub else ["Measure"]
    columns = headings(*stubs, "Model", score.name, "Model less score")
    notes = [
        f"Both are scored on the rows that have the score, {score.known.sum():,} in all.",
        INTERVALS,
        how_read(score),
    ]
    return TextTable("score", f'Against "{score.name}"', columns, rows, notes, len(stubs))


def how_read(score: Score) -> str:
    """Whether a score was taken as points or as a risk, and which way it runs."""
    if not score.is_risk:
        way = "lower" if score.reversed else "higher"
        return f'"{score.name}" is read as points, {way} being worse, so it has no calibration.'
    meaning = "the chance of escaping the outcome" if score.reversed else "a risk"
    return f'"{score.name}" lies between 0 and 1, and is read as {meaning}.'


def group_table(
    column: str, groups: Sequence[Group], overall: Measures, label: str = "All"
) -> TextTable:
    """A row for each group, and the overall one. One that is `Pooled` shows its spread."""

    def row(label: str, rows: int, events: int, measures: Measures) -> Row:
        cells = [cell(metric, measures.get(metric)) for metric in GROUP_MEASURES]
        return Row([label, f"{rows:,}", f"{events:,}", *cells], opens=measures is overall)

    rows = [row(group.label, group.rows, group.events, group.measures) for group in groups]
    rows.append(row(label, sum(g.rows for g in groups), sum(g.events for g in groups), overall))
    notes = [INTERVALS, "With under 20 events they are rough.", SMALL_GROUPS]
    if any(isinstance(each, Pooled) and each.sites > 2 for each in overall.values()):
        spreads = [spread_cell(metric, overall.get(metric)) for metric in GROUP_MEASURES]
        rows.append(Row(["A further site", "", "", *spreads], aside=True))
        notes.append("The last row is the 95% prediction interval of a random-effects model.")
    columns = headings(column, "Rows", "Events", *(MEASURES[m].heading for m in GROUP_MEASURES))
    return TextTable("groups", f'By "{column}"', columns, rows, notes)


def sample_size_table(needs: Needs, patients: int, purpose: str) -> TextTable:
    """`purpose` is "develop" or "validate"."""
    rows = [
        Row([aim, "out of reach" if math.isinf(n) else f"{n:,}", "yes" if patients >= n else "no"])
        for aim, n in needs.items()
    ]
    basis = {
        "develop": "Riley's criteria (Stat Med 2019;38:1276), for a regression on these features "
        "that does as well as this model. A more flexible model needs more.",
        "validate": "Riley's criteria (Stat Med 2021;40:4230), for 95% intervals at this share of "
        "events and this spread of risks.",
    }
    columns = headings("Aim", "Patients needed", f"Met by {patients:,}")
    title = f"Patients needed to {purpose} a model"
    return TextTable("sample-size", title, columns, rows, [basis[purpose]])


def spread_cell(metric: str, pooled: Interval | None) -> str:
    """The range in which 95% of sites lie, such as "61.0 to 78.2"."""
    if not isinstance(pooled, Pooled) or pooled.sites < 3:
        return "–"
    return " to ".join(map(MEASURES[metric].write, pooled.spread))
