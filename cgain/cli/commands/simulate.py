"""Write the simulated trauma cohort as a CSV in the UCSF format."""

import argparse
from pathlib import Path

from cgain.errors import InputError, require


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the CSV to write")
    parser.add_argument(
        "--seed", type=int, default=0, help="0, the default, gives the cohort of data=simulated"
    )
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")


def run(arguments: argparse.Namespace) -> int:
    from cgain.data.sources.export import write_cohort
    from cgain.data.sources.simulated import PATIENTS, simulate_cohort

    path = arguments.file.expanduser()
    require(arguments.seed >= 0, "--seed", arguments.seed, "0 or more")
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name the CSV file to write.")
    if path.exists() and not arguments.force:
        raise InputError(f"{path}: this file exists. Choose another name, or add --force.")
    write_cohort(path, simulate_cohort(arguments.seed))
    print(f"Wrote {PATIENTS:,} simulated patients to {path}. The outcome is the column MOF.")
    return 0
