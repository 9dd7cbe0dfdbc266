"""Calibration, the spread of risks, the decision curve and the forest plot, for every page."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from cgain.data.summary.bins import spread_sparse
from cgain.report.rendering.canvas import (
    COLOURS,
    GREY,
    OUTCOME_COLOURS,
    Style,
    canvas,
    label_rows,
    legend_entry,
    short,
)
from cgain.report.rendering.histogram import draw_histogram
from cgain.report.statistics.curves import net_benefit
from cgain.report.statistics.groups import Group
from cgain.report.statistics.measures import Interval, Measures
from cgain.report.statistics.pooling import Pooled
from cgain.report.statistics.smooth import SmoothCurve
from cgain.report.statistics.thresholds import decision_thresholds
from cgain.report.wording.measures import MEASURES
from cgain.schema import MIN_CELL
from cgain.store.run import Predictions

FOREST = (
    "Lines are 95% intervals, and the dotted line is the value in the last row. In brackets, "
    "each group's events and rows."
)
GUIDE: Style = {"color": GREY, "linewidth": 0.6, "zorder": 1}
BLANK: Style = {"textcoords": "offset points", "ha": "center", "va": "center", "size": 6}
NO_MARKER: Style = {"marker": ""}
SPREAD: Style = {"color": "#bdbdbd", "linewidth": 6, "solid_capstyle": "butt", "zorder": 1}
EVERYONE: Style = {"color": "#bdbdbd", "linewidth": 2.4, "zorder": 1}
# Each panel of a forest plot: where its line is drawn, and how far its axis may reach.
PANELS = {
    "auroc": (None, 0, 1),
    "observed_over_expected": (1, 0, 4),
    "calibration_slope": (1, -1, 3),
}


def draw_calibration(
    axes: Axes, curves: Sequence[tuple[SmoothCurve | None, Style]], bands: int = 1
) -> float:
    """The curves, the first few with their bands. Returns the risk at which the axis ends."""
    drawn = [(curve, style) for curve, style in curves if curve]
    for place, (curve, style) in enumerate(curves):
        if curve and place < bands:
            colour = style["color"]
            axes.fill_between(curve.risk, curve.low, curve.high, color=colour, alpha=0.18, lw=0)
        if curve:
            axes.plot(curve.risk, curve.observed, **style | NO_MARKER)
    if not drawn:
        axes.text(0.04, 0.92, "Too few events or distinct risks", transform=axes.transAxes)
    reach = min(1.05 * max((curve.risk[-1] for curve, _ in drawn), default=1), 1)
    top = min(max([reach, *(1.1 * curve.observed.max() for curve, _ in drawn)]), 1)
    axes.plot([0, 1], [0, 1], **GUIDE)
    axes.set(title="Calibration", ylabel="Observed share", xlim=(0, reach), ylim=(0, top))
    return reach


def draw_risks(axes: Axes, predictions: Predictions, reach: float) -> None:
    """Histograms of the risks: with the outcome above the line, and without it below."""
    outcome, seeds = predictions.outcome, len(predictions.risk)
    edges = np.linspace(0, reach, int(np.clip(len(outcome) ** 0.5, 10, 50)) + 1)
    for rows, side, colour in zip((~outcome, outcome), (-1, 1), OUTCOME_COLOURS, strict=True):
        counts = np.histogram(np.minimum(predictions.risk[:, rows], reach), edges)[0]
        counts = np.rint(counts / seeds)
        shares = spread_sparse(counts) / max(rows.sum(), 1)
        pooled = (counts < MIN_CELL) & (shares > 0)
        draw_histogram(axes, side * shares, edges, pooled, facecolor=colour, edgecolor=colour)
        for blank in np.ma.clump_masked(np.ma.masked_equal(shares, 0)):
            middle = (edges[blank.start] + edges[blank.stop]) / 2
            axes.annotate(f"<{MIN_CELL}", (middle, 0), (0, 5 * side), color=colour, **BLANK)
    axes.axhline(0, **GUIDE)
    extent = 1.05 * max(map(abs, axes.get_ylim()))
    axes.set(xlabel="Predicted risk", xlim=(0, reach), ylim=(-extent, extent))
    axes.set_yticks([extent / 2, -extent / 2], ["Event", "None"])
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def draw_decision(axes: Axes, series: Sequence[tuple[Predictions, Style]]) -> Line2D:
    """The net benefit of predictions on the same rows. Returns the legend's "Treat everyone"."""
    outcome = series[0][0].outcome
    prevalence = outcome.mean()
    thresholds = decision_thresholds(prevalence)
    for predictions, style in series:
        benefit = net_benefit(outcome, predictions.risk, thresholds)
        axes.plot(thresholds, benefit, **style | NO_MARKER)
    axes.plot(thresholds, net_benefit(outcome, np.ones((1, len(outcome))), thresholds), **EVERYONE)
    axes.axhline(0, **GUIDE)
    axes.set(title="Decision curve", xlabel="Risk threshold", ylabel="Net benefit")
    axes.set(xlim=(0, thresholds[-1]), ylim=(-0.3 * prevalence, 1.08 * prevalence))
    return legend_entry("Treat everyone", **EVERYONE)


def forest(groups: Sequence[Group], overall: Measures, label: str = "All") -> Figure:
    """A row for each group, above the overall estimate. One that is `Pooled` shows its spread."""
    figure, panels = canvas(0.9 + 0.19 * (len(groups) + 1), 1, len(PANELS), sharey=True)
    for axes, (metric, (ideal, least, most)) in zip(panels, PANELS.items(), strict=True):
        scale, whole = MEASURES[metric].scale, overall.get(metric, Interval(np.nan))
        estimates = [*(group.measures[metric] for group in groups), whole]
        value, low, high = scale * np.array([(e.value, e.low, e.high) for e in estimates]).T
        rows = np.arange(len(estimates))
        if isinstance(whole, Pooled):
            axes.plot(scale * np.array(whole.spread), rows[[-1, -1]], **SPREAD)
        axes.hlines(rows, low, high, colors=[*(COLOURS[0] for _ in groups), "black"], linewidth=1)
        axes.plot(value[:-1], rows[:-1], "s", color=COLOURS[0])
        axes.plot(value[-1], rows[-1], "D", color="black")
        axes.axvline(value[-1], linestyle=":", **GUIDE)
        if ideal is not None:
            axes.axvline(ideal, **GUIDE)
        left, right = axes.get_xlim()  # one wild interval must not squash the rest
        axes.set_xlim(
            max(left, np.nanmin([*value - 0.05 * scale, least * scale])),
            min(right, np.nanmax([*value + 0.05 * scale, most * scale])),
        )
        axes.set_title(MEASURES[metric].heading, size=8.5)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y")
    names = [f"{short(group.label, 24)} ({group.events:,}/{group.rows:,})" for group in groups]
    label_rows(panels[0], [*names, label])
    return figure
