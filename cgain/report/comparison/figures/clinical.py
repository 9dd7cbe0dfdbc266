"""Discrimination, calibration and net benefit in one figure."""

import numpy as np

from cgain.report.comparison.figures.style import method_legend, method_style
from cgain.report.comparison.study import Study
from cgain.report.rendering.canvas import GREY, Style, canvas, legend_entry, to_picture
from cgain.report.rendering.page import Picture
from cgain.report.statistics.curves import calibration_curve, net_benefit, ranking_curves
from cgain.report.wording.phrases import hiding


def curves_figure(study: Study, part: str) -> Picture:
    runs = study.finished(study.focus)
    outcome = next(iter(runs.values())).predictions[part].outcome
    prevalence = outcome.mean()
    thresholds = np.linspace(0.005, np.clip(4 * prevalence, 0.2, 0.9), 100)
    figure, (roc, precision, calibration, decision) = canvas(5.6, 2, 2)
    reach = 0.0
    for arm, run in runs.items():
        predictions, style = run.predictions[part], method_style(study, arm)
        line = method_style(study, arm, marker="")
        for axes, curve in zip((roc, precision), ranking_curves(predictions), strict=True):
            axes.plot(*curve, **line)
        groups = calibration_curve(predictions)
        calibration.plot(*groups, **style)
        reach = max(reach, np.max(groups))
        decision.plot(thresholds, net_benefit(outcome, predictions.risk, thresholds), **line)
    guide: Style = {"color": GREY, "linewidth": 0.6, "zorder": 1}
    reach = min(1.08 * reach, 1)
    roc.plot([0, 1], [0, 1], **guide)
    roc.set(
        title="ROC", xlabel="1 − specificity", ylabel="Sensitivity", xlim=(0, 1), ylim=(0, 1.01)
    )
    precision.axhline(prevalence, **guide)
    precision.set(title="Precision-recall", xlabel="Recall", ylabel="Precision", xlim=(0, 1))
    precision.set_ylim(bottom=0)
    calibration.plot([0, 1], [0, 1], **guide)
    calibration.set(title="Calibration", xlabel="Predicted risk", ylabel="Observed share")
    calibration.set(xlim=(0, reach), ylim=(0, reach))
    everyone: Style = {"color": "#bdbdbd", "linewidth": 2.4, "zorder": 1}
    decision.plot(
        thresholds, net_benefit(outcome, np.ones((1, len(outcome))), thresholds), **everyone
    )
    decision.axhline(0, **guide)
    decision.set(title="Decision curve", xlabel="Risk threshold", ylabel="Net benefit")
    decision.set(xlim=(0, thresholds[-1]), ylim=(-0.3 * prevalence, 1.08 * prevalence))
    caption = (
        "Means over seeds. Thin grey lines mark chance, perfect calibration and treating no one. "
        "Calibration points are equal groups by risk. A model helps at thresholds where its net "
        f"benefit is above both treating everyone and no one. The prevalence is {prevalence:.1%}."
    )
    if leak := study.leak_note(part):
        caption += f" {leak}"
    elif part == "unseen" or study.protocol == "knn_smote":
        caption += " Models trained on rows balanced by SMOTE overstate the risk of real patients."
    name, title = study.named("curves", f"curves {hiding([study.focus])}", part)
    legend = [*method_legend(study, runs), legend_entry("Treat everyone", **everyone)]
    return to_picture(figure, name, title, caption, legend, simulated=study.simulated)
