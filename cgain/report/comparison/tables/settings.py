"""The record of each method's settings."""

from collections.abc import Iterable

import numpy as np

from cgain.report.comparison.study import Study
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.wording.phrases import setting
from cgain.store.run import Run


def settings_table(study: Study) -> TextTable:
    rows = []
    for arm in study.arms:
        if runs := study.runs_of(arm):
            settings = runs[0].plan.settings
            given = [
                setting(key.removeprefix("model."), value)
                for key, value in settings.items()
                if key.startswith("model.") and value is not None and key != "model.method"
            ]
            given.append(f"algorithm version {settings.get('algorithm')}")
            rows.append(Row([arm.label, ", ".join(given), _chosen(runs)]))
    columns = headings("Method", "Settings", "Chosen in training")
    note = (
        "Settings left to suit the table's size are not listed. Chosen values are the median "
        "(least to greatest) over seeds, folds and rates."
    )
    return study.table(TextTable("settings", "settings of the methods", columns, rows, [note], 3))


def _chosen(runs: Iterable[Run]) -> str:
    values: dict[str, list[float]] = {}
    for choice in (fold for run in runs for seed in run.chosen for fold in seed):
        for key, value in choice.items():
            values.setdefault(key, []).append(value)
    return ", ".join(
        f"{key} {np.median(each):.4g} ({min(each):.4g} to {max(each):.4g})"
        for key, each in values.items()
    )
