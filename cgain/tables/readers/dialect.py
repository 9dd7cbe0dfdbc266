"""How a text separates its cells, and how its header lines up with its rows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from cgain.tables.readers.header import HEAD_ROWS
from cgain.tables.text import fold

_SAMPLE_CHARACTERS = 100_000
_LONG_RUN = re.compile(r'([^,;\t|"\n]{40})[^,;\t|"\n]+')  # the sniffer is quadratic in its length
# R's write.table separates by spaces, and quotes its header or has no other separator.
_SPACED = re.compile(r'"[^"\n]*"( "[^"\n]*")+\n|([^\s,;|"]+( [^\s,;|"]+){2,}\n)+\Z')


@dataclass(frozen=True)
class Dialect:
    """How a text separates its cells."""

    delimiter: str
    padded: bool = False  # a space comes between a delimiter and a quotation mark


def sniff(lines: Iterable[str]) -> Dialect:
    """From the first lines. The delimiter is a comma unless they show another."""
    sample = ""
    for line in islice(filter(str.strip, lines), HEAD_ROWS):
        sample += line[:_SAMPLE_CHARACTERS].replace("\0", "").rstrip("\r\n") + "\n"
        if len(sample) > _SAMPLE_CHARACTERS:
            break
    if _SPACED.match(sample):
        return Dialect(" ")
    delimiter = ","
    if re.search(r"[;\t|]", sample):  # else there is no choice, and loading the sniffer is slow
        import clevercsv

        found = clevercsv.Sniffer().sniff(_LONG_RUN.sub(r"\1", sample), delimiters=",;\t|")
        delimiter = (found and found.delimiter) or ","
    return Dialect(delimiter, bool(re.search(f'[{delimiter}] "[^"{delimiter}\n]', sample)))


def fit_header(header: list[str], body: Sequence[list[str]], first_line: str) -> list[str]:
    """The header at the rows' usual width, where the difference has an ordinary cause.

    `first_line` is the first of the rows as it was written.
    """
    if not body:
        return header
    width = Counter(map(len, body)).most_common(1)[0][0]
    surplus = header[width:] + [cell for cells in body for cell in cells[len(header) :]]
    if not any(map(str.strip, surplus)):  # trailing separators
        return (header + [""] * width)[:width]
    if width == len(header) + 1 and _has_row_names(header, body, first_line):
        return ["", *header]
    return header


def _has_row_names(header: list[str], body: Sequence[list[str]], first_line: str) -> bool:
    """R starts each row with a name of its own, quoted or a number, and gives it no header."""
    names = [cells[0] for cells in body]
    seconds = {tuple(cells[1:2]) for cells in body}
    if fold(header[0]).endswith("id") and len(seconds) < len(body) / 2:
        return False  # the names are the identifiers, and the header lacks some other cell
    if first_line.startswith('"'):
        return len(set(names)) == len(names)
    return all(map(str.isdecimal, names)) and all(int(a) < int(b) for a, b in pairwise(names))
