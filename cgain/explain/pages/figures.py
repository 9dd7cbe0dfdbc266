"""The figures of the model's page."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from cgain.explain.curves import Curve
from cgain.explain.words import value_text
from cgain.report.rendering.canvas import (
    GREY,
    OUTCOME_COLOURS,
    canvas,
    label_rows,
    legend_entry,
    panel_grid,
    short,
    to_picture,
)
from cgain.report.rendering.page import Picture
from cgain.saved.model import SavedModel
from cgain.schema import Values

VALUE, GAP = OUTCOME_COLOURS
MIDDLE = "#e9eef3"
IMPORTANCE = (
    "The mean size of each feature's contribution, whichever its direction. Features that carry "
    "the same information share the credit."
)
CURVES = (
    "The mean risk if every patient had this value and all else stayed as it is, in the column's "
    "own units. The dashed line is the mean risk with the cell left blank. Where features go "
    "together, one may stand in for another and have a flat curve, and the ends of a curve may "
    "describe patients who do not exist."
)


def importance_figure(names: list[str], sizes: Values, simulated: bool) -> Picture:
    """`sizes` is (features, 2): from values, and from gaps."""
    figure, (axes,) = canvas(0.6 + 0.19 * len(names))
    values, gaps = 100 * np.nan_to_num(sizes).T
    axes.barh(range(len(names)), values, 0.7, color=VALUE)
    axes.barh(range(len(names)), gaps, 0.7, left=values, color=GAP)
    label_rows(axes, [short(name) for name in names])
    axes.set_xlabel("Mean contribution to the risk (percentage points)")
    axes.grid(axis="x")
    legend = [
        Patch(color=VALUE, label="Where it has a value"),
        Patch(color=GAP, label="Where it has a gap"),
    ]
    title, shown = "The leading features", legend if gaps.any() else []
    return to_picture(figure, "importance", title, IMPORTANCE, shown, simulated=simulated)


def curves_figure(saved: SavedModel, curves: list[Curve], simulated: bool) -> Picture:
    """A panel for each curve, all on one scale of risk."""
    figure, panels = panel_grid(len(curves), 1.75, sharey=True)
    for axes, curve in zip(panels, curves, strict=True):
        _draw_curve(axes, saved, curve)
    for axes in panels[::3]:
        axes.set_ylabel("Mean risk (%)")
    panels[0].set_ylim(0, 108 * max(max(*curve.risks, curve.gap) for curve in curves))
    legend = [
        legend_entry("With this value", color=VALUE),
        legend_entry("With a gap", color=GAP, linestyle="--"),
        Patch(facecolor=MIDDLE, edgecolor=GREY, lw=0.3, label="Middle half of training values"),
    ]
    title = "How the risk runs with each leading feature"
    return to_picture(figure, "curves", title, CURVES, legend, simulated=simulated)


def _draw_curve(axes: Axes, saved: SavedModel, curve: Curve) -> None:
    column, risks = saved.schema[curve.column], 100 * curve.risks
    axes.set_xlabel(short(column.name))
    axes.axhline(100 * curve.gap, color=GAP, linestyle="--")
    axes.grid(axis="y")
    if column.kind != "numeric":
        names = [short(value_text(saved, curve.column, code), 14) for code in curve.grid]
        axes.plot(risks, "o", color=VALUE)
        axes.set_xticks(range(len(names)), names)
        axes.set_xlim(-0.5, len(names) - 0.5)
        if len(names) * max(map(len, names)) > 30:
            axes.set_xticklabels(names, rotation=40, ha="right", rotation_mode="anchor")
        return
    axes.plot(curve.grid, risks, color=VALUE, marker="o" if column.grades else "")
    axes.locator_params(axis="x", nbins=5, integer=column.decimals == 0)
    axes.xaxis.set_major_formatter(
        lambda value, _: value_text(saved, curve.column, round(value, 12))
    )
    if quartiles := saved.profile.columns[curve.column].quartiles:
        axes.axvspan(quartiles[0], quartiles[2], color=MIDDLE, lw=0, zorder=0)
