"""Scores against the missing rate, and the gain over baselines."""

import math

import numpy as np
from matplotlib.axes import Axes

from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.figures.style import method_legend, method_style, study_picture
from cgain.report.comparison.gains import DEFINITION, study_gains
from cgain.report.comparison.published import PAPER_METRICS
from cgain.report.comparison.study import Arm, Study
from cgain.report.rendering.canvas import (
    GREY,
    Style,
    canvas,
    label_rows,
    legend_entry,
    wrapped,
)
from cgain.report.rendering.page import Picture
from cgain.report.statistics.bootstrap import Estimate
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import UNDEFINED, number

PAPER = ("auroc", "macro_f1", "auprc", "brier")
CLINICAL = ("auroc", "auprc", "brier", "calibration_slope")
RATE_AXIS = "Cells hidden (%)"
BAR_LIMIT = 200  # a small gap to the upper bound sends RGRR into the thousands


def scores_figure(evidence: Evidence) -> Picture:
    study = evidence.study
    leak = f" {study.leak_note()}".rstrip()
    if (
        len(
            {
                rate
                for _, rate in study.runs
                if rate or list(study.finished(0)) != study.upper_bounds
            }
        )
        > 1
    ):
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


def gains_figure(study: Study) -> Picture | None:
    gains = {metric: study_gains(study, metric) for metric in PAPER_METRICS}
    arms = list(dict.fromkeys(arm for arm, _ in gains["auroc"]))
    rates = list(dict.fromkeys(rate for _, rate in gains["auroc"]))
    if not arms:
        return None
    figure, panels = canvas(3.9, 2, 2, sharex=True)
    width = min(0.8 / len(arms), 0.6)
    layout = [(metric, measure) for metric in PAPER_METRICS for measure in ("rir", "rgrr")]
    for axes, (metric, measure) in zip(panels, layout, strict=True):
        for (arm, rate), gain in gains[metric].items():
            place = rates.index(rate) + width * (arms.index(arm) - (len(arms) - 1) / 2)
            _bar(
                axes, place, width, 100 * getattr(gain, measure), method_style(study, arm)["color"]
            )
        axes.axhline(0, color="black", linewidth=0.6)
        axes.use_sticky_edges = False
        axes.margins(y=0.18)
        axes.set_xlim(-0.6, len(rates) - 0.4)
        axes.set_xticks(range(len(rates)), [f"{100 * rate:g}" for rate in rates])
        axes.set_title(f"{MEASURES[metric].label}: {measure.upper()} (%)")
    for axes in panels[2:]:
        axes.set_xlabel(RATE_AXIS)
    legend = method_legend(study, arms, linestyle="", marker="s", markersize=7)
    caption = (
        f"{DEFINITION} Below zero, a baseline did better. Hatched bars are cut at ±{BAR_LIMIT}. "
        "These are ratios of means on the test rows, with no allowance for noise."
    )
    title = "gain over the best baseline (the paper's Figure 3)"
    return study_picture(figure, study, "gains", title, caption, legend)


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


def _bar(axes: Axes, place: float, width: float, value: float, colour: str) -> None:
    if math.isnan(value):
        style: Style = {"size": 6.5, "color": GREY, "backgroundcolor": "white", "va": "center"}
        where = axes.get_xaxis_transform()
        axes.text(place, 0.5, UNDEFINED, transform=where, rotation=90, ha="center", **style)
        return
    height = float(np.clip(value, -BAR_LIMIT, BAR_LIMIT))
    hatch = "////" if height != value else None
    bars = axes.bar(place, height, width, color=colour, hatch=hatch, edgecolor="white", linewidth=0)
    axes.bar_label(bars, [number(value, int(abs(value) < 100))], size=6, padding=1.5)
