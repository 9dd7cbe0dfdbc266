"""A user's own table as a cohort."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from cgain.data.cohort import Cohort
from cgain.data.settings import DataSettings
from cgain.data.sources import appendix, roles
from cgain.data.sources.simulated import mark_if_simulated
from cgain.errors import InputError
from cgain.schema import Flags, Indices, Values
from cgain.tables.cells import Cells
from cgain.tables.plan.answers import Answer
from cgain.tables.plan.entries import NUMBER_TYPES, Entry, Plan
from cgain.tables.plan.findings import Findings
from cgain.tables.plan.options import FILE_OPTIONS
from cgain.tables.plan.outcome import by_row, commonest_two, read_outcome
from cgain.tables.plan.plan_file import stated_plan
from cgain.tables.plan.questions import OpenQuestions, Question
from cgain.tables.plan.reading import complete_plan
from cgain.tables.plan.stating import stated_entries
from cgain.tables.readers.read import read_table
from cgain.tables.table import RawColumn, Table, as_text
from cgain.tables.wording import CONFIG, Wording

Entries = dict[RawColumn, Entry]


@dataclass(frozen=True, eq=False)
class Inspection:
    """While questions are open, the cohort holds a provisional reading."""

    cohort: Cohort
    questions: list[Question]
    plan: Plan  # the cohort's, less all that was assumed of a column in question


def read_table_cohort(
    settings: DataSettings, wording: Wording = CONFIG, *, needs_outcome: bool = True
) -> Cohort:
    """The table's patients, or every open question at once."""
    inspection = inspect_file(settings, wording, needs_outcome=needs_outcome)
    pa.default_memory_pool().release_unused()  # Arrow would keep all that the file's text took
    return settled(inspection, settings, wording)


def settled(inspection: Inspection, settings: DataSettings, wording: Wording) -> Cohort:
    """Its cohort. Raises OpenQuestions if any are left."""
    if inspection.questions:
        raise OpenQuestions(str(settings.path), inspection.questions, wording, settings)
    return inspection.cohort


def names_an_outcome(settings: DataSettings) -> bool:
    """Whether the options or the column plan say which column it is."""
    return bool(settings.target or stated_plan(settings.columns or None).named("outcome"))


def inspect_file(settings: DataSettings, wording: Wording, *, needs_outcome: bool) -> Inspection:
    """Read the file by its plan and options, gathering the questions and not raising them."""
    if settings.path is None:
        raise InputError("data=table needs data.path=FILE and data.target=COLUMN.")
    if needs_outcome and not names_an_outcome(settings):
        raise InputError(f"Name the outcome's column, as in {wording.option('target', 'died')}")
    stated = stated_plan(settings.columns or None)
    file = stated.file | {key: value for key in FILE_OPTIONS if (value := getattr(settings, key))}
    settings = replace(settings, **file)  # type: ignore[arg-type]
    types = {entry.name: entry.type for entry in stated.entries} | settings.types
    expected = [*types, *settings.drop, *settings.only, settings.target, settings.id]
    table = read_table(
        Path(str(settings.path)).expanduser(),
        list(filter(None, expected)),
        settings.sheet,
        wording,
        settings.encoding,
        [name for name, kind in types.items() if kind in NUMBER_TYPES],
    )
    entries = stated_entries(table, stated, settings, settings.target)
    inspection = inspect_table(table, entries, settings, wording)
    return replace(inspection, plan=replace(inspection.plan, file=file))


