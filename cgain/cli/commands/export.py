"""Write the sepsis table as one CSV for each hospital."""

import argparse
from pathlib import Path

from cgain.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", choices=["sepsis"])
    parser.add_argument("path", type=Path, metavar="PATH", help="the data, as for data.path")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="for the CSV files")


def run(arguments: argparse.Namespace) -> int:
    from cgain.data.sources.export import write_cohort
    from cgain.data.sources.sepsis import SITE, load_sepsis
    from cgain.data.sources.sepsis_format import LABEL, PATIENT

    cohort = load_sepsis(arguments.path.expanduser(), SITE)
    assert cohort.site
    hospitals = {
        arguments.out.expanduser() / f"{SITE}_{label}.csv": rows
        for code, label in enumerate(cohort.site.labels)
        if (rows := cohort.site.codes == code).any()
    }
    for path in hospitals:
        if path.exists():
            raise InputError(f"{path}: this file exists. Remove it, or choose another folder.")
    for path, rows in hospitals.items():
        write_cohort(path, cohort, rows, PATIENT)
        print(f"Wrote {rows.sum():,} patients to {path}. The outcome is the column {LABEL}.")
    return 0
