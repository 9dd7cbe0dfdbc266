"""A saved model, as the pages that apply it describe it."""

from importlib.metadata import version

from cgain.methods.registry import METHODS
from cgain.report.rendering.page import Paragraph
from cgain.report.wording.phrases import number
from cgain.saved.model import SavedModel
from cgain.tables.wording import counted


def about_model(saved: SavedModel) -> Paragraph:
    """Its method, its training rows, any recalibrations, and the version that made the page."""
    text = f"{METHODS[saved.method].label}, with {counted(len(saved.schema), 'feature')}"
    if saved.profile.rows:
        text += f", trained on {saved.profile.rows:,} rows"
    for line in saved.recalibrations:
        text += (
            f"; recalibrated on {line.rows:,} rows, by an intercept of "
            f"{number(line.intercept, 2)} and a slope of {number(line.slope, 2)}"
        )
    return Paragraph(f"{text}. This page is by cgain {version('cgain')}.", "Model")
