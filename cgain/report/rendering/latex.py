"""A table as LaTeX. Whatever its cells hold stays text."""

import re
import unicodedata
from dataclasses import replace

from cgain.report.rendering.table import Row, TextTable
from cgain.tables.wording import printable

# What fits the text block of the `article` class at \scriptsize, so that only booktabs is needed.
CHARACTERS, ROWS, LABEL = 88, 48, 28
SIGNS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "[": "{[}",  # after \\, a bracket or a star would be read as an argument
    "*": "{*}",
    "-": "{-}",  # two would join into a dash
    "−": "$-$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "µ": r"$\mu$",
    "°": r"$^\circ$",
    "²": "$^2$",
    "³": "$^3$",
    "₂": "$_2$",
    "†": r"$\dagger$",
    "–": "--",
    "…": r"\ldots{}",
    "’": "'",
    "Δ": r"$\Delta$",
    **{sign: f"$\\{unicodedata.name(sign).split()[-1].lower()}$" for sign in "αβγδκμ"},
}
LETTERS = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßœłćčěńňřśšźżžőű"


def to_latex(table: TextTable) -> str:
    """One float for each page of rows, with the panels of a wide table one above another."""
    panels = table.panels(CHARACTERS, widest_stub=LABEL)
    per_page = max(ROWS // len(panels) - 2, 8)
    title, floats = _latex(table.title), []
    for start in range(0, len(table.rows), per_page):
        pieces = [replace(panel, rows=panel.rows[start : start + per_page]) for panel in panels]
        caption = rf"\caption{{{title}}}\label{{tab:{table.name}}}"
        if start:
            caption = rf"\addtocounter{{table}}{{-1}}\caption{{{title} (continued)}}"
        lines = [
            r"\begin{table}[htbp]",
            r"\centering\scriptsize\setlength{\tabcolsep}{3pt}",
            caption,
            "\n\\par\\medskip\n".join(map(_tabular, pieces)),
            rf"\par\smallskip\parbox{{\linewidth}}{{{_latex(' '.join(table.notes))}}}",
            r"\end{table}",
        ]
        floats.append("\n".join(lines))
    return "% Needs \\usepackage{booktabs}\n" + "\n\\clearpage\n".join(floats) + "\n"


def _tabular(table: TextTable) -> str:
    labels = (
        r"p{0.3\linewidth}" if table.width(stub) > LABEL else "l" for stub in range(table.stubs)
    )
    columns = "".join(labels) + "r" * (len(table.headings) - table.stubs)
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    if table.groups:
        spans = (rf"\multicolumn{{{span}}}{{c}}{{{_latex(group)}}}" for group, span in table.groups)
        lines.append(" & ".join(spans) + r" \\")
        last = 0
        for group, span in table.groups:
            last += span
            lines += [rf"\cmidrule(lr){{{last - span + 1}-{last}}}"] if group else []
    lines += [_latex_row(Row([heading.text for heading in table.headings])), r"\midrule"]
    for place, row in enumerate(table.rows):
        lines += [r"\addlinespace", _latex_row(row)] if row.opens and place else [_latex_row(row)]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _latex_row(row: Row) -> str:
    cells = [
        rf"\textbf{{{c}}}" if i in row.best else c for i, c in enumerate(map(_latex, row.cells))
    ]
    return (r"\quad " if row.aside and cells[0] else "") + " & ".join(cells) + r" \\"


def _latex(text: str) -> str:
    def write(sign: str) -> str:
        if sign in SIGNS or sign.isascii() or sign.lower() in LETTERS:
            return SIGNS.get(sign, sign)
        # pdfLaTeX stops at a sign that it has no font for; XeLaTeX and LuaLaTeX take any.
        return rf"\ifdefined\Umathchar {sign}\else(U+{ord(sign):04X})\fi{{}}"

    written = "".join(map(write, unicodedata.normalize("NFC", printable(text))))
    return re.sub(r"\{-\}(?!\{-\})", "-", written)
