"""A histogram whose sparse bins, levelled or left out for privacy, do not pass for counts."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cgain.report.rendering.canvas import GREY, Style, legend_entry
from cgain.schema import MIN_CELL, Flags, Values

DOTTED: Style = {"linestyle": (0, (1, 2)), "linewidth": 0.9}
SPARSE = (
    f"For privacy, bins of fewer than {MIN_CELL} patients are pooled with their sparse neighbours. "
    "A dotted line is such a pool's mean height: its patients may lie anywhere along it. A pool of "
    f"fewer than {MIN_CELL} is left blank, so a blank need not be empty."
)


def draw_histogram(
    axes: Axes, heights: Values, edges: Values, pooled: Flags, base: float = 0, **style: Any
) -> None:
    """Bars in this `style`, which has an `edgecolor`, and a dotted line over the `pooled` bins."""
    axes.stairs(base + np.where(pooled, 0, heights), edges, baseline=base, fill=True, **style)
    pools = base + np.where(pooled, heights, np.nan)
    axes.stairs(pools, edges, baseline=None, color=style["edgecolor"], **DOTTED)


def pool_legend() -> Line2D:
    """The legend's entry for the dotted line."""
    return legend_entry("Too few to place", color=GREY, **DOTTED)