def inspect_table(
    table: Table, entries: Entries, settings: DataSettings, wording: Wording
) -> Inspection:
    """Keep the rows that have an outcome, a site or time if one is stated, and any value."""
    findings, stated = Findings(wording, notes=list(table.notes)), tuple(entries.values())
    steps = [("rows in the file", len(table))]
    target = _with_role("outcome", table, entries, settings)
    labels, outcome = ("0", "1"), None
    if target:
        known, labels = _outcome(target, findings, settings, wording)
        entries = entries | {target.column: replace(target.entry, positive=labels[1])}
        table, entries = _of_rows(table, entries, ~np.isnan(known))
        outcome = known[~np.isnan(known)] == 1
        steps.append(("with an outcome", len(table)))
    for role in ("site", "time"):
        cells = _with_role(role, table, entries, settings)
        if cells and not (placed := ~cells.gap[cells.by_row]).all():
            if not placed.any():
                raise table.error(f'the {role} "{cells.name}" has no values.')
            table, entries = _of_rows(table, entries, placed)
            outcome = None if outcome is None else outcome[placed]
            steps.append((f"with a {role}", len(table)))

    # A table in the paper's own format has the paper's word for its features.
    papers = {column.name for column in appendix.SCHEMA if table.matches(column.name)}
    trusted = papers if len(papers) > len(appendix.SCHEMA) / 2 else ()
    reading = complete_plan(table, entries, settings, findings, outcome, trusted=trusted)
    kept = np.asarray(~np.isnan(reading.values).all(axis=1) | (not reading.plan.schema))
    outcome = np.zeros(len(table), bool) if outcome is None else outcome
    if target and len(np.unique(outcome[kept])) < 2:
        raise table.error(
            f'the rows that have any measurement all have the same "{target.name}". '
            "Both outcomes are needed."
        )
    table, entries = _of_rows(table, dict(zip(entries, reading.plan.entries, strict=True)), kept)
    identifier = _with_role("patient", table, entries, settings)
    cohort = Cohort(
        name=settings.name,
        schema=reading.plan.schema,
        values=reading.values if kept.all() else reading.values[kept],
        outcome=outcome[kept],
        target=target.name if target else "",
        steps=(*steps, ("with at least one value", len(table))),
        negative=labels[0],
        positive=labels[1],
        groups=_renumbered(reading.groups, kept),
        ids=tuple(as_text(identifier.column.data).to_pylist()) if identifier else None,
        source=Path(table.source).name,
        plan=reading.plan,
        strongest=reading.strongest,
    )
    cohort = _with_comparisons(mark_if_simulated(cohort), table, entries, settings, findings)
    asked = {question.column for question in findings.questions}
    pairs = zip(stated, reading.plan.entries, strict=True)
    plan = Plan(tuple(before if after.name in asked else after for before, after in pairs))
    return Inspection(replace(cohort, notes=tuple(findings.notes)), findings.questions, plan)


def _with_role(role: str, table: Table, entries: Entries, settings: DataSettings) -> Cells | None:
    column = next((column for column, entry in entries.items() if entry.role == role), None)
    return Cells(table, column, entries[column], settings.decimal) if column else None


def _outcome(
    cells: Cells, findings: Findings, settings: DataSettings, wording: Wording
) -> tuple[Values, tuple[str, str]]:
    """If it is in question, a guess serves to find the other questions."""
    try:
        return read_outcome(cells, cells.entry.positive)
    except OpenQuestions as error:
        if not error.questions[0].answers:
            raise OpenQuestions(error.source, error.questions, wording, settings) from None
        findings.ask(*error.questions)
    labels = commonest_two(cells)
    return by_row(cells, labels), labels


def _of_rows(table: Table, entries: Entries, kept: Flags) -> tuple[Table, Entries]:
    if kept.all():
        return table, entries
    rows = np.flatnonzero(kept)
    entries = {column.take(rows): entry for column, entry in entries.items()}
    return replace(table, columns=tuple(entries), row_numbers=table.row_numbers[rows]), entries


def _renumbered(groups: Indices | None, kept: Flags) -> Indices | None:
    if groups is None:
        return None
    distinct, numbered = np.unique(groups[kept], return_inverse=True)
    return numbered if len(distinct) < len(numbered) else None


def _with_comparisons(
    cohort: Cohort, table: Table, entries: Entries, settings: DataSettings, findings: Findings
) -> Cohort:
    """Its site, time, scores and subgroups."""
    for column, entry in entries.items():
        if not (entry.role in ("site", "time") or entry.score or entry.by):
            continue
        cells = Cells(table, column, entry, settings.decimal)
        if entry.role in ("patient", "outcome"):
            raise table.error(
                f'"{entry.name}" is the {entry.role}: it can be no score or subgroup.'
            )
        try:
            if entry.role == "site":
                cohort = replace(cohort, site=roles.categories_of(cells, cohort.groups))
            if entry.role == "time":
                cohort = replace(cohort, time=roles.times_of(cells))
            if entry.by:
                subgroups = roles.subgroups_of(cells, cohort.groups)
                cohort = replace(cohort, subgroups=(*cohort.subgroups, subgroups))
            if entry.score:
                cohort = replace(cohort, scores=cohort.scores | {entry.name: roles.score_of(cells)})
        except OpenQuestions as error:
            findings.ask(*error.questions)
        if entry.score and entry.column:
            drop = Answer("they should do without it", "role", "drop")
            findings.note(entry.name, "this score is also a feature of the methods.", drop)
    return cohort
