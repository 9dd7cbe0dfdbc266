import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgain.errors import InputError
from cgain.tables.readers.read import read_table

HEAD = "a,b,c\n" + "1,2,3\n" * 70  # more than the rows that show the dialect
CELLS = st.sampled_from(["", " ", "1", "é", '"x,y"', '"x\r\ny"', '""', '"x""y"', 'x"y', "\0"])
ROWS = st.lists(CELLS, min_size=3, max_size=3).map(",".join) | st.just("")
LINES = st.tuples(ROWS, st.sampled_from(["\n", "\r\n", "\r"])).map("".join)


@settings(max_examples=300)
@given(st.lists(LINES, max_size=6).map("".join), st.just("") | st.text('",\n x', max_size=6))
def test_rows_and_their_numbers_are_those_of_a_strict_parser(tmp_path_factory, lines, end):
    path = tmp_path_factory.getbasetemp() / "strict.csv"
    path.write_bytes((content := HEAD + lines + end).encode())
    rows, number = {}, 0
    try:
        for number, row in enumerate(csv.reader(io.StringIO(content, newline=""), strict=True), 1):
            if "".join(row).strip():
                rows[number] = row
    except csv.Error:
        rows[number + 1] = []
    if wrong := [number for number, row in rows.items() if len(row) != 3]:
        with pytest.raises(InputError, match=f"row {wrong[0]} "):
            read_table(path, encoding="utf-8")
    else:
        table = read_table(path, encoding="utf-8")
        cells = map(list, zip(*(column.data.to_pylist() for column in table.columns), strict=True))
        assert [*zip(table.row_numbers, cells, strict=True)] == [*rows.items()][1:]


def test_a_header_of_several_lines_and_a_huge_cell_far_down(tmp_path):
    (path := tmp_path / "a.csv").write_text('Étude\n\n"a\né",b,c\n1,2,3\n', "utf-8")
    table = read_table(path)
    assert (table.row_numbers.tolist(), table.columns[0].data.to_pylist()) == ([4], ["1"])
    path.write_text(HEAD + "1,2," + "x" * 200_000)
    with pytest.raises(InputError, match="row 72 cannot be read"):
        read_table(path)


def test_r_without_quotation_marks(tmp_path):
    (path := tmp_path / "a.txt").write_text("age sex died\n1 61 F 0\n3 NA M 1\n")
    assert read_table(path).find("age").data.to_pylist() == ["61", "NA"]


@pytest.mark.parametrize(("encoding", "word"), [("cp1250", "Žena Dvořák"), ("gbk", "女性")])
def test_a_stated_encoding_is_used_and_named(tmp_path, encoding, word):
    (path := tmp_path / "a.csv").write_text(f"sex,died\n{word},1\n", encoding)
    table = read_table(path, encoding=encoding)
    assert table.find("sex").data.to_pylist() == [word]
    assert table.encoding == encoding and encoding in table.notes[0]
    assert "--encoding" in read_table(path).notes[0]
    with pytest.raises(InputError, match=r"not valid utf-8.*--encoding"):
        read_table(path, encoding="utf-8")
    with pytest.raises(InputError, match='no encoding "hex"'):
        read_table(path, encoding="hex")
