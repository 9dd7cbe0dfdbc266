"""A column's categories: which there are, and which one each cell holds."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from cgain.schema import MIN_CELL, Indices, Values
from cgain.tables.cells import Cells
from cgain.tables.text import OPPOSITES, TRUTH, category_key, looks_numeric

_INITIALS = {"m", "f", "w", "x", "u", *TRUTH}  # of the sexes, and ticks


@dataclass(frozen=True)
class Category:
    """The cells that share a key, with the rows that hold each of its spellings."""

    key: str
    spelling: str  # the commonest
    rows: int
    spellings: Counter[str]


def find_categories(cells: Cells) -> list[Category]:
    """In an order that depends on neither spelling nor row order; `no` comes before `yes`."""
    keys = {position: cells.keys[position] for position in np.flatnonzero(cells.counts)}
    if set(keys.values()) <= TRUTH.keys() and not cells.entry.exact:
        keys = {position: str(int(TRUTH[key])) for position, key in keys.items()}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for position, key in keys.items():
        written = cells.keys if cells.column.is_number else cells.distinct.spellings
        spellings[key][written[position]] += int(cells.counts[position])
    return [
        Category(key, _commonest(seen, bool(cells.entry.exact)), seen.total(), seen)
        for key, seen in sorted(spellings.items(), key=lambda item: _order(item[0]))
    ]


def _commonest(seen: Counter[str], exact: bool) -> str:
    spelling = min(seen, key=lambda text: (-seen[text], text))
    is_code = exact or spelling.isdigit()  # keeps its zeros
    return category_key(spelling) if looks_numeric(spelling) and not is_code else spelling


def _order(key: str) -> tuple[float, str]:
    return float(key.replace(",", ".")) if looks_numeric(key) else np.inf, key


def spelling_matters(categories: list[Category]) -> bool:
    """Whether spellings that would be one category seem to be several: AA and Aa, 2.1 and 2.10."""
    if all(category.key in _INITIALS for category in categories):
        return False
    common = [
        [text for text, rows in each.spellings.items() if rows >= max(MIN_CELL, each.rows / 50)]
        for each in categories
    ]
    variants = [spellings for spellings in common if len(spellings) > 1]
    words = [each for each in variants if not looks_numeric(each[0])]
    # A column in which Ward is also ward was typed without care for case.
    return any(_differ_as_codes(c) for c in categories) or (
        bool(words) and not any(map(_differ_as_words, words))
    )


def _differ_as_codes(category: Category) -> bool:
    """Spreadsheets interchange 1, 01 and 1.0. They do not add a zero to 250.1."""
    if not looks_numeric(category.key) or len(category.spellings) < 2:
        return False
    return not all(re.fullmatch(r"\d+([.,]0)?", text) for text in category.spellings)


def _differ_as_words(spellings: list[str]) -> bool:
    letters = [re.sub(r"[\W\d]", "", text) for text in spellings]
    usual = all(text.islower() or text.isupper() or text.istitle() for text in spellings)
    is_word = len(set(letters[0].lower())) > 2 or any(map(str.isdigit, spellings[0]))
    if category_key(spellings[0]) in TRUTH:
        return True
    return len(set(letters)) == 1 or (is_word and (usual or " " in spellings[0]))


def both_sides(spelling: str) -> tuple[str, str]:
    """The blank and the mark of a tick box that is marked in this way."""
    return next((pair for pair in OPPOSITES if category_key(spelling) == pair[1]), ("no", spelling))


def level_positions(levels: tuple[str, ...]) -> dict[str, int]:
    """Each category key's position. Levels that mean no and yes take every such spelling."""
    positions = {category_key(level): position for position, level in enumerate(levels)}
    if positions.keys() <= TRUTH.keys():
        by_truth = {TRUTH[key]: position for key, position in positions.items()}
        return {word: by_truth[truth] for word, truth in TRUTH.items() if truth in by_truth}
    return positions


def read_levels(cells: Cells, levels: tuple[str, ...]) -> Values:
    """Each distinct value's position in `levels`; NaN for a gap or for another category."""
    positions = level_positions(levels)
    if cells.entry.exact:  # a stored number has lost its spelling
        loosely = positions if cells.column.is_number else {}
        positions = loosely | {level: position for position, level in enumerate(levels)}
    return np.where(cells.gap, np.nan, [positions.get(key, np.nan) for key in cells.keys])


def shared_categories(
    cells: Cells, categories: list[Category], patients: Indices | None
) -> list[Category]:
    """Those that enough patients share to be levels."""
    shared = [category for category in categories if category.rows >= MIN_CELL]
    if patients is None or not shared:
        return shared
    levels = read_levels(cells, tuple(c.spelling for c in shared))[cells.by_row]
    sharing = count_patients(levels, patients, len(shared))
    return [c for c, count in zip(shared, sharing, strict=True) if count >= MIN_CELL]


def count_patients(levels: Values, patients: Indices | None, size: int) -> Indices:
    """How many patients hold each of `size` levels."""
    known = ~np.isnan(levels)
    held = levels[known].astype(np.int64)
    if patients is not None:
        held = np.unique(patients[known] * size + held) % size
    return np.bincount(held, minlength=size)
