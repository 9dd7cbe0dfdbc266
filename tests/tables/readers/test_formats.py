"""Other programs' files give the cells of the clean CSV, or a message that says what they are."""

import gzip
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from cgain.errors import InputError
from cgain.tables import limits
from cgain.tables.readers import statistical
from cgain.tables.readers.read import read_table
from cgain.tables.table import as_text

CLEAN = "id,k,ward,pain\n12345678901,0.1,Süd,0\n12345678902,,Nord,4\n12345678903,0,,7\n"
CODED = pd.DataFrame(
    {
        "id": [12345678901.0, 12345678902.0, 12345678903.0],
        "k": [0.1, np.nan, 0],
        "ward": [1, 2, np.nan],
        "pain": [0, 4, 7],
    }
)
LABELS = {"ward": {1: "Süd", 2: "Nord", 9: "not asked"}, "pain": {0: "none", 10: "worst"}}


def cells(path, **options):
    return {c.name: as_text(c.data).to_pylist() for c in read_table(path, **options).columns}


def assert_is_clean(path):
    header, *rows = (line.split(",") for line in CLEAN.splitlines())
    assert cells(path) == dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))


@pytest.mark.parametrize("name", ["a.sav", "a.zsav"])
def test_spss(tmp_path, name):
    pyreadstat.write_sav(
        CODED.fillna({"k": -5, "ward": 9}),
        path := tmp_path / name,
        compress=name == "a.zsav",
        variable_value_labels=LABELS,
        missing_ranges={"k": [{"lo": -9, "hi": -1}], "ward": [9]},
    )
    assert_is_clean(path)
    assert cells(path, numeric=["Ward"])["ward"] == ["1", "2", ""]


def test_stata_with_a_tagged_gap_and_with_single_precision(tmp_path):
    frame = CODED.assign(ward=pd.Series([1, 2, "a"], dtype=object))
    labels = {"ward": {1: "Süd", 2: "Nord", "a": "refused"}}
    pyreadstat.write_dta(
        frame, tmp_path / "a.dta", variable_value_labels=labels, missing_user_values={"ward": ["a"]}
    )
    assert_is_clean(tmp_path / "a.dta")
    frame = CODED.astype({"k": "float32"}).assign(ward=pd.Categorical(["Süd", "Nord", None]))
    frame.to_stata(tmp_path / "b.dta", write_index=False, version=118)
    assert_is_clean(tmp_path / "b.dta")


def test_sas_transport(tmp_path):
    pyreadstat.write_xport(CODED.assign(ward=["Süd", "Nord", ""]), tmp_path / "a.xpt")
    assert_is_clean(tmp_path / "a.xpt")
    content = (tmp_path / "a.xpt").read_bytes()
    (tmp_path / "a.xpt").write_bytes(content + content[240:])  # after the library's header
    with pytest.raises(InputError, match="2 data sets"):
        read_table(tmp_path / "a.xpt")


def test_sas_takes_its_labels_from_the_catalog_beside_it(tmp_path, monkeypatch):
    """Only SAS can write these two files, so a transport file and a mock stand in for them."""

    def read_data(file, **options):
        data, meta = pyreadstat.read_xport(file, **options)
        meta.variable_to_label = {"ward": "WARDS"}
        return data, meta

    catalog = pyreadstat.metadata_container(value_labels={"WARDS": LABELS["ward"]})
    monkeypatch.setitem(statistical._READERS, "SAS", read_data)
    monkeypatch.setattr(pyreadstat, "read_sas7bcat", lambda *_, **__: ({}, catalog))
    pyreadstat.write_xport(CODED, tmp_path / "a.sas7bdat")
    assert cells(tmp_path / "a.sas7bdat")["ward"] == ["1", "2", ""]
    (tmp_path / "formats.sas7bcat").touch()
    assert_is_clean(tmp_path / "a.sas7bdat")


def test_codes_that_share_a_label_stay_apart(tmp_path):
    labels = {"pain": {0: "Other", 4: "other"}}
    pyreadstat.write_sav(CODED, tmp_path / "a.sav", variable_value_labels=labels)
    assert cells(tmp_path / "a.sav")["pain"] == ["Other (0)", "other (4)", "7"]


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_archives(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert_is_clean(tmp_path / "a.csv.gz")
    pyreadstat.write_sav(CODED, tmp_path / "a.sav", variable_value_labels=LABELS)
    extras = {"README.txt": "About", "__MACOSX/x/._a.sav": "\0", "x/": "", "codes.pdf": "%PDF-"}
    members = {"x/a.sav": (tmp_path / "a.sav").read_bytes(), **extras}
    assert_is_clean(zipped(tmp_path / "a.zip", members))
    with pytest.raises(InputError, match=r'holds "a.csv" and "b.csv"'):
        read_table(zipped(tmp_path / "a.zip", {"a.csv": CLEAN, "b.csv": CLEAN}))


def test_the_size_limit_holds_for_what_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 5000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(CLEAN.encode() * 100))
    for path in (tmp_path / "a.gz", zipped(tmp_path / "a.zip", {"a.csv": CLEAN * 100})):
        with pytest.raises(InputError, match=r"unpack.*5,000"):
            read_table(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", b'[\n {"age": 61, "died": 0}]', "it is JSON"),
        ("a.csv", b'{"age": 61}\n{"age": 47}', "it is JSON"),
        ("a.arff", b"% About\n\n@RELATION a\n@data\n1,2\n", "it is ARFF"),
        ("a.xls", b"<html><table></table></html>", "it is HTML"),
        ("a.xls", b"age\tdied\n61\t0\n", "plain text.*csv"),
        ("a.pdf", b"%PDF-1.4\n\0\1", "application/pdf"),
        ("a.rds", gzip.compress(b"X\n" + bytes(range(256))), "an R data file"),
        ("a.xlsx", b"", "empty"),
        ("a.xlsx", b"PK\3\4" + bytes(99), "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), r"password\."),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-12], "cannot be unpacked"),
        ("a.zip", b"age,died", "cannot be unpacked"),
        *((f"a{s}", bytes(999), "cannot be read as S") for s in statistical.STATISTICAL),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_named_for_what_they_are(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_table(tmp_path / name)
