"""What can be ordered for a patient: single columns and panels, each at a cost."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from cgain.errors import InputError, no_such, require
from cgain.schema import Flags, Schema
from cgain.tables.text import fold, tidy


@dataclass(frozen=True)
class Order:
    """A test, which gives a result for each of its columns."""

    name: str
    columns: tuple[int, ...]
    cost: float = 1.0


def read_orders(
    schema: Schema,
    orderable: Sequence[str] | None = None,
    panels: Mapping[str, Sequence[str]] | None = None,
    costs: Mapping[str, float] | None = None,
) -> list[Order]:
    """The panels, and the `orderable` columns: by default, all that are in no panel."""
    names, orders = [column.name for column in schema], []
    for name, members in (panels or {}).items():
        columns = sorted({_place(member, names, "feature") for member in members})
        require(bool(columns), f'The panel "{name}"', members, "at least one column")
        orders.append(Order(name, tuple(columns)))
    if orderable is None:
        single = set(range(len(names))).difference(*(order.columns for order in orders))
    else:
        single = {_place(name, names, "feature") for name in orderable}
    if both := {names[column] for column in single}.intersection(panels or {}):
        raise InputError(f'"{min(both)}" names both a panel and a column. Rename the panel.')
    orders += [Order(names[column], (column,)) for column in sorted(single)]
    for name, cost in (costs or {}).items():
        fits = isinstance(cost, Real) and 0 < float(cost) < math.inf
        require(fits, f'The cost of "{name}"', cost, "a number above 0")
        place = _place(name, [order.name for order in orders], "panel or single test")
        orders[place] = replace(orders[place], cost=float(cost))
    return orders


def covered(orders: Sequence[Order], width: int) -> Flags:
    """For each column, whether some order gives its result."""
    return np.isin(np.arange(width), [column for order in orders for column in order.columns])


def _place(name: str, known: list[str], kind: str) -> int:
    """As for a table's columns: exactly this name or, failing that, this name in another case."""
    for key in (tidy, fold):
        if len(found := [place for place, own in enumerate(known) if key(own) == key(name)]) == 1:
            return found[0]
    raise no_such(kind, name, known)
