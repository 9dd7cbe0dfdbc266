"""The folder that `cgain explain` writes."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from cgain.explain import words
from cgain.explain.explanation import Explanation
from cgain.explain.identity import labels
from cgain.explain.pages.model import model_page
from cgain.explain.pages.sheet import sheet_html
from cgain.report.rendering.canvas import house_style
from cgain.report.rendering.files import write_page
from cgain.tables.table import RawColumn, Table
from cgain.tables.text import fold
from cgain.tables.write import Block, write_table

TABLES = ("patients.csv", "contributions.csv", "tests.csv")
PREFIX = "cgain_"  # of the added columns, if one of their names is taken
LONGEST_NAME = 50


def sheet_names(table: Table, identifier: RawColumn | None, rows: list[int]) -> dict[str, int]:
    """A file's name for each row. Rows that would share one are told apart by their place."""
    known = labels(table, identifier)
    stems = {row: re.sub(r"[^\w-]", "_", known[row][:LONGEST_NAME]) for row in rows}
    counts = Counter(map(fold, stems.values()))
    return {
        f"patient-{stem}{f'.row-{row + 1}' if counts[fold(stem)] > 1 else ''}.html": row
        for row, stem in stems.items()
    }


def write_folder(
    folder: Path,
    found: Explanation,
    table: Table,
    identifier: RawColumn | None,
    cautions: list[str],
    sheets: dict[str, int],
) -> Path:
    """Write the tables, the `sheets` and the model's page; return the page's path."""
    known, files = labels(table, identifier), {}
    for name, row in sheets.items():
        title = f"{identifier.name} {known[row]}" if identifier else f"Patient {row + 1}"
        source = f"{Path(table.source).name}, row {row + 1} below the header"
        files[name] = sheet_html(found, row, title, source, cautions[row]).encode()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".") as scratch:
        for name, (own, added) in _tables(found, table, identifier, cautions).items():
            write_table(Path(scratch, name), own, [Block(after=added)])
            files[name] = Path(scratch, name).read_bytes()
    with house_style():
        return write_page(
            folder, model_page(found, len(set(known)), Path(table.source).name), files
        )


def _tables(
    found: Explanation, table: Table, identifier: RawColumn | None, cautions: list[str]
) -> dict[str, tuple[Table, dict[str, Any]]]:
    """For each file, the input's columns that it keeps, and those that it adds."""
    rows, best = np.arange(len(table)), found.next_tests
    summary = {
        "risk": found.risk,
        "risk_low": found.ranges[:, 0],
        "risk_high": found.ranges[:, 1],
        "reasons": [words.reasons(found, row) for row in range(len(table))],
        "risk_from_gaps": (found.contributions * np.isnan(found.values)).sum(1),
        "next_test": [found.orders[order].name if order >= 0 else "" for order in best],
        "next_test_worth": np.where(best >= 0, found.worths[rows, best], np.nan),
        "caution": cautions,
    }
    features = [column.name for column in found.saved.schema]
    why = dict(zip(features, found.contributions.T, strict=True))
    totals = {"baseline": np.full(len(table), found.baseline), "risk": found.risk}
    tests = dict(zip((order.name for order in found.orders), found.worths.T, strict=True))
    named = identifier and identifier.name not in why | tests
    keyed = replace(table, columns=(identifier,) if identifier and named else ())
    contents = [(table, _apart(summary, table)), (keyed, why | _apart(totals, table))]
    if not found.unanswered:
        contents.append((keyed, tests))
    return dict(zip(TABLES, contents, strict=False))


def _apart(added: dict[str, Any], table: Table) -> dict[str, Any]:
    while any(map(table.matches, added)):
        added = {PREFIX + name: cells for name, cells in added.items()}
    return added
