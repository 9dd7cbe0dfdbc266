import subprocess
import sys

import pandas as pd
import pyreadstat

COPY = """
import sys
from pathlib import Path
from cgain.cli.without_pandas import without_pandas

with without_pandas():
    from cgain.tables.readers.read import read_table
    from cgain.tables.write import Block, write_table

    for source, out in zip(sys.argv[1::2], sys.argv[2::2]):
        write_table(Path(out), read_table(Path(source)), [Block()])
        print(*sys.modules)
"""


def test_every_format_works_without_pandas_and_a_csv_loads_no_other(tmp_path):
    frame = pd.DataFrame({"k": [1.5], "seen": pd.to_datetime(["2024-01-02 03:04:05"])})
    frame.to_csv(tmp_path / "a.csv", index=False)
    pyreadstat.write_sav(frame, tmp_path / "a.sav")
    names = ["a.csv", "b.csv", "a.sav", "b.parquet", "b.parquet", "b.xlsx", "b.xlsx", "c.csv"]
    command = [sys.executable, "-c", COPY, *(tmp_path / name for name in names)]
    first, *_, last = subprocess.check_output(command, text=True).splitlines()
    assert "pandas" not in last.split()
    others = {"python_calamine", "pyarrow.parquet", "pyreadstat", "xlsxwriter"}
    assert others <= set(last.split()) and others.isdisjoint(first.split())
    assert (tmp_path / "c.csv").read_text() == (tmp_path / "a.csv").read_text()
