"""How often the checks on new patients are right, on a folder of real tables.

Each table is a CSV whose last column is a 0/1 outcome. Half of its rows, at most 2,000, stand for
the training cohort. New patients are the other half as they are; those of them with the outcome;
the tenth with the highest risk; and 100 of them with one continuous column in other units.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from cgain.saved.plausibility import is_code, is_slip
from cgain.saved.profile import profile_column
from cgain.saved.shifts import other_units
from cgain.schema import Column

FACTORS = (2.2, 4, 7.5, 10, 18, 88)


def check(path, hits, trials, verbose):
    frame = pd.read_csv(path).sample(frac=1, random_state=0).select_dtypes("number")
    values, outcome = frame.to_numpy(float)[:, :-1], frame.to_numpy()[:, -1] == 1
    old = np.arange(len(frame)) < min(len(frame) // 2, 2000)
    ranker = HistGradientBoostingClassifier(max_iter=30).fit(
        np.nan_to_num(values[old]), outcome[old]
    )
    risk = ranker.predict_proba(np.nan_to_num(values))[:, 1]
    wards = {"same ward": ~old, "with the outcome": ~old & outcome}
    wards["highest tenth of risk"] = ~old & (risk >= np.quantile(risk[~old], 0.9))

    def count(name, found, among=1):
        hits[name] += found
        trials[name] += among

    for name, cells in zip(frame.columns, values.T, strict=False):
        spread = profile_column(Column(name), cells[old]).spread
        if spread is None or len(np.unique(cells[~np.isnan(cells)])) <= 10:
            continue
        for ward, rows in wards.items():
            count(f"columns refused: {ward}", bool(found := other_units(cells[rows], spread)))
            if found and verbose:
                print(path.stem, name, ward, found)
        new = cells[~old & ~np.isnan(cells)]
        doubted = new[is_code(new, spread) | is_slip(new, spread)]
        count("real cells not believed", len(doubted), len(new))
        if len(doubted) and verbose:
            print(path.stem, name, spread.low, spread.high, np.unique(doubted)[:8])
        for factor in FACTORS:
            for changed in (new[:100] * factor, new[:100] / factor):
                count(f"columns refused: units × or ÷ {factor}", bool(other_units(changed, spread)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbose", action="store_true", help="name each false alarm")
    arguments = parser.parse_args()
    hits, trials = Counter(), Counter()
    for path in sorted(arguments.folder.glob("*.csv")):
        if path.stem != "index":
            check(path, hits, trials, arguments.verbose)
    for name, total in trials.items():
        print(f"{name:45} {hits[name]:5,} of {total:,} ({hits[name] / total:.3%})")


if __name__ == "__main__":
    main()
