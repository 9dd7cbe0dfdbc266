"""Which rows of a table a patient's identifier stands for."""

import pyarrow as pa

from cgain.saved.model import SavedModel
from cgain.tables.plan import names
from cgain.tables.plan.patients import identifier_keys
from cgain.tables.table import RawColumn, Table, as_text
from cgain.tables.text import fold, looks_numeric, tidy

FEW_ROWS = 20  # in which any column's cells may all differ


def identifier_column(
    saved: SavedModel, table: Table, stated: str | None, wanted: list[str]
) -> RawColumn | None:
    """As stated; else as in training; else a column beside the features that looks like one."""
    if stated is not None:
        return table.find(stated)
    known = [*saved.plan.named("feature"), *saved.plan.named("outcome")]
    if saved.outcome:
        known.append(saved.outcome.name)
    taken, trained = set(map(fold, known)), set(map(fold, saved.plan.named("patient")))
    others = [column for column in table.columns if fold(column.name) not in {"", *taken}]
    for fits in (
        lambda column: fold(column.name) in trained,
        lambda column: names.names_patients(column.name, holds_words=False),
        lambda column: names.names_records(column.name) and bool(_codes(table, column)),
        lambda column: not _codes(table, column).isdisjoint(_keys(wanted)),
        lambda column: len(_codes(table, column)) > FEW_ROWS,
    ):
        if found := next(filter(fits, others), None):
            return found
    return None


def labels(table: Table, identifier: RawColumn | None) -> list[str]:
    """What each row is called: its identifier, or else its place, counted from 1."""
    if identifier is None:
        return [str(row) for row in range(1, len(table) + 1)]
    return [tidy(text) for text in as_text(identifier.data).to_pylist()]


def rows_of(table: Table, identifier: RawColumn | None, wanted: list[str]) -> list[int]:
    """All the rows of the `wanted` patients. Failing an exact match, 7 also means 007 and 7.0."""
    known, rows = labels(table, identifier), set()
    keys, wanted = _keys(known), list(map(tidy, wanted))
    for patient, key in zip(wanted, _keys(wanted), strict=True):
        found = [row for row, label in enumerate(known) if label == patient] or [
            row for row, own in enumerate(keys) if own == key
        ]
        if not found or not patient:
            where = f"No column names the patients, so give a row from 1 to {len(table)}."
            if identifier:
                where = f'It was sought in "{identifier.name}".'
            raise table.error(
                f'there is no patient "{patient}". {where} --id COL names the identifier\'s column.'
            )
        rows.update(found)
    return sorted(rows)


def _keys(texts: list[str]) -> list[str]:
    return identifier_keys(pa.array(texts, pa.string())).to_pylist()


def _codes(table: Table, column: RawColumn) -> set[str]:
    """Its cells, if they all differ and none is blank or a fraction."""
    codes = set(_keys(labels(table, column)))
    if len(codes) < len(table) or "" in codes:
        return set()
    return set() if any(looks_numeric(code) and not code.isdecimal() for code in codes) else codes
