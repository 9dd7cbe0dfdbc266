"""Observed and imputed values: the paper's Figure 4 for everyone and for named patients."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cgain.data.summary.bins import MIN_CELL
from cgain.data.summary.records import BinsSummary, FeatureSummary, FilledRow
from cgain.report.comparison import imputations
from cgain.report.comparison.figures.style import method_legend, method_style, study_picture
from cgain.report.comparison.study import Arm, Study
from cgain.report.comparison.tables.cohort import outcome_labels
from cgain.report.rendering.canvas import (
    GREY,
    OUTCOME_COLOURS,
    Style,
    canvas,
    label_rows,
    legend_entry,
    panel_grid,
    short,
    to_picture,
    wrapped,
)
from cgain.report.rendering.page import Picture
from cgain.report.wording.phrases import hiding

MOST_ERRORS = 40
OUTCOME_DASHES = ("-", (0, (3, 1)))


def densities_figure(study: Study, wanted: Sequence[str]) -> Picture | None:
    features, runs = (
        imputations.choose_features(study, wanted),
        imputations.imputing_runs(study, study.focus),
    )
    if not features:
        return None
    figure, panels = panel_grid(len(features), 0.7 + 0.5 * (1 + len(runs)), sharey=True)
    for axes, feature in zip(panels, features, strict=True):
        ridges = [feature.get("observed", [None, None])]
        ridges += [imputations.imputed_histograms(run, feature["name"]) for run in runs.values()]
        for row, histograms in enumerate(ridges):
            _ridge(axes, feature, histograms, base=-row)
        _label_feature(axes, feature)
        labels = ["Observed", *(wrapped(arm.label) for arm in runs)]
        axes.set_yticks(0.3 - np.arange(len(ridges)), labels)
        axes.set_ylim(0.95 - len(ridges), 1)
    caption = (
        "The top row is each feature's observed values, by outcome; below it are the values that "
        f"each method put into the gaps of real test patients {hiding([study.focus])}, "
        "averaged over seeds. Each row is scaled to its own peak. The outer bins take all values "
        f"beyond them, and bins of fewer than {MIN_CELL} patients are levelled or left out."
    )
    title = "observed and imputed values (the paper's Figure 4)"
    return study_picture(figure, study, "imputations", title, caption, _outcome_legend(study))


def error_figure(study: Study) -> Picture | None:
    rate, errors = imputations.imputation_errors(study)
    features = [feature for feature in imputations.by_most_gaps(study) if feature["name"] in errors]
    shown = features[:MOST_ERRORS]
    groups = {
        "Numbers: RMSE, in standard deviations": [f for f in shown if f["kind"] == "numeric"],
        "Categories: share wrong": [f for f in shown if f["kind"] != "numeric"],
    }
    if not (groups := {title: group for title, group in groups.items() if group}):
        return None
    arms = imputations.imputing_runs(study, rate)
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
    caption = imputations.ERROR
    if shown != features:
        caption += f" The {len(shown)} features with the most gaps are drawn; the table has all."
    legend = method_legend(study, arms, linestyle="", markerfacecolor="none")
    title = f"imputation error {hiding([rate])}"
    return study_picture(figure, study, "imputation-error", title, caption, legend)


def patient_figures(study: Study, wanted: Sequence[str]) -> Iterator[Picture]:
    """The first seed's imputations for each test row of each named patient."""
    kept: dict[tuple[str, int, float], dict[Arm, FilledRow]] = {}
    for (arm, rate), run in study.runs.items():
        seeds = imputations.summaries(run)
        named = seeds[0].get("patients", {}) if seeds else {}
        for patient, rows in named.items():
            for place, row in enumerate(rows):
                kept.setdefault((patient, place, rate), {})[arm] = row
    # Each row is drawn once, at the lowest rate at which it has a gap to show.
    drawn = set()
    for (patient, place, rate), by_arm in sorted(kept.items(), key=lambda item: item[0]):
        filled = {name for row in by_arm.values() for name in row["imputed"]}
        features = [
            f for f in imputations.by_most_gaps(study) if f["name"] in filled and "bins" in f
        ]
        features = [f for f in features if f["name"] in wanted] or features[
            : imputations.DEFAULT_FEATURES
        ]
        if features and (patient, place) not in drawn:
            drawn.add((patient, place))
            name = f"patient-{len(drawn)}-{re.sub(r'[^A-Za-z0-9]+', '-', patient)[:40]}"
            outcome = outcome_labels(study.cohort)[next(iter(by_arm.values()))["outcome"]]
            title = f"Patient {short(patient)} ({short(outcome)}), {hiding([rate])}"
            yield _patient_figure(study, name, title, features, by_arm)


