import csv
import html
import io
import re

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cgain.report.rendering.formats import to_csv, to_markdown
from cgain.report.rendering.latex import to_latex
from cgain.report.rendering.table import Heading, Row, TextTable, headings

names = st.text("ab1 =+-@|\\`*_[]()<>&$%#{}~^!;,\"'", min_size=1).filter(str.strip)


def table_of(*labels):
    return TextTable("t", "Title", headings("Feature", "Value"), [Row([x, "−1.5"]) for x in labels])


@given(names)
@example("a\\|b")
@example("&lt;")
def test_markdown_shows_any_name_as_it_is(name):
    page = MarkdownIt().enable(["table", "strikethrough"]).render(to_markdown(table_of(name)))
    first, second = re.findall(r"<td[^>]*>(.*?)</td>", page)
    assert "<" not in first
    assert (html.unescape(first), second) == (name.strip(), "−1.5")


@given(names)
@example("=1+1")
def test_csv_keeps_numbers_and_disarms_formulas(name):
    _, (cell, value) = csv.reader(io.StringIO(to_csv(table_of(name))))
    assert cell in (name, f"'{name}")
    assert not cell.strip().startswith(("=", "+", "-", "@")) or float(cell) <= 0
    assert float(value) == -1.5


def test_latex_escapes_by_hand():
    assert r"50\%\_\$x\$ a\textbar{}b \textless{}i & $-$1.5 \\" in to_latex(
        table_of("50%_$x$ a|b <i")
    )


def test_a_long_latex_table_continues_and_loses_no_row():
    latex = to_latex(table_of(*(f"feature{index}" for index in range(120))))
    assert len(set(re.findall(r"feature\d+", latex))) == 120
    assert latex.count("(continued)") == 2


@given(
    st.lists(st.tuples(st.integers(1, 30), st.sampled_from("AB")), min_size=1), st.integers(20, 99)
)
def test_panels_keep_every_column_once_with_its_label_and_its_bold(columns, width):
    texts = [str(place).ljust(length, "x") for place, (length, _) in enumerate(columns)]
    titles = [Heading("h"), *(Heading("h", group) for _, group in columns)]
    panels = TextTable("t", "", titles, [Row(["label", *texts], frozenset([len(texts)]))]).panels(
        width
    )
    rows = [panel.rows[0] for panel in panels]
    assert [cell for row in rows for cell in row.cells[1:]] == texts
    assert [row.cells[place] for row in rows for place in row.best] == texts[-1:]
    assert all(len("  ".join(row.cells)) <= width or len(row.cells) == 2 for row in rows)
