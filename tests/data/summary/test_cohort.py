import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgain.data.cohort import Cohort
from cgain.data.splitting.fold import Fold, Part
from cgain.data.summary.cohort import describe_cohort
from cgain.data.summary.imputations import describe_imputations
from cgain.data.summary.patients import describe_patients, find_patients
from cgain.errors import InputError
from cgain.schema import Column

SCHEMA = (
    Column("lactate"),
    Column("sex", "binary", ("F", "M")),
    Column("ward", "categorical", ("A", "B", "C", "Room of Mr Rare")),
)


def make_cohort(rows=600, seed=0):
    generator = np.random.default_rng(seed)
    outcome = generator.random(rows) < 0.3
    values = np.column_stack(
        [generator.normal(10 + 3 * outcome, 2), *generator.integers(0, [2, 3], (rows, 2)).T]
    )
    values[generator.random(rows) < 0.2, 0] = np.nan
    return Cohort("table", SCHEMA, values, outcome, "died", (("Read", rows),))


def make_fold(cohort, columns=(0, 1, 2)):
    """Every row is a test row, and every other row is hidden whole."""
    truth = cohort.values[:, columns]
    rows = np.arange(len(truth))
    part = Part(np.where(rows[:, None] % 2, truth, np.nan), truth, cohort.outcome, rows, rows)
    return Fold(tuple(SCHEMA[index] for index in columns), part, part, part)


def test_table_one_matches_direct_counts():
    cohort = make_cohort()
    described = json.loads(json.dumps(describe_cohort(cohort, [("Tested", 60)]), allow_nan=False))
    lactate, sex, _ = described["features"]
    cases = cohort.values[cohort.outcome]
    assert described["steps"] == [["Read", 600], ["Tested", 60]]
    assert lactate["quartiles"][2] == pytest.approx(
        np.nanpercentile(cases[:, 0], [25, 50, 75]), abs=0.05
    )
    assert lactate["missing"][2] == pytest.approx(np.isnan(cases[:, 0]).mean(), abs=5e-4)
    assert sex["levels"][1]["counts"][2] == cases[:, 1].sum()
    gaps = np.isnan(cohort.values[:, 0]).sum()
    assert described["gaps"]["patterns"][1] == {"missing": [0], "patients": gaps}


def test_histograms_have_the_mean_of_each_outcome():
    lactate = describe_cohort(make_cohort(5000), [])["features"][0]
    bins = lactate["bins"]
    centres = bins["start"] + bins["width"] * (np.arange(bins["count"]) + 0.5)
    means = [np.average(centres, weights=shares) for shares in lactate["observed"]]
    assert means == pytest.approx([10, 13], abs=0.15)


@pytest.mark.parametrize("repeats", [1, 40])
def test_an_extreme_patient_leaves_no_trace_however_many_rows_they_have(repeats):
    def described(extreme):
        cohort = make_cohort()
        cohort.values[:repeats] = extreme, 0, 3
        groups = np.maximum(np.arange(600), repeats - 1)
        return json.dumps(describe_cohort(replace(cohort, groups=groups), []))

    assert described(987654.0) == described(55.5)
    assert "Rare" not in described(55.5)


@given(st.integers(0, 999), st.integers(2, 150))
def test_no_small_cell_is_kept_or_follows_by_subtraction(seed, rows):
    cohort = make_cohort(rows, seed)
    described = describe_cohort(cohort, [])
    json.dumps(described, allow_nan=False)
    for feature in described["features"][1:]:
        if counts := [level["counts"] for level in feature["levels"]]:
            assert all(count == 0 or count >= 5 for row in counts for count in row)
            assert np.sum(counts, 0).tolist() == described["described"][: len(counts[0])]
    assert all(pattern["patients"] >= 5 for pattern in described["gaps"]["patterns"])
    if rows < 20:
        assert described["features"][0]["quartiles"] == [None] * 3


def test_empty_and_constant_columns_are_described():
    cohort = replace(make_cohort(), schema=(Column("empty"), Column("constant"), SCHEMA[2]))
    cohort.values[:, :2] = np.nan, 7
    empty, constant, _ = describe_cohort(cohort, [])["features"]
    assert (empty["missing"], "bins" in empty) == ([1, 1, 1], False)
    assert (constant["quartiles"][0], constant["observed"][0]) == ([7, 7, 7], [1000])


def test_imputation_error_is_on_hidden_cells_of_the_folds_own_columns():
    cohort = make_cohort()
    fold = make_fold(cohort, columns=(0, 2))
    filled = np.where(np.isnan(fold.test.values), [11.1, 1], fold.test.values)
    features = describe_imputations(cohort, [fold], [filled])["features"]
    lactate, _, ward = cohort.values[::2].T
    rmse = np.sqrt(np.nanmean((lactate - 11.1) ** 2)) / np.nanstd(cohort.values[:, 0])
    assert list(features) == ["lactate", "ward"]
    assert features["lactate"]["error"] == pytest.approx(rmse, abs=1e-4)
    assert features["ward"]["error"] == pytest.approx((ward != 1).mean(), abs=1e-4)
    bins = describe_cohort(cohort, [])["features"][0]["bins"]
    spike = features["lactate"]["imputed"][1].index(1000)
    assert 0 <= 11.1 - (bins["start"] + spike * bins["width"]) < bins["width"]


def test_rows_made_by_smote_are_not_described():
    cohort = make_cohort()
    fold = make_fold(cohort)
    fold.test.rows[:] = -1
    assert describe_imputations(cohort, [fold], [np.zeros((600, 3))]) == {"features": {}}


def test_named_patients_keep_their_filled_cells_only():
    cohort = replace(make_cohort(), ids=tuple(f"p{row}" for row in range(600)))
    cohort.values[1, 0] = 9.0
    kept = describe_patients(cohort, [make_fold(cohort)], [np.ones((600, 3))], ["p0", "p1"])
    assert kept["p0"][0]["imputed"] == {"lactate": 1.0, "sex": "M", "ward": "B"}
    assert kept["p1"] == [{"outcome": cohort.outcome[1], "imputed": {}}]


def test_patients_without_identifiers_are_numbered_from_one():
    assert find_patients(make_cohort(), ["600"])["600"].tolist() == [599]
    with pytest.raises(InputError, match=r'"0".*1 to 600'):
        find_patients(make_cohort(), ["0"])