def _patient_figure(
    study: Study, name: str, title: str, features: list[FeatureSummary], rows: dict[Arm, FilledRow]
) -> Picture:
    figure, panels = panel_grid(len(features), 2.2)
    for axes, feature in zip(panels, features, strict=True):
        _ridge(axes, feature, feature["observed"], base=0)
        _label_feature(axes, feature)
        axes.set(yticks=[], ylim=(0, 1))
        for arm, row in rows.items():
            if (value := row["imputed"].get(feature["name"])) is not None:
                if isinstance(value, str):
                    labels = feature["bins"]["labels"]
                    value = labels.index(value) if value in labels else len(labels) - 1
                axes.axvline(value, **method_style(study, arm, marker=""))
    figure.supylabel("Observed density", size=8)
    legend = [*_outcome_legend(study), *method_legend(study, rows, marker="")]
    return to_picture(figure, f"{study.slug}-{name}", title, "", legend, title, study.simulated)


def _edges(bins: BinsSummary) -> np.ndarray:
    if "labels" in bins:
        return np.arange(len(bins["labels"]) + 1) - 0.5
    return bins["start"] + bins["width"] * np.arange(bins["count"] + 1)


def _ridge(axes: Axes, feature: FeatureSummary, histograms: Sequence[Any], base: float) -> None:
    axes.axhline(base, color=GREY, linewidth=0.4)
    drawn = {outcome: shares for outcome, shares in enumerate(histograms) if shares is not None}
    if not drawn:
        where = axes.get_yaxis_transform()
        axes.text(
            0.5, base + 0.3, "too few to show", transform=where, ha="center", size=7, color=GREY
        )
        return
    edges, peak = _edges(feature["bins"]), np.max(list(drawn.values()))
    for outcome, shares in drawn.items():
        heights, colour = 0.85 * np.array(shares) / peak, OUTCOME_COLOURS[outcome]
        if "labels" in feature["bins"]:
            axes.bar(edges[:-1] + 0.33 + 0.34 * outcome, heights, 0.32, base, color=colour)
        else:
            paint: Style = {"facecolor": (colour, 0.25), "edgecolor": colour, "linewidth": 0.9}
            dashes = OUTCOME_DASHES[outcome]
            axes.stairs(base + heights, edges, baseline=base, fill=True, linestyle=dashes, **paint)


def _label_feature(axes: Axes, feature: FeatureSummary) -> None:
    axes.set_title(short(feature["name"], 26))
    if missing := feature["missing"][0]:
        axes.set_xlabel(f"{missing:.1%} missing in the cohort", color=GREY, size=7)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    if labels := feature.get("bins", {}).get("labels"):
        turned = 90 if sum(map(len, labels)) > 20 else 0
        axes.set_xticks(range(len(labels)), [short(label, 14) for label in labels], rotation=turned)


def _outcome_legend(study: Study) -> list[Line2D]:
    styles = zip(outcome_labels(study.cohort), OUTCOME_COLOURS, OUTCOME_DASHES, strict=True)
    return [
        legend_entry(short(label, 45), color=colour, linestyle=dashes)
        for label, colour, dashes in styles
    ]
