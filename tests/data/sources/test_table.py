import numpy as np
import pandas as pd
import pytest

from cgain.data.settings import DataSettings
from cgain.data.sources.table import read_table_cohort
from cgain.errors import InputError


def read(tmp_path, frame, **settings):
    pd.DataFrame(frame).to_csv(tmp_path / "a.csv", index=False)
    return read_table_cohort(DataSettings("table", str(tmp_path / "a.csv"), "y", **settings))


def test_rows_without_an_outcome_or_values_are_counted(tmp_path):
    cohort = read(tmp_path, {"x": [1.5, 2.5, None, 4.5], "y": ["Yes", "NA", "no", "NO"]})
    assert [count for _, count in cohort.steps] == [4, 3, 2]
    assert cohort.values[:, 0].tolist() == [1.5, 4.5]
    assert cohort.outcome.tolist() == [True, False]


def test_the_positive_value_is_stated_or_asked_for(tmp_path):
    frame = {"x": [1.5, 2.5, 3.5], "y": ["alive", "Dead", "alive"]}
    with pytest.raises(InputError, match=r"data\.positive"):
        read(tmp_path, frame)
    cohort = read(tmp_path, frame, positive="dead")
    assert (cohort.negative, cohort.positive) == ("alive", "Dead")
    assert cohort.outcome.tolist() == [False, True, False]
    with pytest.raises(InputError, match='"died" is neither'):
        read(tmp_path, frame, positive="died")


def test_a_blank_can_be_stated_to_be_an_outcome(tmp_path):
    frame = {"x": [1.5, 2.5, 3.5, 4.5], "y": ["yes", "", "?", ""]}
    with pytest.raises(InputError, match=r"only the value.*--blank"):
        read(tmp_path, frame)
    assert read(tmp_path, frame, blanks=["y=no"]).outcome.tolist() == [True, False, False]


@pytest.mark.parametrize(("name", "stated"), [("who", "who"), ("Patient ID", None)])
def test_rows_of_one_patient_share_a_group(tmp_path, name, stated):
    ids = [f"p{i // 2}" for i in range(28)] + ["", ""]
    cohort = read(tmp_path, {name: ids, "x": np.linspace(0, 1, 30), "y": [0, 1] * 15}, id=stated)
    assert [column.name for column in cohort.schema] == ["x"]
    assert cohort.groups.tolist() == [i // 2 for i in range(28)] + [14, 15]


def test_an_identifier_that_lost_its_zeros_is_the_same_patient(tmp_path):
    ids = ["007", "7", "7.0", "12.1", "12.10", "0", "00"]
    frame = {"who": ids, "x": np.linspace(0, 1, 7), "y": [0, 1, 0, 1, 0, 1, 0]}
    assert read(tmp_path, frame, id="who").groups.tolist() == [0, 0, 0, 1, 2, 3, 3]


def test_a_column_filled_only_where_the_outcome_is_unknown_is_left_out(tmp_path):
    cohort = read(tmp_path, {"new": [None, None, 8.5], "x": [1.5, 2.5, 3.5], "y": [0, 1, None]})
    assert cohort.values.tolist() == [[1.5], [2.5]]
    assert cohort.left_out == (("new", "no values"),)


@pytest.mark.parametrize(
    ("name", "target", "shape", "positives"),
    [
        ("physionet2012", "In-hospital_death", (8000, 42), 1122),
        ("mi_complications", "OTEK_LANC", (1700, 102), 159),
        ("heart_disease", "disease", (920, 14), 509),
    ],
)
def test_public_tables_agree_with_pandas(shared_data, name, target, shape, positives):
    path = shared_data / f"{name}.csv"
    cohort = read_table_cohort(DataSettings("table", str(path), target))
    assert (cohort.values.shape, cohort.outcome.sum()) == (shape, positives)
    frame = pd.read_csv(path, na_values="?")
    for column, values in zip(cohort.schema, cohort.values.T, strict=True):
        cells = frame[column.name]
        if column.kind != "numeric":  # a value that under five patients share is a gap
            common = cells.value_counts().loc[lambda counts: counts >= 5].index.sort_values()
            cells = cells.map({value: code for code, value in enumerate(common)})
        np.testing.assert_allclose(values, cells.astype(float))
