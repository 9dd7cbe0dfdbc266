"""Fill the gaps in a table with a saved model: once, or many times for multiple imputation."""

import argparse
from typing import TYPE_CHECKING

from cgain.cli.applying import add_applying_options, open_model, open_patients
from cgain.cli.table_options import stated_options
from cgain.cli.without_pandas import without_pandas
from cgain.errors import InputError
from cgain.experiment.processes import use_one_thread

if TYPE_CHECKING:
    from cgain.saved.apply import Patients
    from cgain.saved.model import SavedModel
    from cgain.schema import Values
    from cgain.tables.table import Table


def configure(parser: argparse.ArgumentParser) -> None:
    add_applying_options(parser)
    parser.add_argument(
        "--mark", action="store_true", help="add COL_estimated, 1 or 0, for each column with gaps"
    )
    parser.add_argument(
        "--draws",
        type=int,
        metavar="M",
        help="write the table and M completed copies, numbered by .imp, as R's mice reads them",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the draws (0)")
    parser.add_argument(
        "--unguided", action="store_true", help="draw without the outcome, though FILE has it"
    )
    parser.epilog = "example: cgain impute model.cgain patients.csv --draws 20 --out draws.csv"


@without_pandas()
def run(arguments: argparse.Namespace) -> int:
    use_one_thread()
    import numpy as np

    from cgain.tables.wording import counted, printable

    saved = open_model(arguments)
    table, patients = open_patients(arguments, saved)
    matched = patients.matched
    estimated = matched.gaps & np.isnan(matched.values)  # a tick box's blank is no estimate
    marks = {
        f"{source.name}_estimated": flags.astype(int)
        for source, flags in zip(matched.sources, estimated.T, strict=True)
        if arguments.mark and flags.any()
    }
    write = _write_once if arguments.draws is None else _write_draws
    what, advice = write(arguments, saved, table, patients, marks)
    count = int(estimated.sum())
    print(printable(f"Wrote {what} to {arguments.out}, with {counted(count, 'gap')} filled."))
    if count:
        share = f"{100 * count / estimated.size:.3g}%"
        for line in f"They are estimates, and {share} of the features' cells.", *advice:
            print(printable(line))
    if doubted := int((patients.values != matched.values)[~np.isnan(matched.values)].sum()):
        cells = counted(doubted, "cell")
        print(f"Not believed, but left as written: {cells}. --missing COL=CODE has them filled.")
    if others := len(table.columns) - len(saved.schema):
        print(f"Copied unchanged: {counted(others, 'column')} that the model does not fill.")
    return 0


def _write_once(
    arguments: argparse.Namespace,
    saved: "SavedModel",
    table: "Table",
    patients: "Patients",
    marks: dict,
) -> tuple[str, list[str]]:
    from cgain.tables.fills import spell_fills
    from cgain.tables.wording import counted
    from cgain.tables.write import Block, write_table

    if (filled := saved.model.impute(patients.values)) is None:
        raise InputError(f"{arguments.model}: {saved.method} fills no gaps. Fit another --model.")
    fills = spell_fills(saved.schema, patients.matched, filled)
    write_table(arguments.out, table, [Block(after=marks, replaced=fills)])
    advice = "They vary less than measured values: for a statistical analysis, use --draws 20."
    unmarked = [] if marks else ["--mark shows which they are."]
    return counted(len(table), "row"), [advice, *unmarked]


def _write_draws(
    arguments: argparse.Namespace,
    saved: "SavedModel",
    table: "Table",
    patients: "Patients",
    marks: dict,
) -> tuple[str, list[str]]:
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
