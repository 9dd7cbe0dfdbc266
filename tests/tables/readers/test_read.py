"""Every ordinary way of saving one table gives the same cohort; the doubtful ones are refused."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from cgain.data.settings import DataSettings
from cgain.data.sources.table import read_table_cohort
from cgain.errors import InputError
from cgain.tables import limits
from cgain.tables.readers.read import read_table
from cgain.tables.wording import COMMAND

HEADER = ["âge", "lactate (mmol/L)", "smoker", "ward, floor", "died"]
ROWS = [
    ["61", "1.5", "no", "Süd", "0"],
    ["47", "", "yes", "Nord", "1"],
    ["", "0.01", "no", "West", "0"],
    ["70", "1234.5", "", "Süd", "1"],
] * 5
NAN = np.nan
VALUES = [[61, 1.5, 0, 1], [47, NAN, 1, 0], [NAN, 0.01, 0, 2], [70, 1234.5, NAN, 1]] * 5


def text(rows=None, *, cell=lambda value: value, **dialect):
    out = io.StringIO()
    rows = [HEADER, *ROWS] if rows is None else rows
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(map(cell, r) for r in rows)
    return out.getvalue()


def swap(old, new):
    return lambda value: new if value == old else value


def comma(value):
    return "1.234,5" if value == "1234.5" else value.replace(".", ",")


def read(path, content=None, **settings):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table_cohort(DataSettings("table", str(path), "died", **settings), COMMAND)


def assert_is_the_table(cohort):
    assert [column.name for column in cohort.schema] == HEADER[:-1]
    assert [c.kind for c in cohort.schema] == ["numeric", "numeric", "binary", "categorical"]
    assert cohort.schema[3].levels == ("Nord", "Süd", "West")
    np.testing.assert_array_equal(cohort.values, VALUES)
    assert cohort.outcome.tolist() == [False, True] * 10
    assert cohort.steps[0][1] == 20


FORMS = {
    "clean": text(),
    "semicolons and decimal commas": text(cell=comma, delimiter=";"),
    "quoted decimal commas": text(cell=comma),
    "thousands": text(cell=swap("1234.5", "1,234.5")),
    "spaced thousands": text(cell=swap("1234.5", "1\u00a0234.5")),
    "tabs": text(delimiter="\t"),
    "bars": text(delimiter="|"),
    "bom": text().encode("utf-8-sig"),
    "utf-16": text(delimiter="\t").encode("utf-16"),
    "cp1252": text().encode("cp1252"),
    "crlf": text(lineterminator="\r\n"),
    "cr": text(lineterminator="\r"),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "title": "Trauma registry, 2024\n\n" + text(),
    "padded title": "Registry,,,,\nOutcome,died,,,\n,,,,\n" + text(),
    "sep line": "sep=;\n" + text(delimiter=";"),
    "empty rows": text([HEADER, *ROWS[:5], [], [""] * 5, [" "], *ROWS[5:], [""] * 5]),
    "index": text([["", *HEADER], *([str(i), *row] for i, row in enumerate(ROWS))]),
    "trailing separators": text([HEADER, *([*row, ""] for row in ROWS)]),
    "R's row names": text(
        [HEADER, *([12 - i, *row] for i, row in enumerate(ROWS))], quoting=csv.QUOTE_ALL
    ),
    "R's spaces": text(
        [HEADER, *([i + 1, *row] for i, row in enumerate(ROWS))],
        quoting=csv.QUOTE_ALL,
        delimiter=" ",
    ),
    "R's tabs": text([HEADER, *([i + 1, *row] for i, row in enumerate(ROWS))], delimiter="\t"),
    "padded": text(cell=lambda value: f" {value}  "),
    "space before a quote": text(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "bound": text(cell=swap("0.01", "<0.01")),
    "case": text().replace("yes", "YES", 1).replace("yes", "Yes", 1).replace("Nord", "nord", 1),
    "synonyms": text().replace("yes", "y", 1).replace(",no,", ",0,", 1),
    "decomposed accent": text().replace("Süd", "Su\u0308d", 2),
    "nul": text().replace("West", "West\0", 1),
    **{
        f"gap as {gap}": text(cell=swap("", gap))
        for gap in ("NA", "N/A", "?", ".", "NULL", "#N/A", "NaN", "#DIV/0!")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_messy_text_reads_as_the_clean_file(tmp_path, form):
    assert_is_the_table(read(tmp_path / "é, [a] (1).CSV", FORMS[form]))


def typed(cell):
    return float(cell) if cell[:1].isdigit() else cell or None


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbook_with_a_cover_sheet_a_title_and_numbers_stored_as_text(tmp_path):
    rows = [list(map(typed, row)) for row in ROWS]
    rows[0][1], rows[1][1] = "1,5", "NA"
    path = workbook(tmp_path / "a.xlsx", cover=[["About"]], data=[["Title"], [], HEADER, *rows])
    assert_is_the_table(read(path))


def test_only_a_workbooks_text_shows_its_decimal_mark(tmp_path):
    header = ["platelets", "lactate", "died"]
    path = workbook(tmp_path / "a.xlsx", data=[header, ["211.159", "1,5", 0], ["9.000", "2", 1]])
    assert read(path).values.tolist() == [[211_159, 1.5], [9000, 2]]
    path = workbook(tmp_path / "a.xlsx", data=[header, ["211,159", 1.5, 0], ["9,000", 2, 1]])
    with pytest.raises(InputError, match="--decimal"):
        read(path)


def test_a_cell_merged_over_rows_holds_for_each(tmp_path):
    book = openpyxl.Workbook()
    for row in [[], [None, "age", "died"], [None, 61, 0], [None, None, 0], [None, 47, 1]]:
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx").values[:, 0].tolist() == [61, 61, 47]


def test_two_likely_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path / "a.xlsx", old=[HEADER, ROWS[0]], new=[HEADER, *ROWS])
    with pytest.raises(InputError, match="--sheet"):
        read(path)
    assert_is_the_table(read(path, sheet="new"))


def test_parquet_with_an_index_and_an_empty_row(tmp_path):
    frame = pd.DataFrame([*(map(typed, row) for row in ROWS), [None] * 5], columns=HEADER)
    frame.index = frame.index**2
    frame.astype({"ward, floor": "category"}).to_parquet(tmp_path / "a.parquet")
    assert_is_the_table(read(tmp_path / "a.parquet"))


def test_an_accent_far_down_a_cp1252_file(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(b"a,b\n" + b"1,plain\n" * 40_000 + "2,Müller\n".encode("cp1252"))
    assert read_table(path).columns[1].data[-1].as_py() == "Müller"


REFUSED = {
    "stray word": (
        text().replace("47", "old", 1),
        'row 3, column "âge".*--missing .âge=old.*--type',
    ),
    "units row": (text([HEADER, ["years", "", "", "", "0"], *ROWS]), "row 2.*holds units"),
    "minus behind": (text().replace("47", "47-", 1), "row 3.*minus in front"),
    "ticked boxes": ('ph,drugs,died\n7.412,"1,2",0\n7.305,3,1\n', 'column "ph".*--decimal'),
    "huge cell": (text().replace("Nord", "x" * 200_000, 1), "row 3 cannot be read.*limit"),
    "short row": (text().replace("47,", "", 1), "row 3 has 4 cells, but the header has 5"),
    "long row": (text().replace("1.5", "1,5", 1), "row 2 has 6 cells"),
    "short header": (text([HEADER[1:], *ROWS]), "row 2 has 5 cells, but the header has 4"),
    "short header with ids": (
        "id,died\n" + "".join(f"{i},{i % 2},5\n" for i in range(9)),
        "row 2 has 3 cells",
    ),
    "duplicate": (text().replace("smoker", "âge"), 'columns 1 and 3.*"âge".*--drop'),
    "third outcome": (text().replace("West,0", "West,2", 1), 'row 4, column "died".*died=2'),
    "one outcome": (text().replace(",1\n", ",0\n"), 'only the value "0"'),
    "outcome 1 and 2": (text().replace(",0\n", ",2\n"), "--positive"),
    "infinity": (
        text().replace("47", "inf", 1),
        'row 3, column "âge".*infinity.*--missing .âge=inf',
    ),
    "overflow": (text().replace("47", "1e999", 1), "infinity"),
    "both marks": (text(delimiter=";").replace("1.5", "1,5", 1), "row 2.*one decimal mark"),
    "ambiguous": ("dose;died\n1.234;0\n2.500;1\n", 'row 2, column "dose".*--decimal'),
    "open quote": (text().replace("Nord", '"Nord', 1), "row 3 cannot be read"),
    "totals": (text() + "890,,Total,,10\n", "row 22 holds totals"),
    "mistyped target": (text().replace("died", "dead"), 'no column "died". Did you mean "dead"'),
    "header only": (text([HEADER]), "no rows"),
    "empty": ("", "empty"),
    "binary": (b"PK\3\4" + bytes(range(256)), "not delimited text"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_doubt_names_the_place_and_the_remedy(tmp_path, case):
    content, message = REFUSED[case]
    with pytest.raises(InputError, match=f"(?s)a.csv: .*{message}"):
        read(tmp_path / "a.csv", content)


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
def test_a_damaged_file_is_named(tmp_path, name):
    with pytest.raises(InputError, match=f"{name}: it cannot be read"):
        read(tmp_path / name, "not what its name says")


@pytest.mark.parametrize(
    ("content", "decimal", "expected"),
    [
        ("x;died\n1.234;0\n2.500;1\n", ",", [1234, 2500]),
        ("x;died\n1.234;0\n2.500;1\n", ".", [1.234, 2.5]),
        ("x;y;died\n1.234;0,5;0\n2.500;1;1\n", None, [1234, 2500]),
        ("x;died\n1,234;0\n2,5;1\n", None, [1.234, 2.5]),
        ('x,y,died\n"1,234",0.5,0\n25,1,1\n', None, [1234, 25]),
        ("x,died\n1.234,0\n2.500,1\n", None, [1.234, 2.5]),
    ],
)
def test_three_digits_after_a_mark(tmp_path, content, decimal, expected):
    assert read(tmp_path / "a.csv", content, decimal=decimal).values[:, 0].tolist() == expected


def test_stated_missing_codes(tmp_path):
    content = text().replace("47,,", "47,hemolysed,", 1).replace("47,,", "47,-999.0,")
    content = content.replace("\n,", "\n0,")
    codes = ["Hemolysed", "-999", "âge=0"]
    assert_is_the_table(read(tmp_path / "a.csv", content, missing_codes=codes))
    with pytest.raises(InputError, match='no column "age"'):
        read(tmp_path / "a.csv", missing_codes=["age=0"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("died\n" + "0\n" * (limits.MAX_ROWS + 1), "10,000,001 rows"),
        (("0," * limits.MAX_COLUMNS + "died\n") * 2, "10,001 columns"),
    ],
    ids=["rows", "columns"],
)
def test_limits(tmp_path, content, message):
    with pytest.raises(InputError, match=f"{message}, and the limit is"):
        read(tmp_path / "a.csv", content)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.csv").open("wb") as sparse:
        sparse.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="bytes, and the limit is"):
        read(tmp_path / "a.csv")


NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.just(NAN)


@given(
    numbers=st.lists(NUMBERS, min_size=2, max_size=20),
    dialect=st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (";", ".")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_number_survives_any_dialect(tmp_path_factory, numbers, dialect, encoding, line_end):
    (delimiter, mark), numbers = dialect, [0.25, *numbers]
    rows = [[repr(x).replace(".", mark), i % 5 * 10, i % 2] for i, x in enumerate(numbers)]
    content = text([["µ", "other", "died"], *rows], delimiter=delimiter, lineterminator=line_end)
    cohort = read(tmp_path_factory.getbasetemp() / "numbers.csv", content.encode(encoding))
    assert cohort.schema[0].name == "µ"
    np.testing.assert_array_equal(cohort.values[:, 0], numbers)


PADDING = st.sampled_from(["", " ", "\u00a0"])
CASES = st.sampled_from([str.upper, str.lower, str.title])


@given(
    draw=st.data(),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from(["", "Registry\n", "Exported 2024\n\n"]),
    gap=st.sampled_from(["", "NA", "n/a", "?", ".", "Null", "#N/A"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_mixture_of_habits_reads_as_the_clean_file(
    tmp_path_factory, draw, delimiter, quoting, title, gap, encoding
):
    number, pad = draw.draw(st.sampled_from([str, comma])), draw.draw(PADDING)
    rows = [[pad + (number(cell) or gap) + pad for cell in row] for row in ROWS]
    for row in rows:
        row[2] = draw.draw(CASES)(row[2])
    rows.insert(draw.draw(st.integers(0, len(rows))), [""] * len(HEADER))
    content = title + text([HEADER, *rows], delimiter=delimiter, quoting=quoting)
    assert_is_the_table(read(tmp_path_factory.getbasetemp() / "mix.csv", content.encode(encoding)))


@given(
    notes=st.lists(st.text("a1 ,;|\t\n\"'\\é", max_size=12), min_size=20, max_size=20),
    delimiter=st.sampled_from(",;\t"),
)
@example(notes=[" kept", "fever, "] * 10, delimiter=",")
def test_free_text_never_shifts_a_cell(tmp_path_factory, notes, delimiter):
    rows = [[*row, note] for row, note in zip([HEADER, *ROWS], ["notes", *notes], strict=True)]
    path = tmp_path_factory.getbasetemp() / "notes.csv"
    assert_is_the_table(read(path, text(rows, delimiter=delimiter), drop=["notes"]))
    assert read_table(path).find("notes").data.to_pylist() == notes


@given(st.binary(max_size=60) | st.text(',;"\n\r\t01.a died', max_size=60).map(str.encode))
def test_any_bytes_give_a_cohort_or_a_message(tmp_path_factory, tail):
    path = tmp_path_factory.getbasetemp() / "bytes.csv"
    try:
        cohort = read(path, b"x,died\n15,0\n25,1\n" + tail)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert cohort.values[:2, 0].tolist() == [15, 25]
