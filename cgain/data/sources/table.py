"""A user's own table as a cohort."""

from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.settings import DataSettings
from cgain.errors import InputError
from cgain.schema import Flags, Indices
from cgain.tables.cells import Cells
from cgain.tables.plan.infer import NO_VALUES, Features, infer_features
from cgain.tables.plan.leaks import leak_note, likely_leaks
from cgain.tables.plan.outcome import read_outcome, scarcity_notes
from cgain.tables.plan.patients import find_repeating_id, number_patients
from cgain.tables.readers.read import read_table
from cgain.tables.rules import Rules
from cgain.tables.table import RawColumn, Table, as_text
from cgain.tables.wording import CONFIG, Wording


@dataclass(frozen=True, eq=False)
class Roles:
    """What each column of a table is for."""

    target: RawColumn
    identifier: RawColumn | None
    patients: Indices | None
    set_aside: dict[RawColumn, str]  # and why
    candidates: list[RawColumn]  # for being features


def read_table_cohort(settings: DataSettings, wording: Wording = CONFIG) -> Cohort:
    if settings.path is None or settings.target is None:
        raise InputError("data=table needs data.path=FILE and data.target=COLUMN.")
    rules = Rules(settings.types, settings.missing_codes, settings.decimal, wording)
    expected = [settings.target, *settings.drop, *settings.types, *filter(None, [settings.id])]
    table = read_table(Path(settings.path).expanduser(), expected, settings.sheet, wording)
    roles = assign_roles(table, table.find(settings.target), settings)
    features = infer_features(table, roles.candidates, rules, roles.patients)
    return assemble_cohort("table", table, roles, features, rules, settings.positive)


def assign_roles(table: Table, target: RawColumn, settings: DataSettings) -> Roles:
    if absent := [name for name in settings.drop if not table.matches(name)]:
        raise table.no_such_columns(absent)
    set_aside = {column: "as asked" for name in settings.drop for column in table.matches(name)}
    others = [column for column in table.columns if column is not target]
    if settings.id is not None:
        identifier: RawColumn | None = table.find(settings.id)
    else:
        identifier = find_repeating_id(table, others, settings.types)
    if identifier is not None:
        set_aside[identifier] = "the patient's identifier"
    if target in set_aside:
        raise table.error(f'"{target.name}" is the outcome, so it cannot also be left out.')
    patients = None if identifier is None else number_patients(table, identifier)
    return Roles(target, identifier, patients, set_aside, [c for c in others if c not in set_aside])


def assemble_cohort(
    name: str, table: Table, roles: Roles, features: Features, rules: Rules, positive: str | None
) -> Cohort:
    """Keep the rows that have an outcome and at least one value."""
    outcome, (negative, positive) = read_outcome(Cells(table, roles.target, rules), positive)
    labelled = ~np.isnan(outcome)
    kept = labelled & ~np.isnan(features.values).all(axis=1)
    is_positive = outcome[kept] == 1
    if is_positive.all() or not is_positive.any():
        raise table.error(
            f'the rows that have any measurement all have the same "{roles.target.name}". '
            "Both outcomes are needed."
        )
    features = _of_rows(features, kept)
    schema, values = features.schema, features.values
    notes = [*table.notes, *features.notes, *scarcity_notes(is_positive)]
    groups, ids = None, None
    if roles.identifier is not None and roles.patients is not None:
        ids = tuple(as_text(roles.identifier.data).filter(kept).to_pylist())
        distinct, numbered = np.unique(roles.patients[kept], return_inverse=True)
        if len(distinct) < len(values):
            groups = numbered
            notes.append(
                f'"{roles.identifier.name}" tells {len(distinct):,} patients apart. '
                "Each patient's rows stay on one side of every split."
            )
    leaks = likely_leaks(schema, values, is_positive)
    notes += [leak_note(c, leaks[c.name], rules.wording) for c in schema if c.name in leaks]
    return Cohort(
        name=name,
        schema=schema,
        values=values,
        outcome=is_positive,
        target=roles.target.name,
        steps=(
            ("rows in the file", len(table)),
            ("with an outcome", int(labelled.sum())),
            ("with at least one value", len(values)),
        ),
        positive=positive,
        negative=negative,
        groups=groups,
        ids=ids,
        source=Path(table.source).name,
        left_out=(*((c.name, why) for c, why in roles.set_aside.items()), *features.left_out),
        notes=tuple(notes),
        likely_leaks=tuple(leaks),
    )


def _of_rows(features: Features, kept: Flags) -> Features:
    """These rows, less any column that only the others fill: nothing could be learnt of it."""
    known = np.asarray(~np.isnan(features.values)[kept].all(axis=0))
    if kept.all() and known.all():
        return features
    empty = ((column.name, NO_VALUES) for column in compress(features.schema, ~known))
    return Features(
        tuple(compress(features.schema, known)),
        features.values[np.ix_(kept, known)],
        (*features.left_out, *empty),
        features.notes,
    )
