"""A column's categories: which there are, and which one each cell holds."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from cgain.schema import Indices, Values
from cgain.tables.cells import Cells
from cgain.tables.text import OPPOSITES, TRUTH, category_key, looks_numeric

# A value that fewer patients share could point to one of them, so it never becomes a level.
MIN_PATIENTS = 3


@dataclass(frozen=True)
class Category:
    key: str
    spelling: str  # the commonest
    rows: int


def find_categories(cells: Cells) -> list[Category]:
    """In an order that depends on neither spelling nor row order; `no` comes before `yes`."""
    keys = {position: cells.keys[position] for position in np.flatnonzero(cells.counts)}
    if set(keys.values()) <= TRUTH.keys():
        keys = {position: str(int(TRUTH[key])) for position, key in keys.items()}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for position, key in keys.items():
        spelling = cells.spellings[position]
        is_code = spelling.isdigit()  # keeps its leading zeros
        if looks_numeric(spelling) and not is_code:
            spelling = cells.keys[position]
        spellings[key][spelling] += int(cells.counts[position])
    return [
        Category(key, min(seen, key=lambda text: (-seen[text], text)), seen.total())
        for key, seen in sorted(spellings.items(), key=lambda item: _order(item[0]))
    ]


def _order(key: str) -> tuple[float, str]:
    return float(key.replace(",", ".")) if looks_numeric(key) else np.inf, key


def both_sides(spelling: str) -> tuple[str, ...]:
    """`no` and `yes` for either of them; any other word alone."""
    return next((pair for pair in OPPOSITES if category_key(spelling) in pair), (spelling,))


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
    return np.where(cells.gap, np.nan, [positions.get(key, np.nan) for key in cells.keys])


def shared_categories(cells: Cells, patients: Indices | None) -> list[Category]:
    categories = find_categories(cells)
    sharing = np.array([category.rows for category in categories])
    if patients is not None:
        levels = read_levels(cells, tuple(c.spelling for c in categories))[cells.by_row]
        known = ~np.isnan(levels)
        pairs = np.unique(patients[known] * len(categories) + levels[known].astype(np.int64))
        sharing = np.bincount(pairs % len(categories), minlength=len(categories))
    return [c for c, count in zip(categories, sharing, strict=True) if count >= MIN_PATIENTS]
