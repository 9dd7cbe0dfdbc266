"""What was understood of a user's table, shown before any training."""

from itertools import pairwise

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.sources.simulated import mark_if_simulated
from cgain.schema import Column
from cgain.tables.wording import counted, excerpt, printable

_LEVELS_SHOWN = 6


def overview(cohort: Cohort) -> str:
    rows, positives = len(cohort.outcome), int(cohort.outcome.sum())
    name = cohort.source + " (simulated data)" * mark_if_simulated(cohort).simulated
    lines = [
        f"{name}: {counted(rows, 'row')}, {counted(len(cohort.schema), 'feature')}.",
        f'Outcome "{cohort.target}": "{cohort.positive}" is positive, in '
        f'{counted(positives, "row")} ({positives / rows:.1%}); "{cohort.negative}" is negative.',
    ]
    causes = ("no outcome", "no values")
    for cause, ((_, before), (_, after)) in zip(causes, pairwise(cohort.steps), strict=True):
        if after < before:
            lines.append(f"Left out {counted(before - after, 'row')} with {cause}.")
    width = min(max(len("column"), *(len(column.name) for column in cohort.schema)), 40)
    lines += ["", f"  {'column':{width}}  {'type':11}  {'gaps':>6}  values"]
    for column, values in zip(cohort.schema, cohort.values.T, strict=True):
        gaps = np.isnan(values)
        shown = _values(column, values[~gaps])
        lines.append(f"  {column.name:{width}}  {column.kind:11}  {gaps.mean():6.1%}  {shown}")
    if cohort.left_out:
        lines += ["", "Columns left out (--type COL=TYPE keeps one that was misjudged):"]
        lines += [f"  {name}: {reason}" for name, reason in cohort.left_out]
    if cohort.notes:
        lines += ["", *cohort.notes]
    return "\n".join(map(printable, lines)) + "\n"


def _values(column: Column, seen: np.ndarray) -> str:
    if column.kind == "numeric":
        return f"{seen.min():g} to {seen.max():g}" if len(seen) else ""
    more = len(column.levels) - _LEVELS_SHOWN
    shown = ", ".join(map(excerpt, column.levels[:_LEVELS_SHOWN]))
    return f"{shown} and {more} more" if more > 0 else shown
