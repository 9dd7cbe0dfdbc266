"""Discrimination, calibration and net benefit in one figure."""

import numpy as np

from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.figures.style import method_legend, method_style
from cgain.report.rendering.canvas import canvas, to_picture
from cgain.report.rendering.clinical import GUIDE, draw_calibration, draw_decision, draw_risks
from cgain.report.rendering.histogram import SPARSE
from cgain.report.rendering.page import Picture
from cgain.report.statistics.curves import ranking_curves
from cgain.report.statistics.smooth import smooth_calibration


def curves_figure(evidence: Evidence, part: str) -> Picture:
    study, leader = evidence.study, evidence.main.leader
    runs = study.finished(study.focus)
    series = [
        (evidence.predictions(arm, part), method_style(study, arm, marker=""))
        for arm in evidence.main.estimates
    ]
    outcome, fold = series[0][0].outcome, series[0][0].fold
    figure, panels = canvas(6.3, 3, 2, height_ratios=[4, 4, 1])
    roc, precision, calibration, decision, risks, spare = panels
    spare.remove()
    decision.set_subplotspec(decision.get_gridspec()[1:, 1])  # type: ignore[index]
    for held, style in series:
        for axes, curve in zip((roc, precision), ranking_curves(held), strict=True):
            axes.plot(*curve, **style)
    roc.plot([0, 1], [0, 1], **GUIDE)
    roc.set(title="ROC", xlabel="1 − specificity", ylabel="Sensitivity")
    roc.set(xlim=(0, 1), ylim=(0, 1.01))
    precision.axhline(np.mean([outcome[fold == each].mean() for each in np.unique(fold)]), **GUIDE)
    precision.set(title="Precision-recall", xlabel="Recall", ylabel="Precision", xlim=(0, 1))
    precision.set_ylim(bottom=0)
    reach = draw_calibration(calibration, [(smooth_calibration(held), s) for held, s in series])
    draw_risks(risks, series[0][0], reach)
    legend = [*method_legend(study, runs, marker=""), draw_decision(decision, series)]
    caption = (
        "Thin grey lines mark chance, perfect calibration and treating no one. The "
        "calibration curves are splines; the 95% band and the histogram of risks are those of "
        f"{leader.label}. {SPARSE} A model helps at thresholds where its net benefit is above "
        f"both treating everyone and no one. The prevalence is {outcome.mean():.1%}."
    )
    if leak := study.leak_note(part):
        caption += f" {leak}"
    elif study.uses_smote:
        caption += " Models trained on rows balanced by SMOTE overstate the risk of real patients."
    name, title = study.named(
        "curves", f"discrimination, calibration and net benefit{study.hiding(study.focus)}", part
    )
    return to_picture(figure, name, title, caption, legend, simulated=study.simulated)
