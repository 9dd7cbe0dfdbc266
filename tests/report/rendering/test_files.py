import pytest

from cgain.errors import InputError
from cgain.report.comparison.folder import check_results_folder
from cgain.report.rendering import files
from cgain.report.rendering.files import write_page
from cgain.report.rendering.ownership import MANIFEST, check_folder
from cgain.report.rendering.page import Page
from cgain.report.rendering.table import Row, TextTable, headings


def page(kicker="Validation", table="t"):
    return Page("Title", kicker, [], [TextTable(table, "T", headings("A"), [Row(["1"])])])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["report.html", "metrics.csv", "tables/t.csv"])
def test_a_strangers_file_is_refused_and_nothing_is_written(tmp_path, name):
    (tmp_path / "tables").mkdir()
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="not written by this command"):
        write_page(tmp_path, page(), {"metrics.csv": b"1"})
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_a_page_put_in_place_of_ours_is_refused(tmp_path):
    write_page(tmp_path, page()).write_text("<p>mine</p>")
    with pytest.raises(InputError, match=r"report\.html"):
        write_page(tmp_path, page())


def test_one_command_does_not_replace_the_page_of_another(tmp_path):
    write_page(tmp_path, page("Validation"))
    before = contents(tmp_path)
    with pytest.raises(InputError):
        write_page(tmp_path, page("Explanation", table="other"))
    assert contents(tmp_path) == before


def test_our_own_file_is_refused_once_it_is_an_input(tmp_path):
    write_page(tmp_path / "out", page())
    (tmp_path / "link.csv").symlink_to(tmp_path / "out/tables/t.csv")
    with pytest.raises(InputError, match="is an input"):
        check_folder(tmp_path / "out", [tmp_path / "link.csv"])


def test_a_copy_without_hidden_files_is_still_ours(tmp_path):
    write_page(tmp_path, page())
    before = contents(tmp_path)
    (tmp_path / MANIFEST).unlink()
    write_page(tmp_path, page())
    assert contents(tmp_path) == before


def test_a_page_that_was_cut_short_can_be_written_again(tmp_path, monkeypatch):
    write = files.write_atomically

    def full_disk(path, content):
        if path.name == "report.html":
            raise OSError
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(files, "write_atomically", full_disk)
        write_page(tmp_path, page())
    assert write_page(tmp_path, page()).exists()


def test_results_csv_is_replaced_only_if_a_sweep_wrote_it(tmp_path):
    results = tmp_path / "results.csv"
    results.write_text("age,died\n")
    with pytest.raises(InputError, match="not written by this command"):
        check_results_folder(tmp_path)
    results.write_text("data,protocol,model,mechanism,rate,seed,auroc\n")
    check_results_folder(tmp_path)
    with pytest.raises(InputError, match="is an input"):
        check_results_folder(tmp_path, [results])
