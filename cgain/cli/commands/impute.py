"""Fill the gaps in a table, with a saved model."""

import argparse

from cgain.cli.applying import add_applying_options, open_model, read_patients
from cgain.experiment.processes import use_one_thread

_BLOCK = 32_768


def configure(parser: argparse.ArgumentParser) -> None:
    add_applying_options(parser)
    parser.epilog = "example: cgain impute model.cgain new_patients.csv --out filled.csv"


def run(arguments: argparse.Namespace) -> int:
    use_one_thread()
    from cgain.tables.wording import counted
    from cgain.tables.write import write_filled

    trained = open_model(arguments)
    table, matched = read_patients(arguments, trained)
    values = matched.values
    for start in range(0, len(values), _BLOCK):  # in place: a copy would add a quarter to the peak
        values[start : start + _BLOCK] = trained.model.impute(values[start : start + _BLOCK])
    write_filled(arguments.out, table, trained.schema, matched, values)
    gaps = counted(int(matched.gaps.sum()), "gap")
    print(f"Wrote {counted(len(table), 'row')} to {arguments.out}, with {gaps} filled.")
    if others := len(table.columns) - len(trained.schema):
        print(f"Copied unchanged: {counted(others, 'column')} that the model does not use.")
    return 0
