"""How the paper's level of scores follows from the number of real patients that SMOTE blends."""

from collections.abc import Sequence

import numpy as np

from cgain.report.comparison.figures.style import method_style, study_picture
from cgain.report.comparison.published import PAPER_METRICS
from cgain.report.comparison.study import PARTS, Study
from cgain.report.comparison.tables.readings import SEPTIC, family
from cgain.report.rendering.canvas import GREY, canvas, legend_entry
from cgain.report.rendering.page import Picture
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import percent


def blending_figure(study: Study, studies: Sequence[Study]) -> Picture | None:
    members = sorted(family(study, studies), key=lambda each: each.settings.get(SEPTIC, 0))
    cells = [(arm, study.focus) for arm in study.arms] + [(arm, 0.0) for arm in study.upper_bounds]
    series = {
        cell: having
        for cell in cells
        if len(having := [each for each in members if cell in each.runs]) > 1
    }
    if not series:
        return None
    figure, panels = canvas(4.8, 2, 2, sharex=True, sharey="col")
    layout = [(part, metric) for part in PARTS for metric in reversed(PAPER_METRICS)]
    legend = []
    for (arm, rate), having in series.items():
        style = method_style(study, arm, linestyle="-")
        if rate != study.focus:
            style |= {"color": GREY, "markerfacecolor": "white"}
        legend.append(legend_entry(f"{arm.label}, {percent(rate)} hidden", **style))
        counts = [each.settings[SEPTIC] for each in having]
        for axes, (part, metric) in zip(panels, layout, strict=True):
            scores = filter(None, (each.score(arm, rate, metric, part) for each in having))
            means, sds = 100 * np.transpose([(score.mean, score.sd) for score in scores])
            axes.errorbar(counts, means, np.nan_to_num(sds), elinewidth=0.7, **style)
            if part == "test" and (theirs := study.published.get((arm.model, rate, metric))):
                axes.axhline(100 * theirs.mean, color=style["color"], linestyle=":", linewidth=1)
    ticks = [each.settings[SEPTIC] for each in members]
    for axes, (part, metric) in zip(panels, layout, strict=True):
        axes.set(title=f"{MEASURES[metric].heading}, {PARTS[part]}")
        axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    for axes in panels[2:]:
        axes.set_xlabel("Real septic patients blended")
    if study.published:
        legend.append(legend_entry("The paper's level, by colour", color="black", linestyle=":"))
    caption = (
        "SMOTE makes the septic rows from this many real patients, a number that the paper does "
        "not give. The fewer they are, the more the test rows resemble the training rows. Bars are "
        "standard deviations over seeds."
    )
    title = "scores against the number of real patients blended"
    return study_picture(figure, study, "blending", title, caption, legend)
