"""Fill the gaps in a table, with a saved model."""

import argparse

from cgain.cli.applying import add_applying_options, open_model, open_patients
from cgain.errors import InputError
from cgain.experiment.processes import use_one_thread


def configure(parser: argparse.ArgumentParser) -> None:
    add_applying_options(parser)
    parser.epilog = "example: cgain impute model.cgain new_patients.csv --out filled.csv"


def run(arguments: argparse.Namespace) -> int:
    use_one_thread()
    from cgain.tables.wording import counted
    from cgain.tables.write import write_filled

    saved = open_model(arguments)
    table, patients = open_patients(arguments, saved)
    matched = patients.matched
    if (filled := saved.model.impute(patients.values)) is None:
        raise InputError(f"{arguments.model}: {saved.method} fills no gaps. Fit another --model.")
    write_filled(arguments.out, table, saved.schema, matched, filled)
    gaps = counted(int(matched.gaps.sum()), "gap")
    print(f"Wrote {counted(len(table), 'row')} to {arguments.out}, with {gaps} filled.")
    if others := len(table.columns) - len(saved.schema):
        print(f"Copied unchanged: {counted(others, 'column')} that the model does not use.")
    return 0
