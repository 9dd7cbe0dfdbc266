"""The analyst's jobs as whole commands, beside a pandas and CatBoost script, in one run.

The tables are simulated, and hold only numbers, on which CatBoost is fastest. The two take turns,
and each one's median counts. The peer of `compare` is five folds of CatBoost alone.
Keep the machine otherwise idle.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import median

import pyarrow.csv
from benchmark_breadth import JOBS
from measuring import measure
from simulated_table import simulate

PEER = Path(__file__).resolve().with_name("catboost_peer.py")
# Each job's command, rows, columns and repeats. `predict` uses the model of the first.
RACES = {
    "fit-small": ("fit", 1800, 37, 3),
    "predict-one": ("predict", 1, 37, 5),
    "predict-many": ("predict", 350_000, 37, 3),
    "compare": ("compare", 1800, 37, 1),
    "fit-large": ("fit", 100_000, 40, 1),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=RACES, default=RACES)
    only = parser.parse_args().only
    print("| Job | Table | cgain, seconds | Peer, seconds | Share of the peer's speed |")
    print("|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, (job, rows, columns, repeats) in RACES.items():
            if name != "fit-small" and name not in only:
                continue
            numbers = simulate(rows, columns + 1, seed=rows).drop_columns("x0")
            pyarrow.csv.write_csv(numbers, folder / "table.csv")
            both = JOBS[job].words, [str(PEER), job, "table.csv", "peer.cbm", "peer.csv"]
            pairs = []
            for _ in range(repeats):
                shutil.rmtree(folder / "results", ignore_errors=True)
                pairs.append([measure(words, folder).seconds for words in both])
            ours, peer = map(median, zip(*pairs, strict=True))
            times = f"{ours:.2f} | {peer:.2f} | {peer / ours:.2f}×"
            print(f"| `{job}` | {rows:,} × {columns} | {times} |", flush=True)


if __name__ == "__main__":
    main()
