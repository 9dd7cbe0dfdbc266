"""Write the sepsis table as one CSV for each hospital."""

import argparse
from pathlib import Path

from cgain.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", choices=["sepsis"])
    parser.add_argument("path", type=Path, metavar="PATH", help="the data, as for data.path")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="for the CSV files")


def run(arguments: argparse.Namespace) -> int:
    import pandas as pd

    from cgain.atomic import replacing
    from cgain.data.sources.sepsis import SITE, load_sepsis
    from cgain.data.sources.sepsis_format import FEATURES, LABEL, PATIENT

    cohort = load_sepsis(arguments.path.expanduser(), SITE)
    assert cohort.site
    table = pd.DataFrame(cohort.values, pd.Index(cohort.ids, name=PATIENT), FEATURES)
    table[LABEL] = cohort.outcome.astype(int)
    hospitals = {
        arguments.out.expanduser() / f"{SITE}_{cohort.site.labels[code]}.csv": rows
        for code, rows in table.groupby(cohort.site.codes)
    }
    for path in hospitals:
        if path.exists():
            raise InputError(f"{path}: this file exists. Remove it, or choose another folder.")
    for path, rows in hospitals.items():
        with replacing(path) as scratch:
            rows.to_csv(scratch, float_format="%.15g")
        print(f"Wrote {len(rows):,} patients to {path}. The outcome is the column {LABEL}.")
    return 0
