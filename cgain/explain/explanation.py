"""All three answers, for a table of patients."""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cgain.errors import InputError
from cgain.explain.contributions import baseline, contributions
from cgain.explain.ordering import mainly_ordering
from cgain.explain.orders import Order, covered
from cgain.explain.ranges import ranges
from cgain.explain.worths import worths
from cgain.saved.draws import generator_of
from cgain.saved.model import SavedModel
from cgain.schema import Flags, Values

FIRST_CELLS = 2000  # explained before the time for the rest is estimated
WORTH_SAYING = 20  # seconds


@dataclass(frozen=True, eq=False)
class Explanation:
    """The answers, each with a row for each of `values`."""

    saved: SavedModel
    values: Values
    orders: Sequence[Order]
    level: float
    baseline: float
    risk: Values
    contributions: Values
    ranges: Values  # once the orderable gaps are measured
    worths: Values  # (rows, orders), NaN for an order that would tell nothing new
    unanswered: str  # why `ranges` and `worths` are all NaN, if they are

    @cached_property
    def by_ordering(self) -> Flags:
        """The values whose contribution comes mainly from their having been ordered."""
        if self.unanswered:
            return np.zeros(self.values.shape, bool)
        return mainly_ordering(self.saved, self.values, self.contributions)

    @cached_property
    def priorities(self) -> Values:
        """Each order's worth for each unit of its cost; 0 where it would tell nothing."""
        return np.nan_to_num(self.worths / [order.cost for order in self.orders])

    @cached_property
    def next_tests(self) -> np.ndarray:
        """Each row's best order, or -1 if none would move its risk."""
        return np.column_stack([np.full(len(self.risk), 1e-12), self.priorities]).argmax(1) - 1

    @property
    def orders_everything(self) -> bool:
        """Whether every feature counts as a test, as it does unless the tests are named."""
        return bool(covered(self.orders, self.values.shape[1]).all())

    @property
    def has_costs(self) -> bool:
        """Whether they bear on the order of the tests."""
        return any(order.cost != 1 for order in self.orders)


def explain_rows(
    saved: SavedModel,
    values: Values,
    gaps: Flags,
    orders: Sequence[Order],
    level: float,
) -> Explanation:
    """`gaps` could be measured. A long run soon says on standard error how long it will take."""
    (rows, width), unanswered = values.shape, ""
    try:
        generator_of(saved)
    except InputError as error:
        unanswered = str(error)
    why, orderable = np.empty(values.shape), gaps & covered(orders, width)
    ends, moves = np.full((rows, 2), np.nan), np.full((rows, len(orders)), np.nan)

    def answer(part: slice) -> None:
        why[part] = contributions(saved, values[part])
        if not unanswered:
            ends[part] = ranges(saved, values[part], orderable[part], level)
            moves[part] = worths(saved, values[part], gaps[part], orders)

    first, started = min(FIRST_CELLS // width + 1, rows), time.perf_counter()
    answer(slice(first))
    if rows > first:
        _announce((time.perf_counter() - started) * (rows - first) / first)
        answer(slice(first, None))
    risk, start = saved.risk(values), baseline(saved)
    return Explanation(saved, values, orders, level, start, risk, why, ends, moves, unanswered)


def _announce(seconds: float) -> None:
    if seconds >= WORTH_SAYING:
        span = f"{seconds / 60:.0f} minutes" if seconds >= 90 else f"{round(seconds, -1):g} seconds"
        print(f"This will take about {span}.", file=sys.stderr)
