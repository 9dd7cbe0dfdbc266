"""Adapt a saved model's risks to other labelled patients, as a new model."""

import argparse

from cgain.cli.labelled import add_labelled_options, open_sample
from cgain.cli.outputs import check_model_output


def configure(parser: argparse.ArgumentParser) -> None:
    add_labelled_options(parser, "MODEL", "the new model's file")
    parser.epilog = "example: cgain recalibrate model.cgain other_site.csv --out adapted.cgain"


def run(arguments: argparse.Namespace) -> int:
    from cgain.report.rendering.terminal import print_table
    from cgain.saved.model_file import save_model
    from cgain.tables.wording import printable
    from cgain.validation.recalibration import recalibrate

    out = arguments.out
    check_model_output(out, arguments.model, arguments.file)
    saved, gain = recalibrate(open_sample(arguments))
    save_model(saved, out)
    print(*gain.findings, sep="\n")
    print_table(gain.table())
    print(printable(f"\nWrote {out}."))
    return 0
