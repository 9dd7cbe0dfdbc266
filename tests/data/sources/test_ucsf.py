import numpy as np
import pandas as pd
import pytest

from cgain.data.settings import DataSettings
from cgain.data.sources.appendix import SCHEMA
from cgain.data.sources.ucsf import read_ucsf
from cgain.errors import InputError


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {c.name: random.integers(0, 2 if c.levels else 99, 20) for c in SCHEMA}
        | {"MOF": [0, 1] * 10}
    )


def read(tmp_path, frame, **settings):
    frame.to_csv(tmp_path / "u.csv", index=False)
    return read_ucsf(DataSettings("ucsf", str(tmp_path / "u.csv"), **settings))


def test_names_match_whatever_their_case_punctuation_or_order(tmp_path, frame):
    messy = frame.assign(Gender=frame["Gender"].map({0: "F", 1: "Male"}), extra="x")
    messy = messy.rename(columns=lambda n: n.upper().replace(" ", "_").replace("-", " "))
    cohort = read(tmp_path, messy.iloc[:, ::-1])
    assert cohort.schema == SCHEMA
    np.testing.assert_array_equal(cohort.values, frame.iloc[:, :-1])
    np.testing.assert_array_equal(cohort.outcome, frame["MOF"])
    assert cohort.left_out == (("EXTRA", "not in Appendix A"),)


def test_an_absent_column_is_named_unless_dropped(tmp_path, frame):
    with pytest.raises(InputError, match='no column "Factor VII"'):
        read(tmp_path, frame.drop(columns="Factor VII"))
    assert len(read(tmp_path, frame.drop(columns="BMI"), drop=["bmi", "age"]).schema) == 27


def test_a_flag_must_be_0_or_1(tmp_path, frame):
    frame.loc[3, "TBI"] = 2
    with pytest.raises(InputError, match='row 5, column "TBI": "2" is neither 0 nor 1'):
        read(tmp_path, frame)
