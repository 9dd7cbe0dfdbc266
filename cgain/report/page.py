"""The chapters as one self-contained HTML page."""

import base64
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from cgain.report.chapters import Chapter
from cgain.report.table import Table


def render_page(chapters: Sequence[Chapter], unfinished: Table | None) -> str:
    environment = Environment(
        loader=PackageLoader("cgain.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["kind"] = lambda item: type(item).__name__
    template = environment.get_template("report.html.j2")
    return template.render(chapters=chapters, unfinished=unfinished)
