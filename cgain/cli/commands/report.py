"""Turn a results folder into report.html, tables and figures."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the `out` folder of a run")
    parser.add_argument(
        "--feature",
        action="append",
        dest="features",
        metavar="NAME",
        help="draw this feature's imputations (repeatable; default: those with the most gaps)",
    )


def run(arguments: argparse.Namespace) -> int:
    from cgain.report.comparison.build import build_report

    print(f"Report: {build_report(arguments.folder, arguments.features or ()).page}")
    return 0
