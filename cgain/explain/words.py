"""Risks, contributions and their limits, in words."""

from functools import lru_cache

import numpy as np

from cgain.explain.explanation import Explanation
from cgain.saved.model import SavedModel
from cgain.schema import Values
from cgain.tables.wording import joined

REASONS = 3
NEGLIGIBLE = 5e-5  # it would be written as 0.00 points
RESEARCH = (
    "These are associations in a research model, not causes and not advice. Changing a value need "
    "not change a patient's outcome, and a test that would move the risk need not be indicated."
)
ANY_GAP = (
    "Every feature counts as a test here. To count only real tests, name each with --orderable."
)
NOT_CONFIDENCE = (
    "It is not a confidence interval: it leaves out the model's own error, and a narrow range does "
    "not mean that the risk is right."
)


def outcome_text(saved: SavedModel) -> str:
    """Such as '"died" is "yes"'."""
    assert saved.outcome is not None
    return f'"{saved.outcome.name}" is "{saved.outcome.positive}"'


def risk_text(risk: float) -> str:
    """Never 0% or 100%, which no model can know."""
    if risk < 0.001:
        return "under 0.1%"
    return "over 99.9%" if risk > 0.999 else f"{risk:.1%}"


def points(change: float, sign: str = "") -> str:
    """A change of the risk in percentage points; `sign` is "+" to show a rise as one."""
    return f"{100 * change:{sign}z.{1 if abs(change) >= 0.00995 else 2}f}"


def value_text(saved: SavedModel, column: int, value: float) -> str:
    """A cell as its user wrote such cells: a level, a percentage, a number, or missing."""
    own = saved.schema[column]
    if np.isnan(value):
        return "missing"
    if own.kind != "numeric":
        return own.levels[int(value)]
    return f"{100 * value:g}%" if own.name in _percentages(saved) else f"{value:.7g}"


@lru_cache(maxsize=1)
def _percentages(saved: SavedModel) -> set[str]:
    return {entry.name for entry in saved.plan.entries if entry.type == "percent"}


def leading(contributions: Values, count: int) -> list[int]:
    """The columns of the largest, in either direction."""
    order = np.argsort(-np.abs(contributions), kind="stable")[:count]
    return [int(column) for column in order if abs(contributions[column]) >= NEGLIGIBLE]


def reasons(found: Explanation, row: int) -> str:
    """Such as "Raised by age = 81 (+4.0 points). Lowered by lactate missing (-1.2 points)."."""
    sides: dict[str, list[str]] = {}
    for column in leading(found.contributions[row], REASONS):
        value, change = found.values[row, column], found.contributions[row, column]
        name, joint = found.saved.schema[column].name, " " if np.isnan(value) else " = "
        fact = f"{name}{joint}{value_text(found.saved, column, value)}"
        if found.by_ordering[row, column]:
            fact = f"{name} having been measured"
        side = sides.setdefault("Raised" if change > 0 else "Lowered", [])
        side.append(f"{fact} ({points(change, '+')} points)")
    sentences = (f"{verb} by {joined(facts)}." for verb, facts in sides.items())
    return " ".join(sentences) or "Nothing moves the risk from the baseline."


def unanswered(found: Explanation) -> str:
    """Why a model with no draws gives no range and no next test."""
    return f"There is no range and no next test, as they need draws of the gaps. {found.unanswered}"
