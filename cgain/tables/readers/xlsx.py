"""What the workbook library does not tell of an .xlsx file: how cells are laid out and shown."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from itertools import product
from string import ascii_uppercase
from xml.etree.ElementTree import Element, fromstring

from cgain.tables.limits import check_size

_LETTERS = ["".join(p).encode() for n in (1, 2, 3) for p in product(ascii_uppercase, repeat=n)]
_COLUMN = {letters: position for position, letters in enumerate(_LETTERS)}
_PLACE = rb"([A-Z]{1,3})(\d+)"
_FILLED_CELL = re.compile(rb'(<(?:\w+:)?c [^>]*?\br=")' + _PLACE + rb'(?="[^>/]*>)')
_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:' + _PLACE)
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) ([^>]*\bhidden="(?:1|true)"[^>]*)>')
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # in a number format


@dataclass
class Layout:
    """Of one sheet. Rows and columns are counted from 0, as they stand in the user's file."""

    rows: list[int] | None = None  # that are left, if the empty ones were cut out
    columns: list[int] | None = None
    percent_cells: list[tuple[int, int]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


def survey(source: str, content: bytes) -> tuple[bytes, dict[str, Layout]]:
    """The workbook with its sparse sheets closed up, and each sheet's layout.

    The library gives memory to every cell up to the last, so one stray cell could cost gigabytes.
    """
    if not content.startswith(b"PK"):
        return content, {}
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        check_size(f"{source}, unpacked", size=sum(part.file_size for part in book.infolist()))
        percent_styles, layouts, closed_up = _percent_styles(book), {}, {}
        for name, part in _sheet_parts(book).items():
            xml = book.read(part)
            layouts[name] = layout = _layout(xml, percent_styles)
            if _may_be_sparse(xml):
                closed_up[part] = _close_up(xml, layout)
        if not closed_up:
            return content, layouts
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as changed:
            for part in dict.fromkeys(book.namelist()):
                changed.writestr(part, closed_up.get(part) or book.read(part))
        return copy.getvalue(), layouts


def _elements(book: zipfile.ZipFile, part: str, path: str) -> list[Element]:
    return fromstring(book.read(part)).findall(path) if part in book.namelist() else []


def _sheet_parts(book: zipfile.ZipFile) -> dict[str, str]:
    parts = {
        link.get("Id"): "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/")
        for link in _elements(book, "xl/_rels/workbook.xml.rels", "*")
    }
    return {
        sheet.get("name", ""): parts[link]
        for sheet in _elements(book, "xl/workbook.xml", "{*}sheets/*")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and parts.get(link) in book.namelist()
    }


def _percent_styles(book: zipfile.ZipFile) -> list[bytes]:
    codes: dict[str | None, str] = {"9": "0%", "10": "0.00%"}  # built in
    for custom in _elements(book, "xl/styles.xml", "{*}numFmts/*"):
        codes[custom.get("numFmtId")] = _LITERAL.sub("", custom.get("formatCode", ""))
    styles = enumerate(_elements(book, "xl/styles.xml", "{*}cellXfs/*"))
    return [b"%d" % place for place, style in styles if "%" in codes.get(style.get("numFmtId"), "")]


def _layout(xml: bytes, percent_styles: list[bytes]) -> Layout:
    layout = Layout()
    if percent_styles:
        styled = rb'c (?=[^>]*\bs="(?:%b)")[^>]*?\br="%b"' % (b"|".join(percent_styles), _PLACE)
        found = re.findall(styled, xml)
        layout.percent_cells = [(int(row) - 1, _COLUMN[letters]) for letters, row in found]
    for tag, attributes in _HIDDEN.findall(xml) if b"hidden=" in xml else ():
        places = [int(n) - 1 for n in re.findall(rb'\b(?:r|min|max)="(\d+)"', attributes)]
        if tag == b"row":
            layout.hidden_rows.update(places)
        elif places:
            layout.hidden_columns.update(range(min(places), min(max(places) + 1, len(_LETTERS))))
    return layout


def _may_be_sparse(xml: bytes) -> bool:
    last = _DIMENSION.search(xml[:5000])
    return last is None or (_COLUMN[last[1]] + 1) * int(last[2]) > len(xml)


def _close_up(xml: bytes, layout: Layout) -> bytes:
    """The sheet without its empty rows and columns, which `layout` then tells of."""
    rows, columns = set(), set()
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[2])
        rows.add(cell[3])
    if not rows:  # its cells do not state their places, so each follows the last
        return xml
    layout.rows = sorted(int(row) - 1 for row in rows)
    layout.columns = sorted(_COLUMN[letters] for letters in columns)
    new_row = {row: b"%d" % number for number, row in enumerate(sorted(rows, key=int), 1)}
    new_column = dict(zip((_LETTERS[column] for column in layout.columns), _LETTERS, strict=False))
    return _FILLED_CELL.sub(lambda cell: cell[1] + new_column[cell[2]] + new_row[cell[3]], xml)
