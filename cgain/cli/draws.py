"""Writing multiple imputations as one long table, in the layout of R's mice."""

import argparse
from typing import TYPE_CHECKING

from cgain.cli.table_options import stated_options

if TYPE_CHECKING:
    from cgain.saved.apply import Patients
    from cgain.saved.model import SavedModel
    from cgain.schema import Values
    from cgain.tables.table import Table


def write_draws(
    arguments: argparse.Namespace,
    saved: "SavedModel",
    table: "Table",
    patients: "Patients",
    marks: dict,
) -> tuple[str, list[str]]:
    """Write `--out`. Returns what was written, in words, and advice on its use."""
    from itertools import chain

    import numpy as np
    import pyarrow.compute as pc

    from cgain.saved.draws import multiple_imputations
    from cgain.tables.fills import Fill, spell_fills
    from cgain.tables.readers.formats import PARQUET, WORKBOOKS
    from cgain.tables.wording import counted
    from cgain.tables.write import Block, write_table

    outcome, guidance = _guiding_outcome(arguments, saved, table)
    matched, ids = patients.matched, np.arange(1, len(table) + 1)
    drawn = multiple_imputations(saved, patients, outcome, arguments.draws, arguments.seed)
    original = spell_fills(saved.schema, matched, matched.values)
    if arguments.out.suffix.lower() not in (*PARQUET, *WORKBOOKS):
        # R would read a blank among words as a category, and so lose its draws.
        original = {
            source: Fill(rows, pc.replace_substring_regex(text, "^$", "NA"))
            for source, (rows, text) in original.items()
        }
    copies = chain([original], (spell_fills(saved.schema, matched, full) for full in drawn))
    blocks = (
        Block({".imp": np.full(len(ids), number), ".id": ids}, marks, fills)
        for number, fills in enumerate(copies)
    )
    write_table(arguments.out, table, blocks)
    what = f"{counted(len(table), 'row')} and {counted(arguments.draws, 'draw')} of them"
    return what, ["Analyse each draw apart, and pool by Rubin's rules.", guidance]


def _guiding_outcome(
    arguments: argparse.Namespace, saved: "SavedModel", table: "Table"
) -> tuple["Values | None", str]:
    import numpy as np

    from cgain.data.sources.roles import read_labels
    from cgain.tables.wording import counted

    unguided = "No outcome guided the draws, which weakens their links to it"
    if saved.outcome is None:
        return None, f"{unguided}, unless it is among the model's columns."
    name, labels = saved.outcome.name, saved.outcome.labels
    is_feature = any(column.name == name for column in saved.schema)  # as an unnamed y may be
    if arguments.unguided or is_feature or not table.matches(name):
        cause = "--unguided was given" if arguments.unguided else f'the file has no "{name}"'
        return None, f"{unguided} ({cause})."
    entry = next((e for e in saved.plan.entries if e.role == "outcome"), None)
    outcome = read_labels(table, name, labels, stated_options(arguments), entry)
    rows = counted(int((~np.isnan(outcome)).sum()), "row")
    return outcome, f'"{name}" guided the draws in {rows}, so do not score a prediction on them.'
