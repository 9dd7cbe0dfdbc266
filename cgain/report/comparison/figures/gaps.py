"""The pattern of the cohort's own gaps."""

import numpy as np

from cgain.data.summary.bins import levelled
from cgain.report.comparison.figures.style import study_picture
from cgain.report.comparison.imputations import by_most_gaps
from cgain.report.comparison.study import Study
from cgain.report.comparison.tables.cohort import outcome_labels
from cgain.report.rendering.canvas import (
    OUTCOME_COLOURS,
    Style,
    canvas,
    label_rows,
    legend_entry,
    short,
)
from cgain.report.rendering.histogram import SPARSE, draw_histogram
from cgain.report.rendering.page import Picture
from cgain.schema import MIN_CELL

MOST_FEATURES = 40


def gaps_figure(study: Study) -> Picture | None:
    cohort = study.cohort
    with_gaps = [feature for feature in by_most_gaps(study) if feature["missing"][0]]
    if not (shown := with_gaps[:MOST_FEATURES]):
        return None
    figure, (shares, patterns, counts) = canvas(
        max(2.2, 0.9 + 0.125 * len(shown)), columns=3, width_ratios=[1, 1.15, 0.85]
    )
    legend = []
    for outcome, label in enumerate(outcome_labels(cohort)):
        style: Style = {"color": OUTCOME_COLOURS[outcome], "marker": "o^"[outcome], "linestyle": ""}
        missing = np.array([feature["missing"][1 + outcome] for feature in shown], float)
        shares.plot(100 * missing, range(len(shown)), clip_on=False, **style)
        legend.append(legend_entry(short(label, 45), **style))
    label_rows(shares, [short(feature["name"]) for feature in shown])
    shares.set(title="By feature", xlabel="Missing (%)", xlim=(0, None))
    shares.grid()

    common = cohort["gaps"]["patterns"]
    position = {feature["name"]: index for index, feature in enumerate(cohort["features"])}
    if common:
        grid = [[position[f["name"]] in pattern["missing"] for pattern in common] for f in shown]
        edges = np.arange(len(common) + 1) - 0.5, np.arange(len(shown) + 1) - 0.5
        patterns.pcolormesh(
            *edges, grid, cmap="Greys", vmin=-0.2, vmax=1.3, edgecolor="white", linewidth=0.5
        )
    labels = [f"{100 * pattern['patients'] / cohort['described'][0]:.1f}" for pattern in common]
    patterns.set_xticks(range(len(common)), labels, rotation=90)
    patterns.set(
        title="Commonest patterns", xlabel="Patients (%)", yticks=[], ylim=shares.get_ylim()
    )
    patterns.spines[:].set_visible(False)

    per_patient = np.trim_zeros(100 * np.array(cohort["gaps"]["per_patient"]), "b")
    ends = np.arange(len(per_patient) + 1, dtype=float) - 0.5
    pooled = levelled(per_patient, cohort["described"][0])
    draw_histogram(counts, per_patient, ends, pooled, facecolor="#8c8c8c", edgecolor="#8c8c8c")
    counts.set(title="By patient", xlabel="Features missing", ylabel="Patients (%)")
    counts.locator_params(axis="x", integer=True, nbins=5)
    which = f"The {len(shown)} of {len(with_gaps)} features with the most gaps. "
    caption = (which if len(shown) < len(with_gaps) else "") + (
        "The cohort's own gaps. In a pattern, dark cells are missing. "
        f"Patterns of fewer than {MIN_CELL} patients are not shown. {SPARSE}"
    )
    return study_picture(figure, study, "gaps", "the pattern of gaps", caption, legend)
