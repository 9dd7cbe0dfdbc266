"""A validation, as the command and the estimators hand it over."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from cgain.report.rendering.canvas import house_style
from cgain.report.rendering.files import write_page
from cgain.validation import summary
from cgain.validation.assessment import Assessment
from cgain.validation.page import validation_page
from cgain.validation.records import COLUMNS, metrics_csv, records
from cgain.validation.sample import Sample

if TYPE_CHECKING:
    import pandas as pd

METRICS_FILE = "metrics.csv"


class Validation:
    """How a model did on labelled patients. Printing it gives the findings in plain words."""

    def __init__(self, sample: Sample, thresholds: Sequence[float] = ()) -> None:
        self.assessment = Assessment(sample, thresholds)

    @property
    def metrics(self) -> "pd.DataFrame":
        """The rows of metrics.csv: predictor, group, metric, value, and its 95% low and high."""
        import pandas as pd

        return pd.DataFrame(records(self.assessment), columns=COLUMNS)

    @property
    def findings(self) -> list[str]:
        """The verdict, and the paragraphs behind it."""
        return [summary.headline(self.assessment), *summary.paragraphs(self.assessment)]

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write report.html, metrics.csv, tables/ and figures/ there; return the page's path."""
        with house_style():
            page = validation_page(self.assessment)
        return write_page(Path(folder), page, {METRICS_FILE: metrics_csv(self.assessment)})

    def __repr__(self) -> str:
        return "\n\n".join(self.findings)
