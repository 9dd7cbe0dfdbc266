"""A table in the terminal."""

from dataclasses import replace

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from cgain.report.rendering.table import Heading, Row, TextTable
from cgain.tables.wording import printable

BEST = "*"  # bold does not survive a pipe
NARROWEST = 50
WIDEST_LABEL = 22


def print_table(table: TextTable) -> None:
    """To standard output, cut into panels that fit the terminal's width."""
    console = Console(highlight=False)
    console.width = max(console.width, NARROWEST)
    console.print()
    console.print(Text(printable(table.title), style="bold"))
    marked = _mark_best(table)
    for panel in marked.panels(console.width, widest_stub=WIDEST_LABEL):
        console.print()
        console.print(_grid(panel))
    key = [f"{BEST} Best, perhaps by chance."] if any(row.best for row in table.rows) else []
    if notes := key + table.notes:
        console.print()
        console.print(Text(printable(" ".join(notes)), style="dim"))


def _mark_best(table: TextTable) -> TextTable:
    def marked(row: Row) -> list[str]:
        labels, numbers = row.cells[: table.stubs], list(enumerate(row.cells))[table.stubs :]
        return [
            *map(printable, labels),
            *(c + (BEST if i in row.best else " ") for i, c in numbers),
        ]

    return replace(table, rows=[replace(row, cells=marked(row)) for row in table.rows])


def _grid(panel: TextTable) -> Grid:
    groups = [group for group, _ in panel.groups if group]
    title = Text(groups[0], style="italic") if len(groups) == 1 else None
    grid = Grid(title=title, title_justify="left", box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0))
    grid.show_edge = grid.pad_edge = False
    previous = Heading("")
    for place, heading in enumerate(panel.headings):
        text = printable(heading.text)
        if len(groups) > 1 and heading.group != previous.group:
            text = f"{heading.group}\n{text}"
        previous = heading
        # Labels wrap when room is short; numbers never do.
        cells = [len(row.cells[place]) for row in panel.rows]
        least = max(cells) if place >= panel.stubs else None
        grid.add_column(Text(text), overflow="fold", min_width=least)
    for row in panel.rows:
        cells_shown = (
            Text(cell, style="bold" if place in row.best else "")
            for place, cell in enumerate(row.cells)
        )
        grid.add_row(*cells_shown, style="dim" if row.aside else None)
    return grid
