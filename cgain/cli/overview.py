"""What was understood of a user's table, shown before any training."""

from itertools import pairwise

import numpy as np

from cgain.data.cohort import Cohort
from cgain.schema import Column
from cgain.tables.wording import counted, excerpt, printable

_LEVELS_SHOWN = 6
_CODES_BELOW = 100


def overview(cohort: Cohort) -> str:
    """The rows, each feature, what was left out, the notes and the strongest predictors."""
    lines = [*_rows(cohort), "", *_features(cohort)]
    if any(map(_may_be_codes, cohort.schema, cohort.values.T)):
        lines += ["", "If whole numbers are codes and not amounts, add --type COL=categorical."]
    if cohort.left_out:
        lines += ["", "Columns left out (--keep COL keeps one that was misjudged):"]
        lines += [f"  {name}: {reason}" for name, reason in cohort.left_out]
    if cohort.notes:
        lines += ["", *cohort.notes]
    if cohort.vouched:
        lines += ["", "Suspected of coming from after the outcome, and kept on your word:"]
        lines += [f"  {name}: {evidence}" for name, evidence in cohort.vouched]
    if cohort.strongest:
        best = ", ".join(f"{name} {auroc:.2f}" for name, auroc in cohort.strongest.items())
        lines += [
            "",
            f"The strongest predictors, by their own AUROC: {best}.",
            "No check finds every column from after the outcome. --drop any that is not known at "
            "the time of prediction.",
        ]
    return "\n".join(map(printable, lines)) + "\n"


def _rows(cohort: Cohort) -> list[str]:
    rows, positives = len(cohort.outcome), int(cohort.outcome.sum())
    name = f"{cohort.source} (simulated data)" if cohort.simulated else cohort.source
    lines = [f"{name}: {counted(rows, 'row')}, {counted(len(cohort.schema), 'feature')}."]
    if cohort.target:
        lines.append(
            f'Outcome "{cohort.target}": "{cohort.positive}" is positive, in '
            f"{counted(positives, 'row')} ({positives / rows:.1%}); "
            f'"{cohort.negative}" is negative.'
        )
    else:
        lines.append("No outcome was named with --target, so a model of it can only fill gaps.")
    for (_, before), (step, after) in pairwise(cohort.steps):
        if after < before:
            lacking = step.split()[-1]
            lines.append(f"Left out {counted(before - after, 'row')} with no {lacking}.")
    return lines


def _features(cohort: Cohort) -> list[str]:
    width = min(max(map(len, ["column", *(column.name for column in cohort.schema)])), 40)
    lines = [f"  {'column':{width}}  {'type':11}  {'gaps':>6}  values"]
    for column, values in zip(cohort.schema, cohort.values.T, strict=True):
        gaps = np.isnan(values)
        shown = _values(column, values[~gaps])
        lines.append(f"  {column.name:{width}}  {column.kind:11}  {gaps.mean():6.1%}  {shown}")
    return lines


def _may_be_codes(column: Column, values: np.ndarray) -> bool:
    is_whole = column.kind == "numeric" and column.decimals == 0
    return is_whole and (bool(column.grades) or not (np.abs(values) >= _CODES_BELOW).any())


def _values(column: Column, seen: np.ndarray) -> str:
    if column.kind == "numeric":
        return f"{seen.min():g} to {seen.max():g}" if len(seen) else ""
    more = len(column.levels) - _LEVELS_SHOWN
    shown = ", ".join(map(excerpt, column.levels[:_LEVELS_SHOWN]))
    return f"{shown} and {more} more" if more > 0 else shown
