"""What a page holds, and that as one self-contained HTML file."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from cgain.report.rendering.table import TextTable


@dataclass(frozen=True)
class Picture:
    name: str  # of its files
    title: str
    caption: str
    png: bytes
    pdf: bytes


@dataclass(frozen=True)
class Paragraph:
    text: str
    topic: str = ""


@dataclass(frozen=True)
class Command:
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
        sections = self.sections.items()
        return {title: list(filter(None, items)) for title, items in sections if any(items)}


@dataclass(frozen=True)
class Page:
    title: str
    kicker: str  # the small line above the title; the same for every page of one command
    chapters: Sequence[Chapter]
    notices: Sequence[Item] = ()  # follow the chapters' summaries
    footer: str = ""


def to_html(page: Page) -> str:
    loader = PackageLoader("cgain.report.rendering")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["kind"] = lambda item: type(item).__name__
    return environment.get_template("report.html.j2").render(page=page)
