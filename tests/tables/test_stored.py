from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgain.schema import Column
from cgain.tables.frames import frame_table
from cgain.tables.match import match_plan
from cgain.tables.plan.entries import Plan
from cgain.tables.plan.options import Options
from cgain.tables.readers.read import read_table
from cgain.tables.table import as_text

NAN = np.nan


def values(cells, column=None, **rules):
    table = frame_table(pd.DataFrame({"x": cells}), ["x"])
    return match_plan(table, Plan.of((column or Column("x"),)), Options(**rules)).values[:, 0]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (np.array([0.1, 99.9, NAN], np.float32), [0.1, NAN, NAN]),
        (np.array([0.1, 99.9], np.float16), [0.1, NAN]),
        (pd.array([0.1, 99.9, None], "Float32"), [0.1, NAN, NAN]),
        (pd.Series([np.float32(0.1), "NA", np.float32(99.9)]), [0.1, NAN, NAN]),
        ([Decimal("1.250"), Decimal("99.90"), None], [1.25, NAN, NAN]),
        ([Decimal("1.250"), "2,5"], [1.25, 2.5]),
        ([5.397605346934028e-79, 1.0], [0, 1]),
        (pd.to_timedelta(["36h", None]), [1.5, NAN]),
        ([timedelta(hours=36), "NA"], [1.5, NAN]),
        ([b"12", b""], [12, NAN]),
    ],
)
def test_stored_numbers_read_as_they_were_written(cells, expected):
    np.testing.assert_array_equal(values(cells, missing_codes=["99.9"], decimal=","), expected)


@given(st.lists(st.decimals(-9999, 9999, places=2), min_size=1))
def test_short_decimals_are_the_same_in_every_type(numbers):
    expected = list(map(float, numbers))
    assert values(numbers).tolist() == values(np.float32(expected)).tolist() == expected


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (np.float32([0.2, 0.1]), ("0.1", "0.2", "0.3")),
        ([b"no", b"maybe"], ("maybe", "no", "sure")),
        (["Süd".encode("cp1252"), b"Nord"], ("Nord", "Süd", "West")),
        (["Süd".encode(), b"Nord"], ("Nord", "Süd", "West")),
    ],
)
def test_stored_categories_match_their_text(cells, levels):
    assert values(cells, Column("x", "categorical", levels)).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("cell", "kind", "text"),
    [
        (datetime(9999, 12, 31, 23), pa.timestamp("us", "Asia/Tokyo"), "10000-01-01 08:00:00+0900"),
        (datetime(2024, 1, 2, 3), pa.timestamp("us", "No/Where"), "2024-01-02 03:00:00Z"),
        (datetime(2024, 1, 2), pa.timestamp("ns"), "2024-01-02"),
        (time(3, 4), pa.time64("ns"), "03:04:00"),
        (date(2024, 1, 2), pa.date32(), "2024-01-02"),
        (Decimal("1.250"), pa.decimal128(9, 3), "1.25"),
        (Decimal(10**25 + 1), pa.decimal128(30, 0), str(10**25 + 1)),
    ],
)
def test_parquet_cells(tmp_path, cell, kind, text):
    pq.write_table(pa.table({"x": pa.array([cell, None], kind), "y": [1, 2]}), tmp_path / "a.pq")
    assert as_text(read_table(tmp_path / "a.pq").find("x").data).to_pylist() == [text, ""]
