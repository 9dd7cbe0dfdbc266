"""How closely each of many columns goes with one outcome."""

from functools import cached_property

import numpy as np

from cgain.metrics import auroc, auroc_of_counts, auroc_variance_on_noise
from cgain.schema import Flags, Indices, Values

BINS = 32
FALSE_ALARMS = 0.001  # the chance that one rule fires on a table of noise
_TESTS_A_COLUMN = 10  # its regions overlap, and so count as fewer than they are


class Association:
    """Columns, (rows, columns) with NaN for gaps, against an outcome that has both classes.

    A region of a column is a set of its rows: those in one bin, in a tail, or with or without a
    value. Counts of regions are (columns, regions, 2), for the negative and the positive rows.
    """

    def __init__(self, values: Values, outcome: Flags) -> None:
        self.values, self.outcome = values, outcome
        self.sizes = np.bincount(outcome, minlength=2)

    @cached_property
    def bins(self) -> Indices:
        """(columns, rows): each cell's bin of ranks, and `BINS` for a gap. Ties share a bin.

        The classes weigh the same, so that the tail where a rare outcome lies has bins of its own.
        """
        order = np.argsort(self.values.T, axis=1)
        ranked = np.take_along_axis(self.values.T, order, 1)
        weight = (1 / self.sizes)[self.outcome.astype(int)][order] * ~np.isnan(ranked)
        upto = weight.cumsum(1)
        opens = np.ones(ranked.shape, bool)
        opens[:, 1:] = ranked[:, 1:] != ranked[:, :-1]
        first = np.maximum.accumulate(np.where(opens, upto - weight, 0), 1)
        last = np.minimum.accumulate(np.where(np.roll(opens, -1, 1), upto, 2)[:, ::-1], 1)[:, ::-1]
        middle = (first + last) / 2 / np.maximum(upto[:, -1:], 1e-12)
        bins = np.empty(ranked.shape, np.int64)
        np.put_along_axis(bins, order, np.where(np.isnan(ranked), BINS, middle * BINS), 1)
        return bins

    @cached_property
    def regions(self) -> dict[str, Indices]:
        """The counts of each kind of region."""
        shape = (len(self.bins), BINS + 1, 2)
        places = (self.bins + (BINS + 1) * np.arange(shape[0])[:, None]) * 2 + self.outcome
        counts = np.bincount(places.ravel(), minlength=np.prod(shape)).reshape(shape)
        each, gaps = counts[:, :BINS], counts[:, BINS:]
        return {
            "filled": self.sizes - gaps,
            "gaps": gaps,
            "low": each.cumsum(1),
            "high": each[:, ::-1].cumsum(1),
            "one": each,
        }

    @cached_property
    def auroc(self) -> Values:
        """Of each column's values, with its gaps in the middle; below 0.5 if low ones are worse."""
        middle = np.argmin(abs(self.bins - BINS // 2 + 0.25), axis=1)
        typical = np.nan_to_num(self.values[middle, np.arange(len(middle))])
        return auroc(self.outcome, np.where(np.isnan(self.values), typical, self.values).T)

    @cached_property
    def filled_auroc(self) -> Values:
        """Of each column's bins, in the rows that have a value."""
        controls, cases = self.regions["one"][:, ::-1].T
        return auroc_of_counts(cases, controls, tied=controls)

    @cached_property
    def strength(self) -> Values:
        """The better AUROC of each column's values and its gaps, in the better direction."""
        shares = self.regions["gaps"][:, 0] / self.sizes
        return 0.5 + np.maximum(abs(self.auroc - 0.5), abs(shares[:, 1] - shares[:, 0]) / 2)

    @cached_property
    def surprise(self) -> Values:
        """For each column, minus the log of a bound on the chance of so close a link in noise."""
        by_region = np.max([self._half_g(counts).max(1) for counts in self.regions.values()], 0)
        variance = auroc_variance_on_noise(*self.sizes)
        by_rank = (self.auroc - 0.5) ** 2 / (2 * variance)
        return np.maximum(by_region - np.log(_TESTS_A_COLUMN), by_rank)

    @property
    def beyond_chance(self) -> Flags:
        """The columns whose link with the outcome no column of noise among them would have."""
        return self.surprise > np.log(max(1, len(self.bins)) / FALSE_ALARMS)

    def related(self, tests: int) -> Flags:
        """A milder test, for this many columns against which there is other evidence."""
        return self.surprise > np.log(max(1, tests) / (10 * FALSE_ALARMS))

    def concentrated(self, kind: str, share: float, ratio: float, purity: float = 0) -> Flags:
        """(columns, 2): whether, beyond chance, a region of this kind belongs to that class.

        It must hold `share` of the class, be `ratio` times as common there as in the other, and
        have `purity` of its rows in the class.
        """
        counts = self.regions[kind]
        # One row more in the other class, so that a few rows cannot give an endless ratio.
        others = (counts[..., ::-1] + 1) / self.sizes[::-1]
        found = counts / self.sizes >= np.maximum(share, ratio * others)
        found &= counts >= purity * counts.sum(-1, keepdims=True)
        needed = np.log(max(1, len(counts)) * _TESTS_A_COLUMN / FALSE_ALARMS)
        found[found] = self._half_g(counts[np.nonzero(found)[:2]]) > needed
        return np.asarray(found.any(1))

    def _half_g(self, counts: Indices) -> Values:
        """Half the G statistic of each region against the other rows."""
        apart = self._log_likelihood(counts) + self._log_likelihood(self.sizes - counts)
        return apart - self._log_likelihood(self.sizes)

    def _log_likelihood(self, counts: Indices) -> Values:
        negative, positive, n_log_n = counts[..., 0], counts[..., 1], self._n_log_n
        return n_log_n[negative] + n_log_n[positive] - n_log_n[negative + positive]

    @cached_property
    def _n_log_n(self) -> Values:
        counts = np.arange(len(self.outcome) + 1.0)
        return counts * np.log(np.maximum(counts, 1))


def correlation(a: Values, b: Values) -> Values:
    """Of each column with its like, over the rows that fill both; 0 if those are few."""
    both = ~np.isnan(a + b)
    a, b = np.where(both, a, 0), np.where(both, b, 0)
    a, b = (x / abs(x).max(0, initial=1e-300) for x in (a, b))  # or squares could overflow
    a, b = ((x - x.sum(0) / np.maximum(both.sum(0), 1)) * both for x in (a, b))
    spread = np.sqrt((a * a).sum(0) * (b * b).sum(0))
    return np.where(both.sum(0) >= 10, (a * b).sum(0) / np.maximum(spread, 1e-300), 0)
