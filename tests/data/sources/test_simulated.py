import argparse

import numpy as np
import pandas as pd
import pytest

from cgain.cli.commands import simulate
from cgain.data.digest import data_hash
from cgain.data.settings import DataSettings
from cgain.data.sources.appendix import SCHEMA
from cgain.data.sources.load import load_cohort
from cgain.data.sources.simulated import simulate_cohort
from cgain.errors import InputError


@pytest.fixture(scope="module")
def table():
    cohort = simulate_cohort()
    return pd.DataFrame(cohort.values, columns=[c.name for c in SCHEMA]).assign(MOF=cohort.outcome)


def run_simulate(*words):
    parser = argparse.ArgumentParser()
    simulate.configure(parser)
    return simulate.run(parser.parse_args([str(word) for word in words]))


def test_size_balance_and_gaps_are_the_papers(table):
    assert table.shape == (2160, 30)
    assert round((~table.MOF).sum() / table.MOF.sum()) == 11
    gaps = table.drop(columns="MOF").isna().mean()
    assert gaps.mean() == pytest.approx(0.0642, abs=0.0005)
    named = {"D-Dimer": 0.419, "Factor VII": 0.416, "BMI": 0.174, "Gender": 0}
    assert gaps[list(named)].to_dict() == pytest.approx(named, abs=0.001)
    middling = ["Factor VII treatment", "PTT", "Respiratory", "SBP"]
    assert gaps[middling].between(0.05, 0.10, inclusive="right").all()
    assert gaps.drop([*named, *middling]).between(0, 0.05, inclusive="right").all()


@pytest.mark.parametrize(
    ("name", "without_mof", "with_mof"),
    [("ISS", 14.95, 33.03), ("GCS", 9.58, 4.92), ("TBI", 0.318, 0.709), ("HCT", 40.99, 39.69)],
)
def test_class_means_follow_appendix_a(table, name, without_mof, with_mof):
    means = table.groupby("MOF")[name].mean().tolist()
    assert means == pytest.approx([without_mof, with_mof], abs=0.2 * table[name].std())


def test_values_make_clinical_sense(table):
    assert set(table.GCS.dropna()) == set(range(3, 16))
    assert not (table["AIS-Head"] ** 2 + table["AIS-Chest"] ** 2 > table.ISS).any()
    assert table.min().min() >= 0
    correlation = table.corr("spearman")
    assert correlation.HCT.HGB > 0.9
    assert correlation.Blood_units.FFP_Units > 0.7
    assert correlation.GCS["AIS-Head"] < -0.5
    assert correlation.SBP.Blood_units < -0.15


def test_no_misprint_separates_the_classes(table):
    assert table.corr().MOF.drop("MOF").abs().max() < 0.5


def test_the_default_source_is_marked_and_repeatable():
    cohort = load_cohort(DataSettings())
    assert cohort.simulated
    assert data_hash(cohort) == data_hash(simulate_cohort()) != data_hash(simulate_cohort(1))


def test_the_csv_holds_the_cohort_and_overwrites_nothing(tmp_path, table):
    path = tmp_path / "trauma.csv"
    assert run_simulate(path) == 0
    written = pd.read_csv(path)
    assert list(written) == list(table)
    np.testing.assert_allclose(written.to_numpy(float), table.to_numpy(float))
    before = path.read_bytes()
    with pytest.raises(InputError, match="--force"):
        run_simulate(path, "--seed", 1)
    assert path.read_bytes() == before
    run_simulate(path, "--seed", 1, "--force")
    assert path.read_bytes() != before


@pytest.mark.parametrize("source", ["ucsf", "table"])
def test_the_csv_is_still_labelled_when_read_back(tmp_path, source):
    path = tmp_path / "trauma.csv"
    run_simulate(path)
    settings = DataSettings(source, str(path), target="MOF")
    assert load_cohort(settings).simulated
    pd.read_csv(path).eval("HR = HR + 1").to_csv(path, index=False)
    assert not load_cohort(settings).simulated


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (DataSettings("sepsis"), "cgain download sepsis DIR"),
        (DataSettings("sepis"), 'Did you mean "sepsis"'),
        (DataSettings("simulated", path="mine.csv"), "data.path has no effect"),
        (DataSettings("sepsis", path="files", drop=["HR"]), "data.drop has no effect"),
    ],
)
def test_wrong_source_settings_are_explained(settings, message):
    with pytest.raises(InputError, match=message):
        load_cohort(settings)
