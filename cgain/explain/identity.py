"""Which rows of a table a patient's identifier stands for."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, islice

import pyarrow as pa

from cgain.saved.model import SavedModel
from cgain.tables.plan import names
from cgain.tables.plan.patients import identifier_keys
from cgain.tables.plan.screening import IDENTIFIER
from cgain.tables.table import RawColumn, Table, as_text
from cgain.tables.text import fold, looks_numeric, tidy
from cgain.tables.wording import listed

STATE_IT = "--id COL names the identifier's column."
FEW_ROWS = 20  # in which any column's cells may all differ


def find_patients(
    saved: SavedModel, table: Table, stated: str | None, wanted: list[str]
) -> tuple[RawColumn | None, list[int]]:
    """The identifier's column, if there is one, and all the rows of the `wanted` patients.

    They are sought in every column that may be an identifier. Raises InputError unless those that
    hold a patient agree on the rows, and one of them holds all the patients.
    """
    wanted = list(map(tidy, wanted))
    sought = _identifiers(saved, table, wanted) if stated is None else [table.find(stated)]
    columns: Sequence[RawColumn | None] = sought if sought else (None,)
    found = {column: _rows(labels(table, column), wanted) for column in columns}
    for patient in wanted:
        holders = [column for column in sought if found[column][patient]]
        if len({found[column][patient] for column in holders}) > 1:
            problem = f'"{patient}" stands for different rows in {_listed(holders)}.'
            raise table.error(f"{problem} {STATE_IT}")
        if not any(own[patient] for own in found.values()):
            where = f"No column names the patients, so give a row from 1 to {len(table)}."
            if sought:
                where = f"It was sought in {_listed(sought)}."
            raise table.error(f'there is no patient "{patient}". {where} {STATE_IT}')
    for column, own in found.items():
        if all(own.values()):
            return column, sorted(set(chain(*own.values())))
    raise table.error(f"none of {_listed(sought)} holds all of {listed(wanted)}. {STATE_IT}")


def labels(table: Table, identifier: RawColumn | None) -> list[str]:
    """What each row is called: its identifier, or else its place, counted from 1."""
    if identifier is None:
        return [str(row) for row in range(1, len(table) + 1)]
    return [tidy(text) for text in as_text(identifier.data).to_pylist()]


def _identifiers(saved: SavedModel, table: Table, wanted: list[str]) -> list[RawColumn]:
    """The columns beside the features that may name the patients, the likeliest first."""
    known = [*saved.plan.named("feature"), *saved.plan.named("outcome")]
    if saved.outcome:
        known.append(saved.outcome.name)
    taken, trained = set(map(fold, known)), set(map(fold, saved.plan.named("patient")))
    screened = {fold(name) for name, reason in saved.plan.left_out if reason == IDENTIFIER}
    others = [column for column in table.columns if fold(column.name) not in {"", *taken}]
    codes = cache(partial(_codes, table))
    signs: list[Callable[[RawColumn], bool]] = [
        lambda column: fold(column.name) in trained,
        lambda column: names.names_patients(column.name, holds_words=False),
        lambda column: names.names_records(column.name) and bool(codes(column)),
        lambda column: fold(column.name) in screened,
        lambda column: not codes(column).isdisjoint(_keys(wanted)),
        lambda column: len(codes(column)) > FEW_ROWS,
    ]
    likely = (column for fits in signs for column in others if fits(column))
    return list(dict.fromkeys(likely if wanted else islice(likely, 1)))


def _rows(known: list[str], wanted: list[str]) -> dict[str, tuple[int, ...]]:
    """Each patient's rows. Failing an exact match, 7 also means 007 and 7.0."""
    keys = _keys(known)
    return {
        patient: tuple(row for row, label in enumerate(known) if label and label == patient)
        or tuple(row for row, own in enumerate(keys) if patient and own == key)
        for patient, key in zip(wanted, _keys(wanted), strict=True)
    }


def _listed(columns: list[RawColumn]) -> str:
    return listed(column.name for column in columns)


def _keys(texts: list[str]) -> list[str]:
    return identifier_keys(pa.array(texts, pa.string())).to_pylist()


def _codes(table: Table, column: RawColumn) -> set[str]:
    """Its cells, if they all differ and none is blank or a fraction."""
    codes = set(_keys(labels(table, column)))
    if len(codes) < len(table) or "" in codes:
        return set()
    return set() if any(looks_numeric(code) and not code.isdecimal() for code in codes) else codes
