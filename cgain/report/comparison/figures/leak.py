"""The paper protocol's own test split against real patients that were never seen."""

import numpy as np
from matplotlib.figure import Figure

from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.figures.scores import RATE_AXIS, by_rate
from cgain.report.comparison.figures.style import study_picture
from cgain.report.rendering.canvas import (
    Style,
    canvas,
    label_rows,
    legend_entry,
    panel_grid,
    wrapped,
)
from cgain.report.rendering.page import Picture
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import percent

STYLES: dict[str, Style] = {
    "test": {"color": "#D55E00", "marker": "o", "linestyle": "--", "markerfacecolor": "white"},
    "unseen": {"color": "#0072B2", "marker": "s", "linestyle": "-"},
}


def leak_figure(evidence: Evidence) -> Picture | None:
    study = evidence.study
    if "unseen" not in study.parts:
        return None
    several_rates = len(list(filter(None, study.rates))) > 1
    figure = _panel_for_each_method(evidence) if several_rates else _row_for_each_run(evidence)
    legend = [
        legend_entry("The paper's test split (SMOTE before the split)", **STYLES["test"]),
        legend_entry("Unseen real patients", **STYLES["unseen"]),
    ]
    caption = (
        "The same trained models, scored on the protocol's own test split and on real patients set "
        "aside before KNN and SMOTE. AUROC does not depend on prevalence, so balancing the classes "
        "does not itself explain a gap. Bars are 95% intervals over patients."
    )
    return study_picture(figure, study, "leak", "the leak", caption, legend)


def _panel_for_each_method(evidence: Evidence) -> Figure:
    arms = [arm for arm in evidence.study.arms if evidence.study.runs_of(arm)]
    figure, panels = panel_grid(len(arms), 2.5, columns=4, sharex=True, sharey=True)
    for axes, arm in zip(panels, arms, strict=True):
        for part, style in STYLES.items():
            hidden, estimates = by_rate(evidence, arm, "auroc", part)
            low, high = 100 * np.transpose([estimate.interval for estimate in estimates])
            axes.vlines(hidden, low, high, color=style["color"], linewidth=0.8)
            axes.plot(hidden, [100 * estimate.value for estimate in estimates], **style)
        axes.set(title=wrapped(arm.label, 22), xlabel=RATE_AXIS)
        axes.grid(axis="y")
    for axes in panels[::4]:
        axes.set_ylabel(MEASURES["auroc"].heading)
    return figure


def _row_for_each_run(evidence: Evidence) -> Figure:
    study = evidence.study
    cells = [(arm, rate) for rate in study.rates[::-1] for arm in study.finished(rate)]
    figure, [axes] = canvas(0.7 + 0.27 * len(cells))
    for part, style in STYLES.items():
        estimates = [evidence.estimate(*cell, "auroc", part) for cell in cells]
        low, high = 100 * np.transpose([estimate.interval for estimate in estimates])
        axes.hlines(range(len(cells)), low, high, color=style["color"], linewidth=0.8)
        values = [100 * estimate.value for estimate in estimates]
        axes.plot(values, range(len(cells)), **style)[0].set_linestyle("")
    label_rows(axes, [wrapped(f"{arm.label}, {percent(rate)} hidden", 45) for arm, rate in cells])
    axes.set_xlabel(MEASURES["auroc"].heading)
    axes.grid()
    return figure
