"""One feature's histograms by outcome, on an axis."""

from collections.abc import Sequence
from string import ascii_uppercase
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from cgain.data.summary.bins import levelled
from cgain.data.summary.records import FeatureSummary
from cgain.report.comparison.imputations import place_of, shown_levels
from cgain.report.comparison.study import Study
from cgain.report.comparison.tables.cohort import outcome_labels
from cgain.report.rendering.canvas import GREY, OUTCOME_COLOURS, Style, legend_entry, short
from cgain.report.rendering.histogram import draw_histogram

OUTCOME_DASHES = ("-", (0, (3, 1)))


def draw_observed(axes: Axes, study: Study, feature: FeatureSummary) -> None:
    """The ridge of the cohort's own values."""
    known = zip(study.cohort["described"][1:], feature["missing"][1:], strict=True)
    patients = [(rows or 0) * (1 - (missing or 0)) for rows, missing in known]
    draw_ridge(axes, feature, feature.get("observed", [None, None]), 0, patients)


def draw_ridge(
    axes: Axes,
    feature: FeatureSummary,
    histograms: Sequence[Any],
    base: float,
    patients: Sequence[float] = (0, 0),
) -> None:
    """`patients` is how many each outcome's histogram describes, where that is known."""
    axes.axhline(base, color=GREY, linewidth=0.4)
    drawn = {outcome: shares for outcome, shares in enumerate(histograms) if shares is not None}
    if not drawn:
        where = axes.get_yaxis_transform()
        axes.text(
            0.5, base + 0.3, "too few to show", transform=where, ha="center", size=7, color=GREY
        )
        return
    bins = feature["bins"]
    if "labels" in bins:
        shown = shown_levels(feature)
        places = [place_of(label, shown) for label in bins["labels"]]
        drawn = {outcome: np.bincount(places, shares) for outcome, shares in drawn.items()}
    peak = np.max(list(drawn.values()))
    for outcome, shares in drawn.items():
        heights, colour = 0.85 * np.array(shares) / peak, OUTCOME_COLOURS[outcome]
        if "labels" in bins:
            middles = np.arange(len(heights)) + 0.34 * (outcome - 0.5)
            axes.bar(middles, heights, 0.32, base, color=colour)
        else:
            edges = bins["start"] + bins["width"] * np.arange(bins["count"] + 1)
            paint: Style = {"facecolor": (colour, 0.25), "edgecolor": colour, "linewidth": 0.9}
            dashes, pooled = OUTCOME_DASHES[outcome], levelled(heights, patients[outcome])
            draw_histogram(axes, heights, edges, pooled, base, linestyle=dashes, **paint)
            axes.locator_params(axis="x", integer=bins["width"] >= 1)


def label_features(figure: Figure, panels: list[Axes], features: list[FeatureSummary]) -> None:
    """Levels too long for the axis get letters, and the figure grows to hold their key."""
    columns, lines = min(len(panels), 3), []
    for axes, feature in zip(panels, features, strict=True):
        axes.set_title(short(feature["name"], 78 // columns))
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
        below = [f"{share:.1%} missing in the cohort" for share in feature["missing"][:1] if share]
        if "labels" in feature.get("bins", {}):
            ticks = [short(level, 200 // columns) for level in shown_levels(feature)]
            if len(ticks) * (max(map(len, ticks)) + 1) > 90 // columns:
                for letter, level in zip(ascii_uppercase, ticks, strict=False):
                    below += wrap(f"{letter}: {level}", 96 // columns, subsequent_indent="    ")
                ticks = list(ascii_uppercase[: len(ticks)])
            axes.set_xticks(range(len(ticks)), ticks)
        axes.set_xlabel("\n".join(below), color=GREY, size=7, loc="left", multialignment="left")
        lines.append(len(below))
    rows = (max(lines[start : start + columns]) for start in range(0, len(lines), columns))
    figure.set_figheight(figure.get_figheight() + 0.115 * sum(rows))


def outcome_legend(study: Study) -> list[Line2D]:
    styles = zip(outcome_labels(study.cohort), OUTCOME_COLOURS, OUTCOME_DASHES, strict=True)
    return [
        legend_entry(short(label, 45), color=colour, linestyle=dashes)
        for label, colour, dashes in styles
    ]
