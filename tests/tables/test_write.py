import csv
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgain.errors import InputError
from cgain.schema import Column
from cgain.tables.fills import spell_fills
from cgain.tables.frames import frame_table
from cgain.tables.match import match_plan
from cgain.tables.plan.entries import Plan
from cgain.tables.plan.options import Options
from cgain.tables.readers.read import read_table
from cgain.tables.write import Block, write_table
from cgain.tables.writers import delimited


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def copied(path, cells, header="text"):
    table = frame_table(pd.DataFrame({header: cells}), [header])
    write_table(path, table, [Block(after={"risk": np.zeros(len(cells))})])
    return [row[0] for row in rows_of(path)]


@given(st.lists(st.text(st.characters(codec="utf-8")).map("a{}".format), min_size=1))
def test_any_text_comes_back(tmp_path_factory, cells):
    assert copied(tmp_path_factory.getbasetemp() / "text.csv", cells) == ["text", *cells]


@pytest.mark.parametrize("cell", ["=1+1", "@SUM(A1)", "+A1", "-2+3", " =1", "\t=1"])
def test_formulas_are_escaped(tmp_path, cell):
    assert copied(tmp_path / "a.csv", [cell], header=cell) == ["'" + cell] * 2


def test_signed_numbers_and_grades_are_not_formulas(tmp_path):
    cells = ["-3", "-1,5", "+2e-3", "-", "++", "007", "-5%"]
    assert copied(tmp_path / "a.csv", cells)[1:] == cells


def test_only_gaps_are_filled_in_the_columns_own_style(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_CELLS", 1)  # several blocks
    source = tmp_path / "in.csv"
    source.write_text("id;k;ward\n" + "007;4,50;new\n008;NA;A\nNA;<0,1;\n" * 400)
    schema = (Column("k", decimals=2), Column("ward", "categorical", ("a", "b", "c")))
    table = read_table(source)
    full = np.column_stack([np.arange(1200) + 0.126, np.full(1200, 2.0)])
    fills = spell_fills(schema, match_plan(table, Plan.of(schema), Options()), full)
    write_table(tmp_path / "o.csv", table, [Block(replaced=fills)])
    expected = [
        row
        for i in range(1, 1200, 3)
        for row in (["007", "4,50", "new"], ["008", f"{i},13", "A"], ["NA", "<0,1", "c"])
    ]
    assert rows_of(tmp_path / "o.csv") == [["id", "k", "ward"], *expected]


def read_back(path):
    if path.suffix == ".parquet":
        data = pq.read_table(path)
        return [data.column_names, *(list(row.values()) for row in data.to_pylist())]
    sheet = openpyxl.load_workbook(path).active
    assert all(cell.data_type != "f" and not cell.hyperlink for row in sheet for cell in row)
    return [list(row) for row in sheet.values]


def gappy(tmp_path):
    (tmp_path / "in.csv").write_text("k,ward\n1.5,\n-999,b\n")
    schema = (Column("k", decimals=1), Column("ward", "categorical", ("a", "b", "c")))
    table = read_table(tmp_path / "in.csv")
    return table, schema, match_plan(table, Plan.of(schema), Options(missing_codes=["-999"]))


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
def test_blocks_follow_each_other_under_one_header(tmp_path, suffix):
    table, schema, matched = gappy(tmp_path)
    blocks = (
        Block({".imp": np.full(2, m)}, {"note": ["x", None]}, spell_fills(schema, matched, full))
        for m, full in enumerate([matched.values, np.array([[9, 2], [2.26, 0]])])
    )
    write_table(out := tmp_path / f"o{suffix}", table, blocks)
    rows = [[0, 1.5, None, "x"], [0, None, "b", None], [1, 1.5, "c", "x"], [1, 2.3, "b", None]]
    if suffix == ".csv":
        rows = [["" if cell is None else str(cell) for cell in row] for row in rows]
    assert (rows_of if suffix == ".csv" else read_back)(out) == [
        [".imp", "k", "ward", "note"],
        *rows,
    ]


def test_fills_among_percentages_are_percentages(tmp_path):
    table, _, matched = gappy(tmp_path)
    schema = (Column("k", decimals=3), Column("ward", "categorical", ("a", "b", "c")))
    matched = replace(matched, decimal_marks=(",%", "."))
    fills = spell_fills(schema, matched, np.array([[0, 0], [0.5731, 0]]))
    assert fills[table.find("k")].text.to_pylist() == ["57,3%"]


def test_an_added_column_never_shares_a_name(tmp_path):
    with pytest.raises(InputError, match='already has a column "k"'):
        write_table(tmp_path / "o.csv", gappy(tmp_path)[0], [Block(after={"k": [1, 2]})])
    assert not (tmp_path / "o.csv").exists()


@pytest.mark.parametrize("suffix", [".parquet", ".xlsx"])
@pytest.mark.parametrize(
    ("delimiter", "cells", "expected"),
    [
        (",", ["1.50", "NA", "-3"], [1.5, None, -3]),
        (";", ["1,5", "", "2"], [1.5, None, 2]),
        (";", ["1.234", "2.500"], None),
        (",", ["007", "12"], None),
        (",", ["250.1", "250.10"], None),
        (",", ["12345678901234567", "1"], None),
        (",", ["=1+1", "{=A1}", "http://a.b", "<r>x</r>", "NA"], None),
    ],
)
def test_only_plain_numbers_stop_being_text(tmp_path, suffix, delimiter, cells, expected):
    lines = (f"{cell}{delimiter}x{delimiter}y\n" for cell in ["=a", *cells])
    (tmp_path / "in.csv").write_text("".join(lines))
    write_table(out := tmp_path / f"o{suffix}", read_table(tmp_path / "in.csv"), [Block()])
    assert [row[0] for row in read_back(out)] == ["=a", *(expected or cells)]


def test_stored_types_are_written_back(tmp_path):
    data = pa.table(
        {
            "id": [2**60 + 1],
            "long": [12345678901.0],
            "code": ["12"],
            "dose": [Decimal("1.250")],
            "seen": [datetime(2024, 2, 3, 4, 5)],
            "k": pa.array([0.1], pa.float32()),
        }
    )
    pq.write_table(data, tmp_path / "in.parquet")
    for suffix in (".parquet", ".xlsx", ".csv"):
        write_table(tmp_path / f"o{suffix}", read_table(tmp_path / "in.parquet"), [Block()])
    assert pq.read_table(tmp_path / "o.parquet").equals(data)
    cells = [str(2**60 + 1), 12345678901, "12", 1.25, datetime(2024, 2, 3, 4, 5), 0.1]
    assert read_back(tmp_path / "o.xlsx")[1] == cells
    assert rows_of(tmp_path / "o.csv")[1] == list(map(str, cells))
    write_table(tmp_path / "again.xlsx", read_table(tmp_path / "o.xlsx"), [Block()])
    assert read_back(tmp_path / "again.xlsx")[1] == cells


def test_a_cell_too_long_for_a_sheet_is_refused(tmp_path):
    with pytest.raises(InputError, match="32,767 characters"):
        copied(tmp_path / "a.xlsx", ["x" * 40_000])
