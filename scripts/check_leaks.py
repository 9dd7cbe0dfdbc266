"""Whether following cgain's advice removes the leaks of raw tables, and spares clean ones.

    python scripts/check_leaks.py SUITE

SUITE is a folder of clean tables, each with a column `outcome`. Its folder `raw` holds some of them
as published. On a raw table, each question gets its first answer until none is left. Boosting on
the columns that remain is then compared with boosting on those that the clean table has.
"""

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, cross_val_score

from cgain.data.cohort import Cohort
from cgain.data.settings import DataSettings
from cgain.data.sources.table import Inspection, inspect_file
from cgain.tables.plan.entries import Entry, Plan
from cgain.tables.plan.plan_text import plan_text
from cgain.tables.wording import COMMAND

OUTCOMES = {
    "flchain": ("death", None),
    "framingham": ("CVD", None),
    "ist": ("DIED", None),
    "nass_cds": ("dead", "dead"),
    "nhefs": ("death", None),
    "rotterdam": ("death", None),
}
MOST_POINTS, MOST_CLEAN, MOST_ROUNDS = 3, 2, 10


def inspect(path: Path, target: str, **options) -> Inspection:
    settings = DataSettings(name="table", path=str(path), target=target, **options)
    return inspect_file(settings, COMMAND, needs_outcome=True)


def suspects(inspection: Inspection) -> list[str]:
    return [entry.name for entry in inspection.cohort.plan.entries if entry.suspicion]


def follow_advice(path: Path, target: str, **options) -> tuple[Cohort, list[int]]:
    """The cohort about which nothing is asked, and the number of suspects in each round."""
    entries: dict[str, Entry] = {}
    rounds = []
    with tempfile.TemporaryDirectory() as folder:
        columns = Path(folder, "columns.yaml")
        while (inspection := inspect(path, target, **options)).questions:
            if len(rounds) == MOST_ROUNDS:
                sys.exit(f"{path}: the questions do not end.")
            rounds.append(len(suspects(inspection)))
            for question in inspection.questions:
                answer, entry = question.answers[0], Entry(question.column)
                entry = entries.get(entry.name, entry)
                entries[entry.name] = replace(entry, **{answer.key: answer.value})
            columns.write_text(plan_text(Plan(tuple(entries.values()))), encoding="utf-8")
            options["columns"] = str(columns)
    return inspection.cohort, rounds


def score(cohort: Cohort) -> float:
    """The AUROC in points, over three folds that keep each patient's rows together."""
    splitter = StratifiedKFold if cohort.groups is None else StratifiedGroupKFold
    folds = splitter(3, shuffle=True, random_state=0)
    model = HistGradientBoostingClassifier(max_depth=4, early_stopping=False, random_state=0)
    x, y = cohort.values, cohort.outcome
    return (
        100 * cross_val_score(model, x, y, groups=cohort.groups, cv=folds, scoring="roc_auc").mean()
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("suite", type=Path)
    suite = parser.parse_args().suite

    print(f"{'raw table':12}{'all columns':>12}{'advised':>9}{'baseline':>10}  suspects by round")
    misses = 0
    for name, (target, positive) in OUTCOMES.items():
        path = suite / "raw" / f"{name}.csv"
        clean = pd.read_csv(suite / f"{name}.csv", nrows=0).columns
        raw = pd.read_csv(path, nrows=0).columns
        later = [c for c in raw if c.replace(".", "_") not in clean and c != target]
        everything = score(inspect(path, target, positive=positive).cohort)
        cohort, rounds = follow_advice(path, target, positive=positive)
        advised = score(cohort)
        baseline = score(inspect(path, target, positive=positive, drop=later).cohort)
        misses += abs(advised - baseline) > MOST_POINTS
        print(f"{name:12}{everything:12.1f}{advised:9.1f}{baseline:10.1f}  {rounds}")
    print(f"{misses} of {len(OUTCOMES)} end over {MOST_POINTS} points from the baseline.\n")

    tables = [p for p in sorted(suite.glob("*.csv")) if "outcome" in pd.read_csv(p, nrows=0)]
    named = {path.stem: found for path in tables if (found := suspects(inspect(path, "outcome")))}
    for name, found in named.items():
        print(f"{name}: {', '.join(found)}")
    print(f"{len(named)} of {len(tables)} clean tables meet a suspect.")
    return int(misses > 0 or len(named) > MOST_CLEAN)


if __name__ == "__main__":
    sys.exit(main())
