"""Hiding cells on top of a table's real gaps.

Every observed cell that may be hidden draws logistic noise, to which MAR and MNAR add the rank
of the value that drives it. The cells with the highest sums are hidden. That is a logistic model
of missingness, with its intercept set to meet the rate exactly; and what is hidden at one rate
is also hidden at every higher one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cgain.data.splitting.settings import MissingSettings
from cgain.errors import InputError
from cgain.schema import Flags, Values

STRENGTH = 4.0  # the log odds of being hidden, from a driver's lowest value to its highest
DRIVER_SHARE = 0.2  # of the columns, which MAR leaves whole


@dataclass(frozen=True, eq=False)
class Hiding:
    """One rule for hiding cells, set from the training rows and applied to any rows."""

    missing: MissingSettings
    counted: Flags  # the columns whose observed cells the rate is a share of
    exposed: Flags  # the columns that lose cells: `counted`, less MAR's drivers
    drivers: dict[int, int]  # column -> the column whose value makes it likelier to be hidden
    ladders: dict[int, Values]  # driver -> its sorted training values

    def choose_cells(self, values: Values, stream: Sequence[int] = ()) -> Flags:
        """The cells to hide. Each `stream` has random numbers of its own."""
        hidden = np.zeros(values.shape, dtype=bool)
        if self.missing.rate == 0:
            return hidden
        observed = ~np.isnan(values)
        candidates = np.flatnonzero(observed & self.exposed)
        total = np.count_nonzero(observed & self.counted)
        count = round(self.missing.rate * total)
        if count > len(candidates):
            raise InputError(
                f"missing.rate={self.missing.rate} cannot be reached with mar: the columns that "
                f"drive the hiding stay whole, which leaves {len(candidates) / total:.1%} of the "
                "observed cells. Lower the rate, or use mcar or mnar."
            )
        seed = np.random.SeedSequence(self.missing.seed, spawn_key=(1, *stream))
        score = np.random.default_rng(seed).logistic(size=values.shape)
        ranks = {d: _rank(values[:, d], ladder) for d, ladder in self.ladders.items()}
        for column, driver in self.drivers.items():
            score[:, column] += STRENGTH * ranks[driver]
        if count:
            highest = np.argpartition(score.ravel()[candidates], -count)[-count:]
            hidden.flat[candidates[highest]] = True
        return hidden


def plan_hiding(training: Values, hideable: Flags | None, missing: MissingSettings) -> Hiding:
    """The rule for these settings. `hideable` marks the columns that may lose cells."""
    counted = np.ones(training.shape[1], dtype=bool) if hideable is None else hideable
    exposed = counted.copy()
    drivers: dict[int, int] = {}
    if missing.rate and not counted.any():
        raise InputError(
            f"missing.rate={missing.rate} cannot be reached: no column that may be hidden is left."
        )
    if missing.rate and missing.mechanism == "mnar":
        drivers = {column: column for column in np.flatnonzero(counted).tolist()}
    elif missing.rate and missing.mechanism == "mar":
        whole = _choose_drivers(training, counted, missing.seed)
        exposed[whole] = False
        driven = np.flatnonzero(exposed).tolist()
        drivers = {column: whole[turn % len(whole)] for turn, column in enumerate(driven)}
    ladders = {d: np.sort(training[~np.isnan(training[:, d]), d]) for d in set(drivers.values())}
    return Hiding(missing, counted, exposed, drivers, ladders)


def _choose_drivers(training: Values, hideable: Flags, seed: int) -> list[int]:
    """The columns that MAR's gaps depend on: ones that vary, and if possible are mostly known."""
    columns = training.shape[1]
    varies = np.fmax.reduce(training, axis=0) > np.fmin.reduce(training, axis=0)
    if columns < 2 or not varies.any():
        raise InputError(
            "missing.mechanism=mar needs two features, one of which varies, since one column's "
            "values decide another's gaps. Use mcar or mnar."
        )
    mostly_known = varies & (np.isnan(training).mean(axis=0) <= 0.5)
    usable = mostly_known if mostly_known.any() else varies
    order = np.random.default_rng(seed).permutation(columns)
    if (usable & ~hideable).any():  # these stay whole anyway
        return order[(usable & ~hideable)[order]].tolist()
    return order[usable[order]][: max(1, round(DRIVER_SHARE * columns))].tolist()


def _rank(values: Values, ladder: Values) -> Values:
    """Each value's mid-rank on the ladder, from -0.5 to 0.5; 0 for a gap."""
    if not len(ladder):
        return np.zeros(len(values))
    places = np.searchsorted(ladder, values, "left") + np.searchsorted(ladder, values, "right")
    return np.where(np.isnan(values), 0.0, places / (2 * len(ladder)) - 0.5)
