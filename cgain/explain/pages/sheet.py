"""One patient's sheet. Its parts are bounded, so that it prints on one page."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from cgain.explain import words
from cgain.explain.explanation import Explanation
from cgain.methods.registry import METHODS
from cgain.report.rendering.canvas import short
from cgain.report.rendering.page import template
from cgain.schema import Flags
from cgain.tables.wording import counted

VALUES, GAPS, TESTS = 10, 3, 5
LONGEST_CAUTION = 500


@dataclass(frozen=True)
class Line:
    """A row of one of the sheet's tables, with a bar."""

    name: str
    detail: str
    size: float


def sheet_html(found: Explanation, row: int, title: str, source: str, caution: str) -> str:
    """A self-contained page for one row of `found`."""
    filters: dict[str, Any] = {"risk": words.risk_text, "points": words.points, "short": short}
    saved, gaps = found.saved, np.isnan(found.values[row])
    return template("cgain.explain.pages", "sheet.html.j2", filters).render(
        title=title,
        source=source,
        caution=short(caution, LONGEST_CAUTION),
        outcome=words.outcome_text(saved),
        found=found,
        risk=found.risk[row],
        ends=found.ranges[row],
        is_open=not np.isnan(found.worths[row]).all(),
        values=_reasons(found, row, ~gaps, VALUES, "value"),
        gaps=_reasons(found, row, gaps, GAPS, "gap"),
        is_marked=found.by_ordering[
            row, words.leading(found.contributions[row] * ~gaps, VALUES)
        ].any(),
        tests=_tests(found, row),
        words=words,
        model=f"{METHODS[saved.method].label}, cgain {version('cgain')}",
    )


def _reasons(found: Explanation, row: int, among: Flags, count: int, noun: str) -> list[Line]:
    """The leading contributions `among` some columns, and then the sum of the others."""
    saved, sizes = found.saved, found.contributions[row] * among
    lines = []
    for column in words.leading(sizes, count):
        mark = " *" if found.by_ordering[row, column] else ""
        value = short(words.value_text(saved, column, found.values[row, column]))
        lines.append(Line(saved.schema[column].name, value + mark, sizes[column]))
    if lines and (others := among.sum() - len(lines)):
        rest = sizes.sum() - sum(line.size for line in lines)
        lines.append(Line(counted(others, f"other {noun}"), "", rest))
    return lines


def _tests(found: Explanation, row: int) -> list[Line]:
    best = np.argsort(-found.priorities[row], kind="stable")[:TESTS]
    lines = []
    for place in best[found.worths[row, best] >= words.NEGLIGIBLE]:
        order = found.orders[place]
        details = [f"cost {order.cost:g}"] if found.has_costs else []
        if len(order.columns) > 1:
            details.append(", ".join(found.saved.schema[column].name for column in order.columns))
        lines.append(Line(order.name, "; ".join(details), found.worths[row, place]))
    return lines
