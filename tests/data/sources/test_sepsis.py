import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest

from cgain.cli.main import exit_status
from cgain.data.digest import data_hash
from cgain.data.sources import sepsis_records
from cgain.data.sources.sepsis import load_sepsis
from cgain.data.sources.sepsis_format import CLINICAL, FEATURES
from cgain.errors import InputError


@pytest.fixture(scope="module")
def hourly():
    """Invented records in the form of Kaggle's CSV."""
    random = np.random.default_rng(0)
    stays = []
    for number in [*range(1, 16), *range(100001, 100011)]:
        hours = int(random.integers(8, 14))
        stay = pd.DataFrame(random.normal(50, 9, (hours, 40)).round(2), columns=FEATURES)
        stay = stay.mask(random.random(stay.shape) < 0.8)
        stay[["Gender", "Unit1", "Unit2"]] = number % 2, np.nan, 1
        stay["ICULOS"] = np.arange(hours) + {2: 5, 3: 7}.get(number, 1)
        if number == 4:
            stay.loc[:5, CLINICAL] = np.nan
        stay["SepsisLabel"] = (np.arange(hours) >= hours - 1) * int(number % 5 == 0)
        stays.append(stay.assign(Patient_ID=number).rename_axis("Hour").reset_index())
    return pd.concat(stays)


@pytest.fixture(scope="module")
def pristine(hourly, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sepsis")
    for number, stay in hourly.groupby("Patient_ID"):
        path = folder / f"training_set{'AB'[number > 100000]}" / f"p{number:06}.psv"
        path.parent.mkdir(exist_ok=True)
        stay.drop(columns=["Hour", "Patient_ID"]).to_csv(path, sep="|", na_rep="NaN", index=False)
    return folder


@pytest.fixture
def folder(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "données [1], a")


def test_the_table_is_what_pandas_makes_of_the_records(folder, hourly, monkeypatch):
    monkeypatch.setattr(sepsis_records, "FILES_PER_BATCH", 7)
    first = hourly[hourly.ICULOS <= 6].groupby("Patient_ID")[list(FEATURES)].first()
    first = first.dropna(subset=CLINICAL, how="all")
    cohort = load_sepsis(folder)
    np.testing.assert_array_equal(cohort.values, first)
    ever = hourly.groupby("Patient_ID").SepsisLabel.max()
    np.testing.assert_array_equal(cohort.outcome, ever[first.index])
    assert cohort.ids == tuple(map(str, first.index))
    assert [count for _, count in cohort.steps] == [25, 23]
    assert cohort.hideable.tolist() == [True] * 34 + [False] * 6


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "xztar"])
def test_an_archive_gives_the_same_table(folder, tmp_path, form):
    (folder / "training_setA" / "._p000001.psv").write_bytes(b"\0\5macOS")
    (folder / "training_setA" / "index.html").write_text("<html>")
    archive = tmp_path / shutil.make_archive(tmp_path / "all", form, folder)
    assert data_hash(load_sepsis(archive)) == data_hash(load_sepsis(folder))


def test_kaggles_csv_gives_the_same_table_in_any_order(pristine, hourly, tmp_path, monkeypatch):
    monkeypatch.setattr(sepsis_records, "BLOCK_BYTES", 5000)
    path, packed = tmp_path / "Dataset.csv", tmp_path / "Dataset.csv.gz"
    hourly.to_csv(packed)
    hourly.sample(frac=1, random_state=0).to_csv(path)
    with zipfile.ZipFile(tmp_path / "archive.zip", "w") as archive:
        archive.write(path, path.name)
    forms = pristine, path, packed, tmp_path, tmp_path / "archive.zip"
    assert len({data_hash(load_sepsis(form)) for form in forms}) == 1


def test_line_ends_and_column_order_may_differ_between_files(folder, pristine):
    one, other = sorted((folder / "training_setA").iterdir())[5:7]
    one.write_bytes(b"\xef\xbb\xbf" + one.read_bytes().replace(b"\n", b"\r\n").rstrip())
    pd.read_csv(other, sep="|").iloc[:, ::-1].to_csv(other, sep="|", index=False)
    assert data_hash(load_sepsis(folder)) == data_hash(load_sepsis(pristine))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-30], "truncated"),
        (lambda text: text[:-2], "no SepsisLabel"),
        (lambda text: text[:100], "truncated"),
        (lambda text: "", "empty"),
        (lambda text: text.replace("|Temp|", "|temp|"), 'no column "Temp". Did you mean "temp"'),
        (lambda text: text.replace("NaN", "high", 1), 'line 2 has "high" for'),
        (lambda text: text.replace("NaN", "inf", 1), "line 2 has an infinite"),
        (lambda text: text.replace("|0\n", "|2\n", 1), "SepsisLabel that is not 0 or 1"),
        (lambda text: text.replace("|0\n", "|0\n\n", 1), "empty or broken line"),
        (lambda text: text.replace("|", ","), "not the sepsis data's header"),
    ],
)
def test_a_damaged_file_is_named(folder, damage, cause):
    path = folder / "training_setA" / "p000007.psv"
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=rf"p000007\.psv: .*{cause}"):
        load_sepsis(folder)


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "xztar"])
@pytest.mark.parametrize("share", [0, 0.5, 0.9])
def test_a_cut_archive_is_refused(pristine, tmp_path, form, share):
    archive = tmp_path / shutil.make_archive(tmp_path / "all", form, pristine)
    os.truncate(
        archive, int(archive.stat().st_size * share) - 10240 * (form == "tar" and share > 0)
    )
    with pytest.raises(InputError, match=r"all\..*damaged or cut short"):
        load_sepsis(archive)


