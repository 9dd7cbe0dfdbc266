"""Turn a results folder into report.html, tables and figures."""

import argparse
from pathlib import Path

from cgain.cli.repeatable import add_repeatable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the `out` folder of a run")
    about = "draw this feature's imputations, in place of those with the most gaps"
    add_repeatable(parser, "--feature", "NAME", about)


def run(arguments: argparse.Namespace) -> int:
    from cgain.report.comparison.build import build_report

    print(f"Report: {build_report(arguments.folder, arguments.feature).page}")
    return 0
