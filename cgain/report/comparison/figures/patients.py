"""The imputations of named patients, on the observed values."""

import re
from collections.abc import Iterator, Sequence

from cgain.data.summary.records import FeatureSummary, FilledRow
from cgain.report.comparison.figures.ridges import draw_observed, label_features, outcome_legend
from cgain.report.comparison.figures.style import method_legend, method_style
from cgain.report.comparison.imputations import (
    DEFAULT_FEATURES,
    by_most_gaps,
    place_of,
    shown_levels,
    summaries,
)
from cgain.report.comparison.study import Arm, Study
from cgain.report.comparison.tables.cohort import outcome_labels
from cgain.report.rendering.canvas import panel_grid, short, to_picture
from cgain.report.rendering.histogram import SPARSE
from cgain.report.rendering.page import Picture


def patient_figures(study: Study, wanted: Sequence[str]) -> Iterator[Picture]:
    """The first seed's imputations for each test row of each named patient."""
    kept: dict[tuple[str, int, float], dict[Arm, FilledRow]] = {}
    for (arm, rate), run in study.runs.items():
        seeds = summaries(run)
        named = seeds[0].get("patients", {}) if seeds else {}
        for patient, rows in named.items():
            for place, row in enumerate(rows):
                kept.setdefault((patient, place, rate), {})[arm] = row
    # Each row is drawn once, at the lowest rate at which it has a gap to show.
    drawn = set()
    for (patient, place, rate), by_arm in sorted(kept.items(), key=lambda item: item[0]):
        filled = {name for row in by_arm.values() for name in row["imputed"]}
        features = [f for f in by_most_gaps(study) if f["name"] in filled and "bins" in f]
        features = [f for f in features if f["name"] in wanted] or features[:DEFAULT_FEATURES]
        if features and (patient, place) not in drawn:
            drawn.add((patient, place))
            name = f"patient-{len(drawn)}-{re.sub(r'[^A-Za-z0-9]+', '-', patient)[:40]}"
            outcome = outcome_labels(study.cohort)[next(iter(by_arm.values()))["outcome"]]
            title = f"Patient {short(patient)} ({short(outcome)}){study.hiding(rate)}"
            yield _patient_figure(study, name, title, features, by_arm)


def _patient_figure(
    study: Study, name: str, title: str, features: list[FeatureSummary], rows: dict[Arm, FilledRow]
) -> Picture:
    figure, panels = panel_grid(len(features), 2.2)
    for axes, feature in zip(panels, features, strict=True):
        draw_observed(axes, study, feature)
        axes.set(yticks=[], ylim=(0, 1))
        for arm, row in rows.items():
            if (value := row["imputed"].get(feature["name"])) is not None:
                if isinstance(value, str):
                    value = place_of(value, shown_levels(feature))
                axes.axvline(value, **method_style(study, arm, marker=""))
    label_features(figure, panels, features)
    figure.supylabel("Observed density", size=8)
    legend = [*outcome_legend(study), *method_legend(study, rows, marker="")]
    return to_picture(figure, f"{study.slug}-{name}", title, SPARSE, legend, title, study.simulated)
