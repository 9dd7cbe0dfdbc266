"""An estimator's X as a cohort, by the same plan as a file."""

import warnings
from dataclasses import replace

import numpy as np

from cgain.data.cohort import Cohort
from cgain.errors import DataWarning
from cgain.schema import Flags, Indices
from cgain.tables.plan.entries import Plan
from cgain.tables.plan.findings import Findings
from cgain.tables.plan.options import Options
from cgain.tables.plan.questions import OpenQuestions
from cgain.tables.plan.reading import complete_plan
from cgain.tables.plan.stating import stated_entries
from cgain.tables.table import Table
from cgain.tables.wording import PYTHON


def read_cohort(
    table: Table,
    stated: Plan,
    options: Options,
    outcome: Flags | None,
    patients: Indices | None,
    *,
    screen: bool,
) -> Cohort:
    """The caller chose X, so a question with a safe answer is only a warning."""
    if unnamed := [place for place, column in enumerate(table.columns) if not column.name]:
        raise table.error(f"column {unnamed[0]} has no name. Name it, or drop it.")
    # A plan for a whole file also has the outcome and the like, which X may lack.
    present = (e for e in stated.entries if e.role in (None, "feature") or table.matches(e.name))
    inputs = tuple(replace(e, role="drop") if e.role == "outcome" else e for e in present)
    entries = stated_entries(table, Plan(inputs), options, None)
    findings = Findings(PYTHON)
    reading = complete_plan(table, entries, options, findings, outcome, patients, screen=screen)
    if unsafe := [question for question in findings.questions if not question.safe]:
        raise OpenQuestions(table.source, unsafe, PYTHON)
    if doubts := [findings.as_note(question) for question in findings.questions]:
        warnings.warn("\n".join(doubts), DataWarning, stacklevel=4)
    return Cohort(
        name="table",
        schema=reading.plan.schema,
        values=reading.values,
        outcome=np.zeros(len(table), bool) if outcome is None else outcome,
        target="y",
        steps=(),
        groups=reading.groups,
        plan=reading.plan,
        notes=(*findings.notes, *doubts),
        strongest=reading.strongest,
    )
