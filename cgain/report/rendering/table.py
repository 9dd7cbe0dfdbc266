"""A table of plain text, which the page, the files and the terminal each draw in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby


@dataclass(frozen=True)
class Heading:
    """A column's title."""

    text: str
    group: str = ""  # spans neighbouring columns

    def __str__(self) -> str:
        return f"{self.group}: {self.text}" if self.group else self.text


@dataclass(frozen=True)
class Row:
    """A cell for each column, and how the row is set."""

    cells: list[str]
    best: frozenset[int] = frozenset()  # the cells to set in bold
    aside: bool = False  # the paper's figures, or a level of the feature above
    opens: bool = False  # starts a block of rows


@dataclass(frozen=True)
class TextTable:
    """Headings, rows and notes, with every number already written as text."""

    name: str  # of its files
    title: str
    headings: list[Heading]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    stubs: int = 1  # how many leading columns hold labels, not numbers
    simulated: bool = False

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each spanning heading and how many columns it covers; empty if there is none."""
        spans = groupby(heading.group for heading in self.headings)
        groups = [(group, len(list(columns))) for group, columns in spans]
        return groups if any(group for group, _ in groups) else []

    def width(self, column: int) -> int:
        """The characters in a column's longest cell or heading."""
        return max(
            [len(self.headings[column].text), *(len(row.cells[column]) for row in self.rows)]
        )

    def panels(self, characters: int, gap: int = 2, widest_stub: int = 40) -> list["TextTable"]:
        """Cut into tables of about this width, each with the labels, keeping groups together."""
        stubs = list(range(self.stubs))
        room = characters + gap - sum(min(self.width(stub), widest_stub) + gap for stub in stubs)

        def fits(columns: list[int]) -> bool:
            return sum(self.width(column) + gap for column in columns) <= room

        panels: list[list[int]] = [[]]
        numbers = range(self.stubs, len(self.headings))
        for _, members in groupby(numbers, lambda column: self.headings[column].group):
            group = list(members)
            for place, column in enumerate(group):
                if panels[-1] and not fits(panels[-1] + ([column] if place else group)):
                    panels.append([])
                panels[-1].append(column)
        return [self.select(stubs + columns) for columns in panels]

    def select(self, columns: Sequence[int]) -> "TextTable":
        """The table with these columns alone, in this order."""
        rows = []
        for row in self.rows:
            best = frozenset(new for new, old in enumerate(columns) if old in row.best)
            rows.append(replace(row, cells=[row.cells[column] for column in columns], best=best))
        return replace(self, headings=[self.headings[column] for column in columns], rows=rows)


def headings(*texts: str, group: str = "") -> list[Heading]:
    return [Heading(text, group) for text in texts]
