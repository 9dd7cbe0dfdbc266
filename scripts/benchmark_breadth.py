"""Time and peak memory of each job at two sizes ten times apart, as a Markdown table.

A ratio above ten means that a job grows faster than its table. Each measurement is a whole process,
imports included, and its memory is summed over its workers. The tables are simulated. Keep the
machine otherwise idle.
"""

import argparse
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pyarrow.csv
from measuring import Measure, measure
from simulated_table import simulate

CHUNK = 20_000
NEW = "new.csv"  # of patients that the model has not seen


class Size(NamedTuple):
    rows: int
    columns: int
    categories: int = 4  # of the one column of text

    def __str__(self) -> str:
        return f"{self.rows:,} × {self.columns:,}"

    def shrunk(self, factor: int) -> "Size":
        rows, columns, categories = (own // factor for own in self)
        return Size(max(rows, 200), max(columns, 10), max(categories, 4))


class Job(NamedTuple):
    label: str
    words: list[str]  # for Python, in a folder that holds the tables
    needs: str | None = None  # the job whose output it reads


def command(label: str, line: str, needs: str | None = None) -> Job:
    return Job(label, ["-m", "cgain", *line.split()], needs)


LABELLED, APPLIED = "table.csv --target died", "model table.csv"
JOBS = {
    "inspect": command("`inspect`", f"inspect {LABELLED}"),
    "fit": command("`fit`", f"fit {LABELLED} --out model"),
    **{
        name: command(f"`fit --model {name}`", f"fit {LABELLED} --model {name} --out {name}")
        for name in ("boosting", "logistic")
    },
    "imputer": command("`fit` with no target", "fit table.csv --drop died --out imputer"),
    "filling": command("`impute` by that model", "impute imputer table.csv --out o.csv", "imputer"),
    "predict": command("`predict`", f"predict {APPLIED} --out o.csv", "fit"),
    # Among few rows, so many categories would be left out as an identifier.
    "typed": command("`fit`", f"fit {LABELLED} --type x0=categorical --out typed"),
    "applied": command("`predict`", "predict typed table.csv --out o.csv", "typed"),
    "parquet": command("`predict` to Parquet", f"predict {APPLIED} --out o.parquet", "fit"),
    "xlsx": command("`predict` to xlsx", f"predict {APPLIED} --out o.xlsx", "fit"),
    "impute": command("`impute`", f"impute {APPLIED} --out o.csv", "fit"),
    "draws": command("`impute --draws 5`", f"impute {APPLIED} --draws 5 --out o.csv", "fit"),
    "validate": command("`validate`", f"validate model {NEW} --score x1 --by x5 --out v", "fit"),
    "recalibrate": command("`recalibrate`", f"recalibrate model {NEW} --out recalibrated", "fit"),
    "explain": command("`explain`", f"explain {APPLIED} --out explained", "fit"),
    "compare": command("`compare`", f"compare {LABELLED} --out results"),
    "report": command("`report`", "report results", "compare"),
}
# Each corner's two sizes and its jobs, with the slowest corners last.
CORNERS = {
    "reading": (Size(200, 999), Size(200, 9990), ["inspect"]),
    "wide": (Size(200, 500), Size(200, 5000), ["fit", "predict"]),
    "categories": (Size(5000, 10, 900), Size(50_000, 10, 900), ["typed", "applied"]),
    "usual": (
        Size(4000, 20),
        Size(40_000, 20),
        [name for name in JOBS if name not in ("typed", "applied", "explain", "compare", "report")],
    ),
    "explaining": (Size(400, 20), Size(4000, 20), ["explain"]),
    "long": (Size(40_000, 10), Size(400_000, 10), ["compare", "report"]),
    "large": (Size(40_000, 500), Size(400_000, 500), ["fit", "predict"]),
}
ROWS = [f"{corner}/{job}" for corner, (_, _, jobs) in CORNERS.items() for job in jobs]


def write_table(path: Path, size: Size, seed: int) -> None:
    rows, columns, categories = size
    with pyarrow.csv.CSVWriter(path, simulate(1, columns, 0).schema) as writer:
        for start in range(0, rows, CHUNK):
            writer.write(simulate(min(CHUNK, rows - start), columns, start + seed, categories))


@cache
def run(name: str, size: Size, scratch: Path) -> Measure:
    job, folder = JOBS[name], scratch / "x".join(map(str, size))
    if job.needs:
        run(job.needs, size, scratch)
    folder.mkdir(exist_ok=True)
    for seed, table in enumerate(("table.csv", NEW)):
        if table in job.words and not (folder / table).exists():
            write_table(folder / table, size, seed)
    return measure(job.words, folder)


def cells_of(row: str, scratch: Path, shrink: int) -> list[str]:
    corner, name = row.split("/")
    sizes = [size.shrunk(shrink) for size in CORNERS[corner][:2]]
    small, large = (run(name, size, scratch) for size in sizes)
    categories = f", {sizes[0].categories} categories" if corner == "categories" else ""
    return [
        JOBS[name].label + categories,
        *(str(sizes[0]), f"{small.seconds:.1f}", str(sizes[1]), f"{large.seconds:.1f}"),
        f"{large.seconds / small.seconds:.1f}×",
        f"{small.peak_bytes / 1e9:.1f}, {large.peak_bytes / 1e9:.1f}",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"rows: {' '.join(ROWS)}")
    parser.add_argument(
        "--only", nargs="+", default=["*"], metavar="ROW", help="such as wide/fit or 'long/*'"
    )
    parser.add_argument(
        "--shrink", type=int, default=1, metavar="N", help="divide the sizes by N, for a trial"
    )
    arguments = parser.parse_args()
    rows = [row for row in ROWS if any(fnmatch(row, pattern) for pattern in arguments.only)]
    if not rows:
        parser.error("--only names no row. --help lists them.")
    print("| Job | Smaller table | Seconds | Larger table | Seconds | Ratio | Peak GB of each |")
    print("|---|---|---|---|---|---|---|", flush=True)
    status = 0
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows:
            try:
                print(
                    "|", " | ".join(cells_of(row, Path(scratch), arguments.shrink)), "|", flush=True
                )
            except subprocess.CalledProcessError as error:
                print(f"{row}: {error}\n{error.output.decode()}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
