"""What the figures of one study share."""

from collections.abc import Iterable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from cgain.methods.registry import METHODS
from cgain.report.comparison.study import Arm, Study
from cgain.report.rendering.canvas import Style, legend_entry, line_style, to_picture
from cgain.report.rendering.page import Picture


def method_style(study: Study, arm: Arm, **changes: Any) -> Style:
    """A method keeps its colour in every figure and, unless it is a variant, in every study."""
    places = [Arm(name) for name, method in METHODS.items() if method.gives_risk]
    return line_style([*places, *(a for a in study.arms if a not in places)].index(arm), **changes)


def method_legend(study: Study, arms: Iterable[Arm], **style: Any) -> list[Line2D]:
    return [legend_entry(arm.label, **method_style(study, arm, **style)) for arm in arms]


def study_picture(
    figure: Figure, study: Study, name: str, title: str, caption: str, legend: Iterable[Artist] = ()
) -> Picture:
    return to_picture(figure, *study.named(name, title), caption, legend, "", study.simulated)
