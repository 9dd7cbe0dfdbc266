"""Add each patient's risk to a table, with a saved model."""

import argparse

from cgain.cli.applying import add_applying_options, for_event, open_model, open_patients
from cgain.cli.without_pandas import without_pandas


def configure(parser: argparse.ArgumentParser) -> None:
    add_applying_options(parser)
    parser.add_argument(
        "--risk-column", default="risk", metavar="NAME", help="the new column's name (risk)"
    )
    parser.add_argument(
        "--positive",
        metavar="VALUE",
        help="the outcome value to give the risk of, if not the model's positive one",
    )
    parser.epilog = "example: cgain predict model.cgain new_patients.csv --out risks.csv"


@without_pandas()
def run(arguments: argparse.Namespace) -> int:
    from cgain.tables.wording import counted, printable
    from cgain.tables.write import Block, write_table

    saved, outcome = for_event(arguments, open_model(arguments))
    table, patients = open_patients(arguments, saved)
    name = arguments.risk_column
    if any(column.name == name for column in table.columns):
        raise table.error(
            f'it already has a column "{name}". Name the new one with --risk-column NAME.'
        )
    risk, cautions = saved.risk(patients.values), patients.cautions()
    caution = f"{name}_caution" if table.matches("caution") or name == "caution" else "caution"
    added = {name: risk, caution: cautions}
    write_table(arguments.out, table, [Block(after=added)])
    print(
        printable(
            f'Wrote {counted(len(table), "row")} to {arguments.out}. "{name}" is the probability '
            f'that "{outcome.name}" is "{outcome.positive}".'
        )
    )
    if doubtful := sum(map(bool, cautions)):
        print(printable(f'Read "{caution}" before you rely on {counted(doubtful, "row")}.'))
    return 0
