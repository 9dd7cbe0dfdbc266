import openpyxl
import pytest

from cgain.errors import InputError
from cgain.tables.readers.read import read_table


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in [["age", None, "spo2", "died"], [61, None, 0.955, 0], [], [47, None, 55, 1]]:
        book.active.append(row)
    return book


def read(book, tmp_path, **options):
    book.save(tmp_path / "a.xlsx")
    return read_table(tmp_path / "a.xlsx", ["died"], **options)


@pytest.mark.parametrize("far", [False, True])
@pytest.mark.parametrize(
    ("style", "text"), [("0%", "95.5%"), ("0.0%;[Red]-0.0%", "95.5%"), ('0.0"%"', "0.955")]
)
def test_a_percent_cell_says_so(book, tmp_path, style, text, far):
    book.active["C2"].number_format = style
    if far:
        book.active["XFD1048576"] = " "
    assert read(book, tmp_path).find("spo2").data.to_pylist() == [text, "55"]


def test_a_far_cell_changes_nothing_on_any_sheet(book, tmp_path):
    other = book.create_sheet("other")
    other["A1"] = other["XFD1048576"] = "x"
    book.active["CA1048576"] = " "
    book.active["A5"], book.active["D6"] = 30, 1
    book.active.merge_cells("A5:A7")
    table = read(book, tmp_path)
    assert [column.name for column in table.columns] == ["age", "spo2", "died"]
    assert table.find("age").data.to_pylist()[:4] == ["61", "47", "30", "30"]
    assert table.row_numbers.tolist()[:4] == [2, 4, 5, 6]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(book, tmp_path, state):
    old = book.copy_worksheet(book.active)
    old.title, old.sheet_state, old["A2"] = "old", state, 99
    assert read(book, tmp_path).find("age").data[0].as_py() == "61"
    assert read(book, tmp_path, sheet="old").find("age").data[0].as_py() == "99"
    with pytest.raises(InputError, match=r'no sheet "olds"\.$'):
        read(book, tmp_path, sheet="olds")


def test_hidden_rows_and_columns_are_read_and_named(book, tmp_path):
    assert not read(book, tmp_path).notes
    book.active.row_dimensions.group(3, 4, hidden=True)
    book.active.column_dimensions.group("B", "C", hidden=True)
    table = read(book, tmp_path)
    assert len(table) == 2
    assert "1 hidden row " in table.notes[0] and '1 hidden column too: "spo2"' in table.notes[1]


def test_an_empty_workbook(tmp_path):
    with pytest.raises(InputError, match="empty"):
        read(openpyxl.Workbook(), tmp_path)
