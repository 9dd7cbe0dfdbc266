"""A table as Markdown and CSV. Whatever its cells hold stays text."""

import csv
import io
import re

from cgain.report.rendering.table import TextTable
from cgain.tables.wording import printable


def to_markdown(table: TextTable) -> str:
    """A pipe table between its title and its notes, with the best cells in bold."""

    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    lines = [
        f"**{_markdown(table.title)}**",
        "",
        line([_markdown(str(heading)) for heading in table.headings]),
        line([":--" if place < table.stubs else "--:" for place in range(len(table.headings))]),
    ]
    for row in table.rows:
        cells = map(_markdown, row.cells)
        lines.append(
            line([f"**{c}**" if place in row.best else c for place, c in enumerate(cells)])
        )
    if table.notes:
        lines += ["", _markdown(" ".join(table.notes))]
    return "\n".join(lines) + "\n"


def to_csv(table: TextTable) -> str:
    """With no place for notes, a simulated table says so in a column of its own."""
    heading, mark = (["Data"], ["simulated"]) if table.simulated else ([], [])
    lines = [[*map(str, table.headings), *heading], *(row.cells + mark for row in table.rows)]
    csv.writer(text := io.StringIO()).writerows(map(_inert, line) for line in lines)
    return text.getvalue()


def _markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~])", r"\\\1", printable(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _inert(text: str) -> str:
    """A plain number as a number; anything that a spreadsheet would compute, behind a quote."""
    text = printable(text)
    if re.fullmatch(r"[−-]\d+(\.\d+)?", text):
        return text.replace("−", "-")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
