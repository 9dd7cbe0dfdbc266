"""Each method's scores with their intervals, at one missing rate or against several."""

import numpy as np

from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.figures.style import method_legend, method_style, study_picture
from cgain.report.comparison.study import Arm
from cgain.report.rendering.canvas import (
    GREY,
    canvas,
    label_rows,
    legend_entry,
    wrapped,
)
from cgain.report.rendering.page import Picture
from cgain.report.statistics.bootstrap import Estimate
from cgain.report.wording.measures import MEASURES

PAPER = ("auroc", "macro_f1", "auprc", "brier")
CLINICAL = ("auroc", "auprc", "brier", "calibration_slope")
RATE_AXIS = "Cells hidden (%)"


def scores_figure(evidence: Evidence) -> Picture:
    study = evidence.study
    leak = f" {study.leak_note()}".rstrip()
    only_bound = list(study.finished(0)) == study.upper_bounds
    if len({rate for _, rate in study.runs if rate or not only_bound}) > 1:
        return _against_rate(evidence, leak)
    arms = list(study.finished(study.focus))
    figure, panels = canvas(0.8 + 0.3 * len(arms), columns=4, sharey=True)
    for axes, metric in zip(panels, PAPER if study.follows_paper else CLINICAL, strict=True):
        scale = MEASURES[metric].scale
        for row, arm in enumerate(arms):
            estimate = evidence.estimate(arm, study.focus, metric)
            style = method_style(study, arm)
            axes.plot(scale * np.array(estimate.interval), [row, row], color=style["color"])
            axes.plot(scale * estimate.value, row, markersize=5, **style)
            if len(seeds := estimate.seeds) > 1:
                axes.plot(scale * seeds, np.full(len(seeds), row + 0.28), "|", color=GREY)
        axes.set_title(MEASURES[metric].heading)
        axes.grid(axis="x")
        axes.locator_params(axis="x", nbins=4)
    label_rows(panels[0], [wrapped(arm.label) for arm in arms])
    ticks = "" if study.seeds == [1] else " Points are means over seeds, and ticks single seeds."
    caption = f"Bars are 95% intervals over patients.{ticks} A lower Brier score is better.{leak}"
    return study_picture(figure, study, "scores", f"scores{study.hiding(study.focus)}", caption)


def _against_rate(evidence: Evidence, leak: str) -> Picture:
    study = evidence.study
    arms = [arm for arm in study.arms if study.runs_of(arm)]
    bounds = [arm for arm in study.finished(0) if arm in study.upper_bounds]
    first = 0 if len(study.finished(0)) == len(bounds) else -1  # alone, it is only a level line
    nudge = 100 * min(np.diff(study.rates).min(), 0.05) * 0.4 / len(arms)
    figure, panels = canvas(4.6, 2, 2, sharex=True)
    for axes, metric in zip(panels, PAPER if study.follows_paper else CLINICAL, strict=True):
        scale = MEASURES[metric].scale
        for place, arm in enumerate(arms):
            hidden, estimates = by_rate(evidence, arm, metric, "test", above=first)
            hidden += nudge * (place - (len(arms) - 1) / 2)
            style = method_style(study, arm)
            low, high = scale * np.reshape([e.interval for e in estimates], (-1, 2)).T
            axes.vlines(hidden, low, high, color=style["color"], linewidth=0.7, alpha=0.5)
            axes.plot(hidden, [scale * estimate.value for estimate in estimates], **style)
        for arm in bounds:
            level = scale * evidence.estimate(arm, 0.0, metric).value
            axes.axhline(level, color=GREY, linewidth=0.7)
        axes.set_title(MEASURES[metric].heading)
        axes.grid(axis="y")
    ticks = [100 * rate for rate in study.rates if rate > first]
    for axes in panels[2:]:
        axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        axes.set_xlabel(RATE_AXIS)
    legend = method_legend(study, arms)
    legend += [legend_entry(f"{arm.label}, 0% hidden", color=GREY, linewidth=0.7) for arm in bounds]
    caption = (
        "Means over seeds, with 95% intervals over patients; methods are moved slightly sideways "
        "to keep them apart. Overlapping bars do not rule out a difference: the paired differences "
        f"decide that. A lower Brier score is better.{leak}"
    )
    return study_picture(
        figure, study, "scores", "scores against the missing rate", caption, legend
    )


def by_rate(
    evidence: Evidence, arm: Arm, metric: str, part: str, above: float = -1
) -> tuple[np.ndarray, list[Estimate]]:
    """An unfinished run is NaN, which leaves a break in the line."""
    study = evidence.study
    rates = [rate for rate in study.rates if rate > above and arm in study.planned(rate)]
    absent = Estimate(np.array([np.nan]), np.array([np.nan]))
    estimates = [
        evidence.estimate(arm, rate, metric, part) if (arm, rate) in study.runs else absent
        for rate in rates
    ]
    return 100 * np.array(rates), estimates
