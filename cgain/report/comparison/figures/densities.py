"""Observed and imputed values: the paper's Figure 4."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from cgain.report.comparison.figures.ridges import (
    draw_observed,
    draw_ridge,
    label_features,
    outcome_legend,
)
from cgain.report.comparison.figures.style import study_picture
from cgain.report.comparison.imputations import (
    choose_features,
    has_draws,
    imputed_histograms,
    imputing_runs,
)
from cgain.report.comparison.study import Study
from cgain.report.rendering.canvas import (
    panel_grid,
    wrapped,
)
from cgain.report.rendering.histogram import SPARSE, pool_legend
from cgain.report.rendering.page import Picture
from cgain.store.run import Run


def densities_figure(study: Study, wanted: Sequence[str]) -> Picture | None:
    features, runs = choose_features(study, wanted), imputing_runs(study, study.focus)
    if not features:
        return None
    rows: dict[str, tuple[Run, Literal["imputed", "drawn"]]] = {}
    for arm, run in runs.items():
        rows[arm.label] = run, "imputed"
        if has_draws(run):
            rows[f"{arm.label} (draws)"] = run, "drawn"
    figure, panels = panel_grid(len(features), 0.7 + 0.5 * (1 + len(rows)), sharey=True)
    for axes, feature in zip(panels, features, strict=True):
        draw_observed(axes, study, feature)
        for row, (run, kind) in enumerate(rows.values(), 1):
            draw_ridge(axes, feature, imputed_histograms(run, feature["name"], kind), base=-row)
        axes.set_yticks(0.3 - np.arange(1 + len(rows)), ["Observed", *map(wrapped, rows)])
        axes.set_ylim(-0.05 - len(rows), 1)
    label_features(figure, panels, features)
    caption = (
        "The top row is each feature's observed values, by outcome; below it are the values that "
        f"each method put into the gaps of real test patients{study.hiding(study.focus)}, "
        "averaged over seeds. Each row is scaled to its own peak. The outer bins take all values "
        f"beyond them. {SPARSE}"
    )
    if len(rows) > len(runs):
        caption += " A best guess piles up near the centre; draws should spread as real values do."
    title = "observed and imputed values"
    if study.follows_paper:
        title += " (the paper's Figure 4)"
    legend = [*outcome_legend(study), pool_legend()]
    return study_picture(figure, study, "imputations", title, caption, legend)
