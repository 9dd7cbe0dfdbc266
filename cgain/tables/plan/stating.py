"""From a user's plan and options to an entry for each column of a table."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from cgain.errors import InputError
from cgain.tables.plan.entries import DATE_TYPES, Entry, Plan
from cgain.tables.plan.options import OPTIONS, Options, flag
from cgain.tables.table import RawColumn, Table

AS_ASKED = "as asked"
_EVIDENCE = {
    "drop": AS_ASKED,
    "patient": "the patient's identifier",
    "site": "the site",
    "time": "the time",
}
_LEARNT: dict[str, Any] = {"evidence": "", "suspicion": "", "column": None}


def stated_entries(
    table: Table, plan: Plan, options: Options, target: str | None
) -> dict[RawColumn, Entry]:
    """An entry for every column. Options overrule the plan."""
    entries = {column: Entry(column.name) for column in table.columns}
    absent = [e.name for e in plan.entries if e.role != "drop" and not table.matches(e.name)]
    if absent:
        raise table.no_such_columns(absent)
    taken = {"outcome": target, "site": options.site, "time": options.time}
    for entry in plan.entries:
        for column in table.matches(entry.name):
            entries[column] = replace(entry, name=column.name, **_LEARNT)
            is_other = (name := taken.get(str(entry.role))) and column not in table.matches(name)
            if is_other or (options.only and entry.role == "feature"):
                entries[column] = replace(entries[column], role="drop", positive=None)
    for name in options.keep:
        if entries[column := table.find(name)].role == "drop":
            entries[column] = replace(entries[column], role=None)
    entries = apply_options(table, entries, options)
    if target:
        outcome = table.find(target)
        others = [*options.drop, *filter(None, [options.id, options.site, options.time])]
        if any(outcome in table.matches(name) for name in others):
            raise table.error(f'"{outcome.name}" is the outcome, so it cannot also be left out.')
        entries[outcome] = replace(entries[outcome], role="outcome")
    for role in taken:
        if len(found := [e.name for e in entries.values() if e.role == role]) > 1:
            raise table.error(f'only one column can be the {role}: "{found[0]}" or "{found[1]}".')
    return {column: _with_role(entry, options) for column, entry in entries.items()}


def _with_role(entry: Entry, options: Options) -> Entry:
    if entry.role is None and options.only:
        entry = replace(entry, role="drop")
    elif entry.role is None and (entry.keep or entry.type not in (None, *DATE_TYPES)):
        entry = replace(entry, role="feature")
    elif entry.role == "outcome" and options.positive is not None:
        entry = replace(entry, positive=options.positive)
    return replace(entry, evidence=_EVIDENCE[entry.role]) if entry.role in _EVIDENCE else entry


def apply_options(
    table: Table, entries: Mapping[RawColumn, Entry], options: Options
) -> dict[RawColumn, Entry]:
    """A column that the options name must be in the table, though it need not have an entry."""
    if options.decimal not in (None, ".", ","):
        raise InputError(f'The decimal mark must be "." or ",", not "{options.decimal}".')
    if both := set(options.drop) & {*options.keep, *options.only}:
        raise table.error(f'"{min(both)}" cannot be both kept and dropped.')
    entries = dict(entries)
    for name, key, value in _statements(table, options):
        if name is not None and not table.matches(name):
            raise table.no_such_columns([name])
        for column in list(entries) if name is None else table.matches(name):
            if (entry := entries.get(column)) is not None:
                known = getattr(entry, key)
                new: Any = (
                    tuple(dict.fromkeys([*known, value])) if isinstance(known, tuple) else value
                )
                entries[column] = replace(entry, **{key: new})
    return entries


def _statements(table: Table, options: Options) -> Iterator[tuple[str | None, str, Any]]:
    """A column's name, or None for all, a field of its entry, and that field's value."""
    for name, option in OPTIONS.items():
        stated = getattr(options, name)
        if option.key is None or stated is None:
            continue
        if isinstance(stated, dict):
            yield from ((str(column), option.key, value) for column, value in stated.items())
            continue
        for text in [stated] if isinstance(stated, str) else stated:
            column, value = (text, option.value) if option.value else _split(table, text)
            if column is None and not option.metavar.startswith("["):
                raise InputError(f'{flag(name)} takes {option.metavar}, not "{text}".')
            yield column, option.key, value


def _split(table: Table, text: str) -> tuple[str | None, str]:
    """COLUMN=VALUE, where either may hold an equals sign; or a value alone, such as >=5."""
    for place in reversed(range(len(text))):
        if text[place] == "=" and table.matches(text[:place]):
            return text[:place], text[place + 1 :]
    name, _, value = text.rpartition("=")
    return (name, value) if any(map(str.isalnum, name)) else (None, text)
