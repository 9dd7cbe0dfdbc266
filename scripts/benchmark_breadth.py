"""Time and peak memory of every command and estimator method, from small tables to large.

Each measurement is a process of its own, imports included for the commands. The tables are
simulated. Finished measurements are kept, so the benchmark resumes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

SIZES = [
    "500x10",
    "2000x30",
    "200x5000",
    "40000x10",
    "40000x500",
    "100000x40",
    "400000x40",
]
STEPS = ["fit", "predict", "impute", "compare", "report", "python"]
CHUNK = 20_000


def simulate(rows: int, columns: int, seed: int) -> pa.Table:
    """Correlated numbers, some skewed; a fifth binary; one text column; 15% gaps."""
    fixed, rng = np.random.default_rng(columns), np.random.default_rng(seed)
    causes = rng.normal(size=(rows, 6))
    x = causes @ fixed.normal(size=(6, columns)) / 2.5 + rng.normal(size=(rows, columns))
    outcome = causes[:, 0] + causes[:, 1] * causes[:, 2] + rng.logistic(size=rows) > 2
    table = {}
    for index, cells in enumerate(x.T):
        if index == 0:
            cells = np.array(["ward", "icu", "theatre", "clinic"])[np.digitize(cells, [-1, 0, 1])]
        elif index % 5 == 0:
            cells = (cells > 0.5).astype(int)
        else:
            cells = (np.exp(cells / 2) if index % 3 == 0 else 80 + 10 * cells).round(2)
        table[f"x{index}"] = pa.array(cells, mask=rng.random(rows) < 0.15)
    return pa.table(table | {"died": outcome.astype(int)})


def write_table(path: Path, rows: int, columns: int) -> None:
    with pyarrow.csv.CSVWriter(path, simulate(1, columns, 0).schema) as writer:
        for start in range(0, rows, CHUNK):
            writer.write(simulate(min(CHUNK, rows - start), columns, seed=start))


def measure(*words: object) -> dict[str, object]:
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen([sys.executable, *map(str, words)], stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        output.seek(0)
        last_line = (output.read().strip().splitlines() or [""])[-1]
    result = {
        "seconds": round(time.perf_counter() - started, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": usage.ru_maxrss // 1024,  # of the largest single process
    }
    if status:
        return result | {"failed": last_line}
    return result | (json.loads(last_line) if last_line.startswith("{") else {})


def time_estimators(table: Path) -> None:
    """Each method of each estimator, beside scikit-learn's boosting as the fastest peer."""
    import pandas as pd
    from sklearn.ensemble import HistGradientBoostingClassifier

    import cgain.training.loop  # imports are timed by the commands, not here

    X = pd.read_csv(table, dtype={"x0": "category"})
    y = X.pop("died")
    times = {}
    kinds = cgain.ClassifierGAINPlus, cgain.ClassifierGAIN, cgain.GAINImputer
    for kind in (*kinds, HistGradientBoostingClassifier):
        model = kind(random_state=0)
        for method, arguments in (("fit", [X, y]), ("predict_proba", [X]), ("transform", [X])):
            if hasattr(model, method):
                started = time.perf_counter()
                getattr(model, method)(*arguments)
                times[f"{kind.__name__}.{method}"] = round(time.perf_counter() - started, 2)
    print(json.dumps(times))


def commands(table: Path, folder: Path) -> dict[str, list[object]]:
    model, out, cgain = folder / "model", folder / "out.csv", ["-m", "cgain"]
    return {
        "fit": [*cgain, "fit", table, "--target", "died", "--out", model],
        "predict": [*cgain, "predict", model, table, "--out", out],
        "impute": [*cgain, "impute", model, table, "--out", out],
        "compare": [*cgain, "compare", table, "--target", "died", "--out", folder / "results"],
        "report": [*cgain, "report", folder / "results"],
        "python": [__file__, "--estimators", table],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", default=SIZES, metavar="ROWSxCOLUMNS")
    parser.add_argument("--steps", nargs="+", default=STEPS, choices=STEPS)
    parser.add_argument("--out", type=Path, default=Path("outputs/breadth"))
    parser.add_argument("--estimators", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.estimators:
        time_estimators(arguments.estimators)
        return
    for size in arguments.sizes:
        rows, columns = map(int, size.split("x"))
        folder = arguments.out / size
        folder.mkdir(parents=True, exist_ok=True)
        if not (table := folder / "simulated.csv").exists():
            write_table(folder / "partial.csv", rows, columns)
            (folder / "partial.csv").rename(table)
        for step in arguments.steps:
            if not (record := folder / f"{step}.json").exists():
                record.write_text(json.dumps(measure(*commands(table, folder)[step])))
            print(size, step, record.read_text(), flush=True)


if __name__ == "__main__":
    main()
