"""Reading the outcome, and deciding which of its two values is the positive one."""

import numpy as np

from cgain.schema import Flags, Values
from cgain.tables.categories import find_categories, level_positions, read_levels
from cgain.tables.cells import Cells
from cgain.tables.text import TRUTH, category_key, looks_numeric
from cgain.tables.wording import counted, excerpt

FEW_EVENTS = 20


def read_outcome(cells: Cells, positive: str | None) -> tuple[Values, tuple[str, str]]:
    """1, 0 or NaN for each row, and the spellings of the negative and the positive value."""
    wording, found = cells.rules.wording, find_categories(cells)
    found.sort(key=lambda category: -category.rows)
    listed = ", ".join(f'"{excerpt(c.spelling)}"' for c in found[:5]) + ", …" * (len(found) > 5)
    if len(found) < 2:
        held = f"only the value {listed}" if found else "no values"
        raise cells.table.error(f'the outcome "{cells.name}" has {held}. It needs two.')
    if len(found) > 2:
        third = np.isnan(read_levels(cells, (found[0].spelling, found[1].spelling))) & ~cells.gap
        raise cells.error(
            third,
            f"is one of {len(found):,} outcome values ({listed}), and there must be two. Recode "
            "them or, to leave out the rows with this one, use "
            + wording.missing(f"{cells.name}={cells.first(third)}"),
        )
    levels = (found[0].spelling, found[1].spelling)
    if positive is None:
        position = _evident_positive(levels)
        cause = "it is not evident which is the positive one"
    else:
        position = level_positions(levels).get(category_key(positive))
        cause = f'"{positive}" is neither'
    if position is None:
        raise cells.table.error(
            f'the outcome "{cells.name}" has the values {listed}, and {cause}. '
            f"Name it, as in {wording.option('positive', levels[1])}"
        )
    ordered = (levels[1 - position], levels[position])
    return read_levels(cells, ordered)[cells.by_row], ordered


def _evident_positive(levels: tuple[str, str]) -> int | None:
    keys = [category_key(level) for level in levels]
    for position, key in enumerate(keys):
        other = keys[1 - position]
        # Beside 2, a 1 means "no" as often as "yes".
        if TRUTH.get(key) and (other in ("0", "-1") or not looks_numeric(other)):
            return position
    return None


def scarcity_notes(outcome: Flags) -> list[str]:
    rarer = int(min(outcome.sum(), (~outcome).sum()))
    note = f"The rarer outcome is in only {counted(rarer, 'row')}: too few for risks to rely on."
    return [note] * (rarer < FEW_EVENTS)
