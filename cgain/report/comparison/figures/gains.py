"""The gain over the best baseline: the paper's Figure 3."""

import math

import numpy as np
from matplotlib.axes import Axes

from cgain.report.comparison.figures.scores import RATE_AXIS
from cgain.report.comparison.figures.style import method_legend, method_style, study_picture
from cgain.report.comparison.gains import DEFINITION, study_gains
from cgain.report.comparison.published import PAPER_METRICS
from cgain.report.comparison.study import Study
from cgain.report.rendering.canvas import (
    GREY,
    Style,
    canvas,
)
from cgain.report.rendering.page import Picture
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import UNDEFINED, number

BAR_LIMIT = 200  # a small gap to the upper bound sends RGRR into the thousands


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
