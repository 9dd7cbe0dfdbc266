"""A part of a chapter that also speaks in its summary."""

from dataclasses import dataclass, field

from cgain.report.rendering.page import Item


@dataclass(frozen=True)
class Section:
    """Sentences for the summary, and the section that bears them out."""

    sentences: list[str] = field(default_factory=list)
    items: list[Item | None] = field(default_factory=list)
