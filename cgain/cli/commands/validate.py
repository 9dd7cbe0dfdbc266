"""Score a saved model on other labelled patients, and write a report."""

import argparse
import shutil
import textwrap

from cgain.cli.labelled import add_labelled_options, open_sample
from cgain.cli.repeatable import add_repeatable


def configure(parser: argparse.ArgumentParser) -> None:
    add_labelled_options(parser, "DIR", "the folder for report.html and metrics.csv")
    add_repeatable(parser, "--score", "COL", "an existing score to compare with")
    add_repeatable(parser, "--by", "COL", "also judge within its subgroups")
    add_repeatable(parser, "--threshold", "P", "a risk at which to alert, such as 0.2", type=float)
    parser.epilog = "example: cgain validate model.cgain site_b.csv --score apache --out site_b"


def run(arguments: argparse.Namespace) -> int:
    from cgain.report.rendering.ownership import check_folder
    from cgain.tables.wording import printable
    from cgain.validation.assessment import check_thresholds
    from cgain.validation.page import KICKER
    from cgain.validation.result import METRICS_FILE, Validation

    check_folder(arguments.out, [arguments.model, arguments.file], [METRICS_FILE], KICKER)
    thresholds = check_thresholds(arguments.threshold)
    sample = open_sample(arguments, score=arguments.score, by=arguments.by)
    validation = Validation(sample, thresholds)
    page = validation.save(arguments.out)
    width = min(shutil.get_terminal_size().columns, 100)
    for paragraph in validation.findings:
        print(textwrap.fill(printable(paragraph), width, break_on_hyphens=False), end="\n\n")
    print(printable(f"Wrote {page} and {page.with_name(METRICS_FILE)}."))
    return 0
