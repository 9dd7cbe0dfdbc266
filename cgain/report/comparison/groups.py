"""The methods within groups of patients: held-out sites, and subgroups."""

from dataclasses import replace

import numpy as np

from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.figures.style import study_picture
from cgain.report.comparison.section import Section
from cgain.report.comparison.study import Arm, Study
from cgain.report.rendering.clinical import FOREST, forest
from cgain.report.rendering.page import Item, Paragraph
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.statistics.groups import Group, measure_groups
from cgain.report.statistics.measures import Measures, measure
from cgain.report.statistics.pooling import Pooled, pool
from cgain.report.wording.clinical_tables import (
    GROUP_MEASURES,
    cell,
    group_table,
    spread_cell,
)
from cgain.report.wording.findings import groups_differ, in_words
from cgain.report.wording.measures import MEASURES
from cgain.schema import OTHER

POOLED = (
    "Each site was scored by models that never saw it. The pooled figures are random-effects "
    "means (Paule and Mandel's variance, Hartung and Knapp's interval)."
)
FOLDS_POOLED = "The folds are pooled here, so the AUROC may differ a little from their mean."


def by_site(evidence: Evidence) -> Section:
    """The leader at each held-out site, and every method pooled over the sites."""
    study, leader = evidence.study, evidence.main.leader
    if not (site := study.any_run.site):
        return Section()
    groups = {
        arm: measure_groups(evidence.predictions(arm, "test"), site.labels, site.codes)
        for arm in study.finished(study.focus)
    }
    if not groups[leader]:
        return Section([f'No site in "{site.name}" has enough patients to be shown alone.'])
    pooled = {arm: _pooled(own) for arm, own in groups.items()}
    title = f'{leader.label} at each site in "{site.name}"{study.hiding(study.focus)}'
    table = group_table(site.name, groups[leader], pooled[leader], "Pooled")
    caption = f"{POOLED} {FOREST} With three sites or more, the grey bar is where 95% of sites lie."
    items: list[Item | None] = [
        study.table(replace(table, name="sites", title=title, notes=[POOLED, *table.notes])),
        study_picture(
            forest(groups[leader], pooled[leader], "Pooled"), study, "sites", title, caption
        ),
        _pooled_table(study, pooled) if len(pooled) > 1 else None,
    ]
    return Section(_site_sentences(leader, groups[leader], pooled[leader]), items)


def by_subgroup(evidence: Evidence) -> Section:
    """The leader within each subgroup of each `--by` column."""
    study, leader, found = evidence.study, evidence.main.leader, Section()
    held = evidence.predictions(leader, "test")
    held = replace(held, fold=np.zeros_like(held.fold))  # a fold has too few of a small group
    overall = measure(held) if study.any_run.subgroups else {}
    for number, column in enumerate(study.any_run.subgroups, 1):
        if not (groups := measure_groups(held, column.labels, column.codes)):
            found.items.append(Paragraph(f'No group in "{column.name}" is large enough to show.'))
            continue
        name, title = f"subgroups-{number}", f'{leader.label} by "{column.name}"'
        title += study.hiding(study.focus)
        table = group_table(column.name, groups, overall)
        notes = [*table.notes, FOLDS_POOLED if study.folds > 1 else ""]
        found.items.append(study.table(replace(table, name=name, title=title, notes=notes)))
        found.items.append(study_picture(forest(groups, overall), study, name, title, FOREST))
        if len(groups) > 1:
            spread = f'By "{column.name}", the AUROC ran {_range(groups)}: {_differ(groups)}.'
            found.sentences.append(spread)
    return found


def _pooled(groups: list[Group]) -> Measures:
    pooled = {m: pool(m, [group.measures[m] for group in groups]) for m in GROUP_MEASURES}
    return {metric: each for metric, each in pooled.items() if each}


def _range(groups: list[Group], metric: str = "auroc") -> str:
    named = [group for group in groups if group.label != OTHER]
    values = [group.measures[metric].value for group in (named if len(named) > 1 else groups)]
    low, high = map(MEASURES[metric].write, (np.nanmin(values), np.nanmax(values)))
    return f"from {low} to {high}"


def _differ(groups: list[Group]) -> str:
    if (differ := groups_differ("auroc", groups)) is None:
        return "there are too few events to say whether that is chance"
    return f"the groups differ by {'more' if differ else 'no more'} than chance explains"


def _site_sentences(leader: Arm, groups: list[Group], pooled: Measures) -> list[str]:
    """Calibration too: one site's risks may be too high and another's too low, and cancel."""
    auroc, ratio = pooled.get("auroc"), pooled.get("observed_over_expected")
    if not isinstance(auroc, Pooled) or not isinstance(ratio, Pooled):
        return ["Too few sites have enough events for a pooled estimate."]
    further = "Two sites cannot say what to expect at a third."
    if auroc.sites > 2:
        further = (
            f"At a further site, expect an AUROC of {spread_cell('auroc', auroc)} and a ratio of "
            f"{spread_cell('observed_over_expected', ratio)} (95% prediction intervals)."
        )
    return [
        f"Site by site, the AUROC of {leader.label} ran {_range(groups)}, and observed over "
        f"expected {_range(groups, 'observed_over_expected')}.",
        f"The pooled AUROC was {in_words('auroc', auroc, '%')}.",
        further,
    ]


def _pooled_table(study: Study, pooled: dict[Arm, Measures]) -> TextTable:
    shown, rows = ("auroc", "observed_over_expected", "calibration_slope"), []
    for arm, own in pooled.items():
        cells = [write(m, own.get(m)) for m in shown for write in (cell, spread_cell)]
        rows.append(Row([arm.label, *cells]))
    columns = headings("Method")
    for metric in shown:
        columns += headings("Pooled", "A further site", group=MEASURES[metric].heading)
    notes = ["In brackets, 95% intervals of the mean. Beside them, 95% prediction intervals."]
    title = f"each method pooled over the sites{study.hiding(study.focus)}"
    return study.table(TextTable("sites-pooled", title, columns, rows, notes))
