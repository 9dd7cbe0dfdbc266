"""Fill the gaps in a table, with a saved model."""

import argparse

from cgain.cli.applying import add_applying_options, open_model, read_patients


def configure(parser: argparse.ArgumentParser) -> None:
    add_applying_options(parser)
    parser.epilog = "example: cgain impute model.cgain new_patients.csv --out filled.csv"


def run(arguments: argparse.Namespace) -> int:
    from cgain.tables.wording import counted
    from cgain.tables.write import write_filled

    trained = open_model(arguments)
    table, matched = read_patients(arguments, trained)
    full = trained.model.impute(matched.values)
    assert full is not None
    write_filled(arguments.out, table, trained.schema, matched, full)
    gaps = counted(int(matched.gaps.sum()), "gap")
    print(f"Wrote {counted(len(table), 'row')} to {arguments.out}, with {gaps} filled.")
    if others := len(table.columns) - len(trained.schema):
        print(f"Copied unchanged: {counted(others, 'column')} that the model does not use.")
    return 0