def test_a_tar_cut_between_two_files_is_refused(pristine, tmp_path):
    path = tmp_path / shutil.make_archive(tmp_path / "all", "tar", pristine)
    with tarfile.open(path) as archive:
        os.truncate(path, archive.getmembers()[10].offset)
    with pytest.raises(InputError, match="cut short"):
        load_sepsis(path)


def test_a_damaged_csv_is_refused(hourly, tmp_path, monkeypatch):
    path = tmp_path / "Dataset.csv"
    monkeypatch.setattr(sepsis_records, "BLOCK_BYTES", 5000)
    path.write_text(hourly.to_csv()[:-20])
    with pytest.raises(InputError, match=f"Dataset.csv: line {len(hourly) + 1} .*truncated"):
        load_sepsis(path)
    hourly.drop(columns="Patient_ID").to_csv(path)
    with pytest.raises(InputError, match='no column "Patient_ID"'):
        load_sepsis(path)
    hourly.to_csv(path)
    monkeypatch.setattr(sepsis_records, "SPREADSHEET_ROWS", len(hourly))
    with pytest.raises(InputError, match="spreadsheet's last row"):
        load_sepsis(path)


def test_a_second_copy_of_a_patient_is_refused(folder):
    shutil.copy(folder / "training_setA" / "p000007.psv", folder)
    with pytest.raises(InputError, match="patient 7 has two rows"):
        load_sepsis(folder)


def test_paths_without_the_data_are_explained(tmp_path):
    with pytest.raises(InputError, match="absent: there is no such file"):
        load_sepsis(tmp_path / "absent")
    with pytest.raises(InputError, match=r"no \.psv files"):
        load_sepsis(tmp_path)


def test_an_edit_that_keeps_size_and_date_is_noticed(folder):
    before = load_sepsis(folder)
    path = folder / "training_setA" / "p000001.psv"
    stat = path.stat()
    path.write_text(path.read_text()[:-2] + "1\n")
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert (before.outcome[0], load_sepsis(folder).outcome[0]) == (False, True)
    path.unlink()
    assert load_sepsis(folder).ids == before.ids[1:]


def test_a_cached_table_needs_no_heavy_import(folder):
    digest = data_hash(load_sepsis(folder))
    program = (
        "import sys, cgain.data.splitting.protocols; from cgain.data.sources.load import *;"
        "from cgain.data.digest import data_hash;"
        "print(data_hash(load_cohort(DataSettings('sepsis', sys.argv[1]))),"
        "*{'pandas', 'sklearn', 'pyarrow', 'scipy', 'torch'} & set(sys.modules))"
    )
    shown = subprocess.check_output([sys.executable, "-c", program, folder], text=True)
    assert shown.split() == [digest]


def test_the_public_data_gives_the_known_counts(shared_data):
    cohort = load_sepsis(shared_data / "physionet2019.tar.xz")
    assert [count for _, count in cohort.steps] == [40336, 39772]
    assert cohort.outcome.sum() == 2884


def test_each_hospital_is_a_site_and_a_file(pristine, tmp_path):
    cohort = load_sepsis(pristine, "hospital")
    assert exit_status(["export", "sepsis", str(pristine), "--out", str(tmp_path)]) == 0
    for code, label in enumerate(cohort.site.labels):
        table, rows = pd.read_csv(tmp_path / f"hospital_{label}.csv"), cohort.site.codes == code
        files = {int(path.stem[1:]) for path in (pristine / f"training_set{label}").iterdir()}
        assert set(table.Patient_ID) == files - {3, 4}  # who have no early values
        np.testing.assert_array_equal(table[list(FEATURES)], cohort.values[rows])
        np.testing.assert_array_equal(table.SepsisLabel, cohort.outcome[rows])
    assert exit_status(["export", "sepsis", str(pristine), "--out", str(tmp_path)]) == 2
