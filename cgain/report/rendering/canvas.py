"""The look that the figures share, and their way out as PNG and PDF."""

import io
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from cgain.report.rendering.page import Picture
from cgain.report.wording.phrases import SIMULATED
from cgain.tables.wording import printable

Style = dict[str, Any]  # keywords for matplotlib

WIDTH = 7.2  # inches: two columns of a journal
DPI = 200
GREY = "#6b6b6b"
# Okabe and Ito's colours, then Tol's; markers and dashes tell methods apart in greyscale too.
COLOURS = ("#882255", "#D55E00", "#56B4E9", "#000000", "#009E73", "#0072B2", "#E69F00", "#CC79A7")
MARKERS = "PosD^vXp*h<"
DASHES = ("-", "-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)))
OUTCOME_COLOURS = ("#0072B2", "#E69F00")
STYLE = {
    "text.parse_math": False,  # a $ in a feature's name is text
    "font.size": 8,
    "axes.titlesize": 9.5,  # not bold: each further face adds a third to the time of a PDF
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.8,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "legend.handlelength": 2.6,
    "pdf.fonttype": 42,  # journals ask for TrueType
}


@contextmanager
def house_style() -> Iterator[None]:
    """Within it, figures get the shared look, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def canvas(
    height: float, rows: int = 1, columns: int = 1, **grid: Any
) -> tuple[Figure, list[Axes]]:
    """A figure of the page's width and this height in inches, and its panels row by row."""
    figure = Figure(figsize=(WIDTH, height), dpi=DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure, list(figure.subplots(rows, columns, squeeze=False, **grid).flat)


def panel_grid(
    count: int, height: float, columns: int = 3, **grid: Any
) -> tuple[Figure, list[Axes]]:
    """A canvas with `count` panels, in rows that are each `height` inches high."""
    rows = -(-count // columns)
    figure, panels = canvas(height * rows, rows, min(count, columns), **grid)
    for axes in panels[count:]:
        axes.set_visible(False)
    return figure, panels[:count]


def line_style(place: int, **changes: Any) -> Style:
    """The colour, marker and dashes of the series in this place."""
    return {
        "color": COLOURS[place % len(COLOURS)],
        "marker": MARKERS[place % len(MARKERS)],
        "linestyle": DASHES[place % len(DASHES)],
        **changes,
    }


def legend_entry(label: str, **style: Any) -> Line2D:
    return Line2D([], [], label=printable(label), **style)


def short(text: str, width: int = 32) -> str:
    """On one line, and cut in the middle to this many characters."""
    text = printable(text)
    return text if len(text) <= width else f"{text[: width // 2]}…{text[-width // 2 + 1 :]}"


def label_rows(axes: Axes, labels: list[str]) -> None:
    """One row for each label, from the top down."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def wrapped(text: str, width: int = 30) -> str:
    return textwrap.fill(printable(text), width)


def to_picture(
    figure: Figure,
    name: str,
    title: str,
    caption: str,
    legend: Iterable[Artist] = (),
    heading: str = "",
    simulated: bool = False,
) -> Picture:
    """Finish a figure with its legend and any mark of simulated data, and render it."""
    if handles := list(legend):
        labels = [short(str(handle.get_label()), 100) for handle in handles]
        fit = max(1, 110 // (max(map(len, labels)) + 7))
        lines = -(-len(handles) // fit)
        figure.set_figheight(figure.get_figheight() + 0.18 * lines)
        figure.legend(handles, labels, loc="outside lower center", ncols=-(-len(handles) // lines))
    if simulated:
        heading = ". ".join(filter(None, [heading, SIMULATED]))
        caption = f"{SIMULATED} {caption}"
    if heading:
        figure.suptitle(heading, x=0.995, ha="right", color="#8a4b00", size=8)
    # The layout costs as much as drawing does, so it is worked out once for both formats.
    figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
    figure.set_layout_engine(None)
    png, pdf = io.BytesIO(), io.BytesIO()
    figure.savefig(png, format="png")
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return Picture(name, title, caption, png.getvalue(), pdf.getvalue())
