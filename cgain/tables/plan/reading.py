"""Completing a plan from a table's cells, for commands, sweeps and estimators alike."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from cgain.schema import Flags, Indices, Values
from cgain.tables.cells import Cells, read_cells
from cgain.tables.dates import read_days
from cgain.tables.plan.answers import Answer, spell
from cgain.tables.plan.entries import Entry, Plan
from cgain.tables.plan.findings import Findings
from cgain.tables.plan.groups import Groups
from cgain.tables.plan.infer import infer_feature
from cgain.tables.plan.leaks import find_leaks, strongest_predictors
from cgain.tables.plan.long_format import ask_about_long_format
from cgain.tables.plan.options import Options
from cgain.tables.plan.outcome import scarcity_notes
from cgain.tables.plan.questions import Question
from cgain.tables.plan.screening import DATE, FREE_TEXT, NO_VALUES, reason_to_leave_out
from cgain.tables.table import RawColumn, Table

_ABOUT_A_LEAK = (
    Answer("it is not known at the time of prediction", "role", "drop"),
    Answer("it is", "keep", True),
)


@dataclass(frozen=True, eq=False)
class Reading:
    """Where a question is open, this is the safe reading."""

    plan: Plan
    values: Values  # (rows, features)
    groups: Indices | None  # equal for one patient's rows, and for copies
    strongest: dict[str, float]  # the features that predict best alone, with their AUROCs


def complete_plan(
    table: Table,
    entries: Mapping[RawColumn, Entry],
    options: Options,
    findings: Findings,
    outcome: Flags | None,
    patients: Indices | None = None,
    *,
    screen: bool = True,
    trusted: Collection[str] = (),
) -> Reading:
    """Decide all that the entries leave open.

    `screen` looks for identifiers, dates and text. `trusted` columns are never suspected.
    """
    findings.vouched |= {e.name for e in entries.values() if e.keep or options.keep_all}
    columns = list(read_cells(table, entries, options.decimal))
    _check_names(table, columns, findings)
    inputs = [cells for cells in columns if cells.entry.role != "outcome"]
    undecided = [cells for cells in inputs if cells.entry.role in (None, "drop") and screen]
    screened = {cells: why for cells in undecided if (why := _screen(cells))}
    reasons = {cells: reason for cells, (reason, _) in screened.items()}

    groups = Groups(findings, patients)
    candidates = [cells for cells in undecided if reasons.get(cells) not in (DATE, FREE_TEXT)]
    groups.join_identifiers(candidates, inputs, outcome)
    for cells, evidence in groups.identifiers.items():
        cells.entry = replace(cells.entry, role="patient", evidence=evidence)
    for cells, (reason, question) in screened.items():
        if cells.entry.role is None:
            cells.entry = replace(cells.entry, role="drop", evidence=reason)
            findings.ask(*filter(None, [question]))
        elif cells.entry.role == "drop" and not question and reason != NO_VALUES:
            cells.entry = replace(cells.entry, evidence=reason)  # says more than "as asked"
    features = [cells for cells in inputs if cells.entry.role in (None, "feature")]
    dropped = [cells for cells in inputs if cells.entry.role == "drop" and cells not in screened]
    groups.join_copies(features, dropped, outcome)

    values = np.empty((len(features), len(table)))
    learnt: list[Cells] = []
    for cells in features:
        finished, own = infer_feature(cells, groups.rows, findings)
        cells.entry = finished.entry
        if own is not None:
            values[len(learnt)] = own
            learnt.append(cells)
    values = np.ascontiguousarray(values[: len(learnt)].T)
    schema = Plan(tuple(cells.entry for cells in learnt)).schema
    strongest: dict[str, float] = {}
    if screen and (question := ask_about_long_format(schema, values, groups.rows)):
        findings.ask(question)
    if outcome is not None and learnt:
        dates = {c.name: read_days(c, day_first=True) for c in reasons if reasons[c] == DATE}
        leaks = find_leaks(schema, values, outcome, groups.rows, dates=dates)
        for cells in learnt:
            if cells.name in leaks and cells.name not in trusted:
                _suspect(cells, leaks[cells.name], findings)
        strongest = strongest_predictors(schema, values, outcome)
        findings.notes += scarcity_notes(outcome)
    plan = Plan(tuple(_named(cells.entry, place) for place, cells in enumerate(columns, 1)))
    if not learnt and not findings.questions:
        listed = "".join(f' "{name}": {reason}.' for name, reason in plan.left_out[:5])
        raise table.error(f"no column is left to learn from.{listed}")
    places = {entry.name: place for place, entry in enumerate(plan.entries)}
    findings.questions.sort(key=lambda question: places.get(question.column, 0))
    return Reading(plan, values, groups.rows, strongest)


def _check_names(table: Table, columns: list[Cells], findings: Findings) -> None:
    for cells in columns:
        if not cells.name:
            cells.entry = replace(cells.entry, role="drop", evidence="no name")
        elif cells.entry.role != "drop" and len(table.matches(cells.name)) > 1:
            both = spell([(cells.name, Answer("", "role", "drop"))], findings.wording)
            raise table.error(
                f"{table.repeated(cells.name)} Rename one, or leave out both with {both}"
            )


def _screen(cells: Cells) -> tuple[str, Question | None] | None:
    if not cells.counts.any():
        return NO_VALUES, None
    return reason_to_leave_out(cells) if cells.name else ("no name", None)


def _suspect(cells: Cells, evidence: str, findings: Findings) -> None:
    keep = cells.name in findings.vouched
    cells.entry = replace(cells.entry, suspicion=evidence, keep=keep)
    if not keep:
        finding = f"may come from after the outcome: {evidence}."
        findings.ask(Question(cells.name, finding, _ABOUT_A_LEAK, safe="It stays in."))


def _named(entry: Entry, place: int) -> Entry:
    return entry if entry.name else replace(entry, name=f"column {place}", role="drop")
