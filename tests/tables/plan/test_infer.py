import numpy as np
import pandas as pd
import pytest

from cgain.errors import InputError
from cgain.tables.frames import frame_table
from cgain.tables.match import match_schema
from cgain.tables.plan.infer import infer_features
from cgain.tables.plan.leaks import likely_leaks
from cgain.tables.rules import Rules

N = 120
RANDOM = np.random.default_rng(0)
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(RANDOM.integers(0, 9, N), "D")


def table(**columns):
    frame = pd.DataFrame(columns)
    return frame_table(frame, list(frame))


def infer(name, cells, patients=None, **rules):
    given = table(anchor=np.linspace(0, 1, len(cells)), **{name: cells})
    return infer_features(given, given.columns, Rules(**rules), patients)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("PatientID", RANDOM.integers(0, 40, N), "identifier"),
        ("hadm_id", RANDOM.integers(0, 9000, N), "identifier"),
        ("n", RANDOM.permutation(N) + 500, "identifier"),
        ("chart", RANDOM.integers(10**7, 10**8, N), "identifier"),
        ("ref", [f"{i * 7 % 500:05}" for i in range(N)], "identifier"),
        ("ref", [f"AB-{i}" for i in range(N)], "identifier"),
        ("Surname", ["Smith", "Jones"] * 60, "identifier"),
        ("who", [f"Person {chr(65 + i % 30)}" for i in range(N)], "identifier"),
        ("nurse notes", ["slept well", "fell"] * 60, "free text"),
        ("seen", DAYS, "dates"),
        ("seen", DAYS.strftime("%d/%m/%Y"), "dates"),
        ("seen", DAYS.strftime("%d.%m.%y"), "dates"),
        ("seen", DAYS.strftime("%b %d, %Y"), "dates"),
        ("seen", DAYS.strftime("%d%b%Y"), "dates"),
        ("seen", ["08:30", "17:05"] * 60, "dates"),
        ("seen", RANDOM.integers(45_000, 45_300, N), "dates"),
        ("admit_date", DAYS.strftime("%Y%m%d").astype(int), "dates"),
        ("bp", [f"{100 + i}/{60 + i % 30}" for i in range(N)], "two numbers"),
        ("empty", [None] * N, "no values"),
    ],
)
def test_what_is_no_measurement_is_left_out(name, cells, reason):
    features = infer(name, cells)
    assert [column.name for column in features.schema] == ["anchor"]
    assert reason in dict(features.left_out)[name]


@pytest.mark.parametrize(
    ("name", "cells", "kind", "levels"),
    [
        ("lipid", RANDOM.normal(size=N), "numeric", ()),
        ("platelets", RANDOM.choice(300_000, N, replace=False) + 150_000, "numeric", ()),
        ("age", np.sort(RANDOM.integers(20, 90, N)), "numeric", ()),
        ("huge", RANDOM.normal(size=N) * 1e12, "numeric", ()),
        ("constant", [5] * N, "numeric", ()),
        ("count", pd.array([1, None, 7, 3] * 30, "Int64"), "numeric", ()),
        ("mixed", [1, "2.5", None, 3.5] * 30, "numeric", ()),
        ("sex", [2, 1] * 60, "binary", ("1", "2")),
        ("flag", pd.array([True, None, False] * 40, "boolean"), "binary", ("false", "true")),
        ("PID", [0, 1] * 60, "binary", ("0", "1")),
        ("never", ["No"] * N, "binary", ("no", "yes")),
        ("site_id", [3, 10, 2] * 40, "categorical", ("2", "3", "10")),
        ("stage", pd.Categorical([3, 1, 2] * 40), "categorical", ("1", "2", "3")),
        ("support", ["None", "mask", "tube"] * 40, "categorical", ("mask", "None", "tube")),
        ("band", ["<40", "40-60", ">60"] * 40, "categorical", ("40-60", "<40", ">60")),
    ],
)
def test_types(name, cells, kind, levels):
    column = infer(name, cells).schema[1]
    assert (column.kind, column.levels) == (kind, levels)


def test_a_stated_type_keeps_and_retypes_a_column():
    assert infer("n", np.arange(N), types={"n": "numeric"}).schema[1].kind == "numeric"
    column = infer("grade", ["1", "2", "3", "X"] * 30, types={"grade": "categorical"}).schema[1]
    assert column.levels == ("1", "2", "3", "X")


@pytest.mark.parametrize(
    "cells",
    [
        ["negative"] * 100 + [f"0.{i}" for i in range(20)],
        [f"{50 + i} kg" for i in range(N)],
        [f"({i}.5)" if i < 80 else f"{i}.5" for i in range(N)],
    ],
    ids=["mostly a word", "units", "negatives in brackets"],
)
def test_measurements_never_become_categories_unasked(cells):
    with pytest.raises(InputError, match='row 0, column "x"'):
        infer("x", cells)


@pytest.mark.parametrize("types", [{}, {"from": "categorical"}])
def test_a_value_of_one_patient_never_becomes_a_level(types):
    cells = ["Ann Lee's house"] * 4 + ["home", "ward", "street", "clinic"] * 29
    features = infer("from", cells, patients=np.arange(N) // 4, types=types)
    assert features.schema[1].levels == ("clinic", "home", "street", "ward")
    assert np.isnan(features.values[:, 1]).tolist() == [True] * 4 + [False] * 116
    assert "4 cells" in features.notes[0]
    assert "Ann" not in repr(features.notes)


def test_bounds_and_likely_missing_codes_are_counted():
    features = infer("x", ["<0.01", "> 9", "2.5", "-999"] * 30)
    assert features.values[:4, 1].tolist() == [0.01, 9, 2.5, -999]
    assert "60 cells with < or >" in features.notes[0]
    assert "-999 in 30 cells" in features.notes[1]


def test_new_rows_meet_the_schema_by_name_and_meaning():
    old = table(k=[1.5, 2, 3] * 3, smoker=[0, 1, 1] * 3, ward=["a", "b", "c"] * 3)
    schema = infer_features(old, old.columns, Rules()).schema
    new = table(extra=["x"] * 3, WARD=[" C", "new", ""], smoker=["Yes", "no", None], k=[None] * 3)
    matched = match_schema(new, schema, Rules())
    nan = np.nan
    np.testing.assert_array_equal(matched.values, [[nan, 1, 2], [nan, 0, nan], [nan, nan, nan]])
    assert matched.gaps[:, 2].tolist() == [False, False, True]
    with pytest.raises(InputError, match='no columns "k", "ward"'):
        match_schema(table(smoker=[1]), schema, Rules())
    with pytest.raises(InputError, match='"heavy" is neither 0 nor 1'):
        match_schema(table(k=[1], smoker=["heavy"], ward=["a"]), schema, Rules())


def test_leaks_are_named_and_honest_columns_are_not():
    outcome = np.arange(600) % 3 == 0
    random = np.random.default_rng(1)
    given = table(
        honest=outcome + random.normal(size=600),
        noise=[f"k{i}k" for i in random.integers(0, 100, 600)],
        stay=-10 * outcome + random.normal(size=600),
        days_to_death=np.where(outcome, random.random(600), np.nan),
        went_to=np.where(outcome, "morgue", random.choice(["home", "ward"], 600)),
    )
    features = infer_features(given, given.columns, Rules(types={"noise": "categorical"}))
    leaks = likely_leaks(features.schema, features.values, outcome)
    assert list(leaks) == ["stay", "days_to_death", "went_to"]
