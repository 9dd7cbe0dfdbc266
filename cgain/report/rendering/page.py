"""What a page holds, and that as one self-contained HTML file."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, Template

from cgain.report.rendering.table import TextTable


@dataclass(frozen=True)
class Picture:
    """A rendered figure: a PNG for the page, and a PDF for print."""

    name: str  # of its files
    title: str
    caption: str
    png: bytes
    pdf: bytes


@dataclass(frozen=True)
class Paragraph:
    """Plain text, after its `topic` in bold if it has one."""

    text: str
    topic: str = ""


@dataclass(frozen=True)
class Command:
    """A shell command, set apart for copying."""

    text: str


Item = TextTable | Picture | Paragraph | Command


@dataclass(frozen=True)
class Chapter:
    """Its headline and paragraphs open the page. Sections that hold only None are left out."""

    title: str
    headline: str
    paragraphs: Sequence[str]
    sections: Mapping[str, Sequence[Item | None]]
    simulated: bool = False

    @property
    def items(self) -> dict[str, list[Item]]:
        """The sections that hold something. If the data is simulated, each table says so."""
        return {
            title: [
                replace(item, simulated=self.simulated) if isinstance(item, TextTable) else item
                for item in filter(None, items)
            ]
            for title, items in self.sections.items()
            if any(items)
        }


@dataclass(frozen=True)
class Page:
    """A report: each chapter's summary, then any notices, then each chapter's sections."""

    title: str
    kicker: str  # the small line above the title; the same for every page of one command
    chapters: Sequence[Chapter]
    notices: Sequence[Item] = ()  # follow the chapters' summaries
    footer: str = ""


def to_html(page: Page) -> str:
    """The whole page, with its style and its figures inside it."""
    filters = {
        "base64": lambda content: base64.b64encode(content).decode(),
        "kind": lambda item: type(item).__name__,
    }
    return template("cgain.report.rendering", "report.html.j2", filters).render(page=page)


def template(package: str, name: str, filters: Mapping[str, Callable[..., Any]]) -> Template:
    """One of a package's templates. It escapes all that it is given, and may include report.css."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("cgain.report.rendering")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(filters)
    return environment.get_template(name)
