"""Values that never go together, such as a non-smoker's cigarettes. Normal scores blur these."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cgain.schema import MIN_CELL, Indices, Schema, Values

MOST = 128  # of the values that are looked at, and of the exclusions that are kept
LEAST_EXPECTED = 15  # patients, were the two columns unrelated
COMMON_SHARE = 0.2  # of a number's value, for it to exclude others


@dataclass(frozen=True, eq=False)
class Exclusions:
    """Where column `given` holds `value`, column `then` never lies from `low` to `high`."""

    given: Indices
    value: Values
    then: Indices
    low: Values
    high: Values

    @classmethod
    def find(cls, schema: Schema, values: Values, columns: Indices, fewest: int) -> Self:
        """A number's limit counts only if `fewest` rows lie on it, which marks a true edge."""
        numeric = np.array([schema[column].kind == "numeric" for column in columns], bool)
        cells = values.T[columns]
        states: list[tuple[int, int, float]] = []
        for place, own in enumerate(cells):
            distinct, counts = np.unique(own[~np.isnan(own)], return_counts=True)
            least = max(2 * fewest, COMMON_SHARE * counts.sum() if numeric[place] else 0)
            common = counts >= least
            states += zip(counts[common], [place] * common.sum(), distinct[common], strict=True)
        _, places, levels = np.array(sorted(states)[-MOST:]).reshape(-1, 3).T
        places = places.astype(int)
        flags, seen = cells[places] == levels[:, None], ~np.isnan(cells)
        numbers, found = numeric.nonzero()[0], []
        for place, level, rows in zip(places, levels, flags, strict=True):
            own, together = cells[numbers].compress(rows, 1), seen.compress(rows, 1).sum(1)
            rate = together / seen.compress(seen[place], 1).sum(1).clip(1)
            never = (~flags.compress(rows, 1).any(1)).nonzero()[0]
            spans = [(places[other], levels[other], levels[other]) for other in never]
            for edges, side in (
                (np.fmin.reduce(own, 1), -np.inf),
                (np.fmax.reduce(own, 1), np.inf),
            ):
                sharp = (own == edges[:, None]).sum(1) >= fewest
                for other, edge in zip(numbers[sharp], edges[sharp], strict=True):
                    beyond = np.nextafter(edge, side)
                    spans.append((other, min(beyond, side), max(beyond, side)))
            for other, low, high in spans:
                elsewhere = ((low <= cells[other]) & (cells[other] <= high) & seen[place]).sum()
                expected = elsewhere * rate[other]
                if other != place and expected >= LEAST_EXPECTED * fewest / MIN_CELL:
                    found.append((expected, columns[place], level, columns[other], low, high))
        _, given, value, then, low, high = np.array(sorted(found)[-MOST:]).reshape(-1, 6).T
        return cls(given.astype(int), value, then.astype(int), low, high)

    def broken(self, values: Values) -> Indices:
        """How many each row breaks. A gap breaks none."""
        given, then = values[:, self.given], values[:, self.then]
        return ((given == self.value) & (self.low <= then) & (then <= self.high)).sum(1)
