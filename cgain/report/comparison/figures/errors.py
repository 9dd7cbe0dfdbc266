"""Each method's error on the hidden cells, feature by feature."""

import numpy as np

from cgain.report.comparison.figures.style import method_legend, method_style, study_picture
from cgain.report.comparison.imputations import (
    ERROR,
    by_most_gaps,
    imputation_errors,
    imputing_runs,
)
from cgain.report.comparison.study import Study
from cgain.report.rendering.canvas import (
    canvas,
    label_rows,
    short,
)
from cgain.report.rendering.page import Picture

MOST_ERRORS = 40


def error_figure(study: Study) -> Picture | None:
    rate, errors = imputation_errors(study)
    features = [feature for feature in by_most_gaps(study) if feature["name"] in errors]
    shown = features[:MOST_ERRORS]
    groups = {
        "Numbers: RMSE, in standard deviations": [f for f in shown if f["kind"] == "numeric"],
        "Categories: share wrong": [f for f in shown if f["kind"] != "numeric"],
    }
    if not (groups := {title: group for title, group in groups.items() if group}):
        return None
    arms = imputing_runs(study, rate)
    heights = [len(group) + 1 for group in groups.values()]
    figure, panels = canvas(
        0.6 * len(groups) + 0.125 * sum(heights), rows=len(groups), height_ratios=heights
    )
    for axes, (title, group) in zip(panels, groups.items(), strict=True):
        for arm in arms:
            values = [errors[feature["name"]].get(arm, np.nan) for feature in group]
            style = method_style(study, arm, linestyle="", markerfacecolor="none")
            axes.plot(values, range(len(group)), clip_on=False, **style)
        label_rows(axes, [short(feature["name"]) for feature in group])
        axes.set(title=title, xlim=(0, None))
        axes.grid()
    caption = ERROR
    if shown != features:
        caption += f" The {len(shown)} features with the most gaps are drawn; the table has all."
    legend = method_legend(study, arms, linestyle="", markerfacecolor="none")
    title = f"imputation error{study.hiding(rate)}"
    return study_picture(figure, study, "imputation-error", title, caption, legend)
