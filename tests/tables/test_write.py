import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgain.schema import Column
from cgain.tables import write
from cgain.tables.frames import frame_table
from cgain.tables.match import match_schema
from cgain.tables.readers.read import read_table
from cgain.tables.rules import Rules


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def copied(path, cells, header="text"):
    table = frame_table(pd.DataFrame({header: cells}), [header])
    write.write_with_column(path, table, "risk", np.zeros(len(cells)))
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
    monkeypatch.setattr(write, "_BLOCK_CELLS", 1)  # several blocks
    source = tmp_path / "in.csv"
    source.write_text("id;k;ward\n" + "007;4,50;new\n008;NA;A\nNA;<0,1;\n" * 400)
    schema = (Column("k", decimals=2), Column("ward", "categorical", ("a", "b", "c")))
    table = read_table(source)
    full = np.column_stack([np.arange(1200) + 0.126, np.full(1200, 2.0)])
    write.write_filled(
        tmp_path / "o.csv", table, schema, match_schema(table, schema, Rules()), full
    )
    expected = [
        row
        for i in range(1, 1200, 3)
        for row in (["007", "4,50", "new"], ["008", f"{i},13", "A"], ["NA", "<0,1", "c"])
    ]
    assert rows_of(tmp_path / "o.csv") == [["id", "k", "ward"], *expected]
