"""What a recalibration did and gained, in words and as a table."""

from dataclasses import dataclass

from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.statistics.measures import Interval, Measures
from cgain.report.wording.clinical_tables import cell
from cgain.report.wording.measures import MEASURES
from cgain.report.wording.phrases import number
from cgain.saved.model import Recalibration
from cgain.tables.wording import counted

SLOPE_EVENTS = 100  # of each outcome; with fewer, a fitted slope adds more noise than it removes
FOLDS = 10
SHOWN = ("brier", "observed_over_expected", "calibration_slope")


@dataclass(frozen=True, eq=False)
class Gain:
    """The measures before a recalibration and, out of fold, after it. Printing it explains them."""

    before: Measures
    after: Measures
    change: Interval  # of the Brier score; below zero is better
    findings: list[str]

    def table(self) -> TextTable:
        """The measures before and after."""
        rows = [
            Row([MEASURES[m].heading, cell(m, self.before[m]), cell(m, self.after[m])])
            for m in SHOWN
        ]
        note = (
            f"In brackets, 95% intervals. After, each patient's risk is from a recalibration on "
            f"the other {FOLDS - 1} of {FOLDS} folds. That puts observed/expected near 1 by design."
        )
        columns = headings("Measure", "Before", "After, out of fold")
        return TextTable("recalibration", "What recalibration changes", columns, rows, [note])

    def __repr__(self) -> str:
        return " ".join(self.findings)


def line_sentence(record: Recalibration, with_slope: bool, rarer: int) -> str:
    """The line that was fitted and, if its slope was left alone, why."""
    basis = f"On {counted(record.rows, 'row')} with {counted(record.events, 'event')}"
    intercept = number(record.intercept, 2)
    if with_slope:
        slope = number(record.slope, 2)
        return f"{basis}, the log odds get an intercept of {intercept} and a slope of {slope}."
    reason = "the risks do not clearly rise with the outcome"
    if rarer < SLOPE_EVENTS:
        reason = f"that takes {SLOPE_EVENTS} patients with each outcome"
    return f"{basis}, the log odds get an intercept of {intercept}. The slope stays: {reason}."


def gain_sentence(change: Interval, brier: float) -> str:
    """The change in the Brier score, as a share of what it was."""
    value, low, high = (number(100 * x / brier) for x in (change.value, change.low, change.high))
    verdict = "no clear gain, so the model as it was may serve as well"
    if change.high < 0:
        verdict = "a clear gain"
    elif change.low > 0:
        verdict = "a loss, so keep the model as it was"
    interval = f"95% interval {low} to {high}"
    return f"Out of fold, the Brier score changes by {value}% ({interval}): {verdict}."
