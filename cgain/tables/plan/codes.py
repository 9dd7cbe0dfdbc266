"""Numbers that stand for a gap, such as 999 in a column of body-mass indices."""

import re

import numpy as np

from cgain.schema import MIN_CELL, Indices, Values
from cgain.tables.cells import Cells
from cgain.tables.numbers import matching
from cgain.tables.plan.answers import Answer
from cgain.tables.plan.questions import Question
from cgain.tables.plan.shapes import is_mostly_words
from cgain.tables.text import number_text
from cgain.tables.wording import counted

# One digit repeated, with perhaps another at the end: 9, 88, 997, 99.9.
_CODE = re.compile(r"-?([6-9]|([5-9])\2|([1-9])\3{2,}|9{2,}[5-8]|9+\.9+|9{2,}\.0*9+)|-[1-9]0*")
_NEAR = 5  # the values that a spike is compared with


def sorted_values(cells: Cells, numbers: Values) -> tuple[Values, Indices]:
    """The column's distinct numbers, and the rows that hold each."""
    values, places = np.unique(numbers[~cells.gap], return_inverse=True)
    return values, np.bincount(places, cells.counts[~cells.gap]).astype(np.int64)


def find_codes(cells: Cells, values: Values, counts: Indices) -> tuple[str, ...]:
    """The values that look like codes and stand apart, unless they are stated to be real."""
    real = cells.among(cells.entry.values)
    if not cells.column.is_number and len(values) <= 4 * _NEAR:  # 07 is a label
        real = real | matching(cells.text, r"^0\d$")
    codes = map(number_text, _suspects(values, counts))
    return tuple(code for code in codes if (cells.among([code]) & ~real).any())


def codes_among_words(cells: Cells) -> tuple[str, ...]:
    """Such as -999 beside yes and no."""
    if not is_mostly_words(cells):
        return ()
    flagged = matching(cells.text, r"^-9{2,}$") & ~cells.gap & ~cells.among(cells.entry.values)
    return tuple(dict.fromkeys(cells.text.filter(flagged).to_pylist()))


def gap_word_among_words(cells: Cells) -> str | None:
    """Na, or an NA beside blanks, which may be sodium or noradrenaline."""
    if is_mostly_words(cells):
        for place in np.flatnonzero(matching(cells.text, "^na$") & cells.gap):
            word = cells.distinct.spellings[place]
            if (word == "Na" or cells.distinct.empty.any()) and not cells.entry.missing:
                return word
    return None


def ask_about_codes(cells: Cells, codes: tuple[str, ...]) -> Question:
    """Whether these values mark gaps. The safe answer is that they do."""
    rows = counted(cells.counts[cells.among(codes)].sum(), "cell")
    return Question(
        cells.name,
        f"has {' or '.join(codes)} in {rows}, apart from its other values, as a code would be.",
        (Answer("that marks a gap", "missing", codes), Answer("it is real", "values", codes)),
        safe="These cells are read as gaps.",
    )


def _suspects(values: Values, counts: Indices) -> list[float]:
    low = _outermost(values, counts)
    high = len(values) - _outermost(values[::-1], counts[::-1])
    for start, stop in ((low, high), (low, len(values)), (0, high)):
        if 2 <= stop - start < len(values):
            break
    else:
        return _spikes(values, counts)
    below = _apart(-values[:stop][::-1], counts[:stop][::-1], start)
    above = _apart(values[below:], counts[below:], len(values) - stop)
    rest = slice(below, len(values) - above)
    return [*values[:below], *_spikes(values[rest], counts[rest]), *values[rest.stop :]]


def _outermost(values: Values, counts: Indices) -> int:
    """How many in a row, from the first, are written like codes or are common and very far."""
    if len(values) > 4 * _NEAR and counts[0] >= MIN_CELL and values[0]:
        first = int(abs(values[0] - values[1]) > 3 * abs(values[1] - values[-1]))
    else:
        first = 0
    places = range(first, len(values))
    return next((p for p in places if not _CODE.fullmatch(number_text(values[p]))), len(values))


def _apart(values: Values, counts: Indices, most: int) -> int:
    """How many of the last `most` values are cut off from those before them."""
    for size in range(most, 0, -1):
        rest, code, cells = values[:-size], values[-size], counts[-size:].sum()
        if len(rest) < 2 or counts[:-size].sum() < 2 * MIN_CELL:
            continue
        step = code - rest[-1]
        is_far = step >= max(np.ptp(rest), 3 * np.diff(rest[-_NEAR:]).min())
        if is_far and (cells > 1 or abs(code) >= 99):
            return size
        near = rest[-_NEAR:]
        is_detached = step >= 3 * np.diff(near).mean()
        is_spike = cells >= max(MIN_CELL, 3 * counts[:-size][-_NEAR:].mean())
        is_spike |= cells >= MIN_CELL and step >= 10 * np.diff(near).mean()
        # The values are mirrored for the low end: there, the codes alone may be negative.
        changes_sign = code > 0 >= rest[-1] and (size == 1 or is_detached)
        if len(rest) > 10 and sum([is_detached, is_spike, changes_sign]) >= 2 and cells > 1:
            return size
    return 0


def _spikes(values: Values, counts: Indices) -> list[float]:
    """Codes in the midst of the range, such as 999 among creatine kinases."""
    found, whole = [], values % 1 == 0  # whole numbers are commoner than their neighbours anyway
    values, counts = values[whole], counts[whole]
    for place in np.flatnonzero(counts >= 2 * MIN_CELL) if len(values) > 4 * _NEAR else ():
        if re.fullmatch(r"-?([89])\1+", number_text(values[place])):
            near = counts[max(place - _NEAR, 0) : place + _NEAR + 1]
            is_common = abs(values[place]) > 99 or counts[place] > counts.sum() / 30
            if is_common and counts[place] >= 4 * np.sort(near)[-2]:
                found.append(float(values[place]))
    return found


def has_spike_at_zero(values: Values, counts: Indices) -> bool:
    """Zeros far below every other value, as where 0 is entered for a test that was not done."""
    if len(values) <= 4 * _NEAR or values[0] != 0 or counts[0] < MIN_CELL:
        return False
    return bool(values[1] > (values[len(values) // 2] - values[1]) / 4)
