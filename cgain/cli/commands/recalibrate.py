"""Adapt a saved model's risks to other labelled patients, as a new model."""

import argparse

from cgain.cli.labelled import add_labelled_options, open_sample
from cgain.cli.table_options import check_output_file
from cgain.errors import InputError
from cgain.experiment.processes import use_one_thread


def configure(parser: argparse.ArgumentParser) -> None:
    add_labelled_options(parser, "MODEL", "the new model's file")
    parser.epilog = "example: cgain recalibrate model.cgain other_site.csv --out adapted.cgain"


def run(arguments: argparse.Namespace) -> int:
    use_one_thread()
    from cgain.report.rendering.terminal import print_table
    from cgain.saved.model_file import is_model_file, save_model
    from cgain.tables.wording import printable
    from cgain.validation.recalibration import recalibrate

    out = arguments.out
    check_output_file(out, arguments.model, arguments.file)
    if out.exists() and out.stat().st_size and not is_model_file(out):
        raise InputError(f"{out}: it exists, and is not a model. Give another --out.")
    saved, gain = recalibrate(open_sample(arguments))
    save_model(saved, out)
    print(*gain.findings, sep="\n")
    print_table(gain.table())
    print(printable(f"\nWrote {out}."))
    return 0
