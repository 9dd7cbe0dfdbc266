"""Fill the gaps in a table with a saved model: once, or many times for multiple imputation."""

import argparse
from typing import TYPE_CHECKING

from cgain.cli.applying import add_applying_options, open_model, open_patients
from cgain.cli.draws import write_draws
from cgain.cli.without_pandas import without_pandas
from cgain.errors import InputError

if TYPE_CHECKING:
    from cgain.saved.apply import Patients
    from cgain.saved.model import SavedModel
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
    write = _write_once if arguments.draws is None else write_draws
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
