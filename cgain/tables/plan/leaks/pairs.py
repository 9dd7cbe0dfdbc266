"""Columns that give the outcome away only with another."""

from itertools import combinations

import numpy as np

from cgain.schema import Flags, Indices, Values
from cgain.tables.plan.leaks.alone import LEAK_AUROC, TIME_AUROC, Suspects, by_values
from cgain.tables.plan.leaks.association import BINS, Association, correlation
from cgain.tables.plan.leaks.sample import LeakSample, like_durations

_MOST_SCREENED, _SCREENING_ROWS, _MOST_JUDGED = 30_000, 100, 60  # pairs, rows, pairs
_MOST_CROSSED, _CROSSED_BINS, _CROSSED_ROWS = 40, 8, 2_000  # columns, bins, rows of a class
_FEWEST_CROSSED_ROWS = 25  # of a class
_MOST_DATES = 12
_GAIN = 0.05  # in AUROC, of a difference over both of its columns
_CERTAIN = 0.95


def by_differences(sample: LeakSample, free: Flags) -> Suspects:
    """Among the `free` columns: ends of spans of time, and changes that define the outcome."""
    first, second, ordered = _comparable(sample.values, np.flatnonzero(free & sample.is_numeric))
    spans = Association(sample.values[:, second] - sample.values[:, first], sample.outcome)
    is_span = ordered & like_durations(spans.values, sample.outcome)
    alone = sample.association.strength
    adds = spans.beyond_chance & (spans.strength >= np.maximum(alone[first], alone[second]) + _GAIN)
    telling = dict(by_values(spans, np.ones(len(first), bool), is_span))
    for pair, (start, end) in enumerate(zip(first, second, strict=True)):
        # The span from a diagnosis to today's age is history, and only goes with the outcome.
        hints = (
            adds[pair] and spans.strength[pair] >= TIME_AUROC and sample.meanings[end] != "earlier"
        )
        if is_span[pair] and (pair in telling or hints):
            less = f'less "{sample.names[start]}"'
            yield (
                end,
                f"{less}, it is like a length of stay or follow-up that goes with the outcome",
            )
        elif adds[pair] and spans.strength[pair] >= LEAK_AUROC:
            yield from _together(sample, start, end)


def by_dates(sample: LeakSample) -> Suspects:
    """Columns that hold the time between two dates, and go with the outcome."""
    related = sample.association.beyond_chance & (sample.meanings != "earlier")
    candidates = np.flatnonzero(sample.is_duration & related)
    values = sample.values[:_CROSSED_ROWS]
    for one, other in combinations(np.flatnonzero(sample.is_date)[:_MOST_DATES], 2):
        span = values[:, [one]] - values[:, [other]]
        # An age is the time between two dates too, and often it starts near zero.
        is_age = abs(sample.values[:, one] - sample.values[:, other]) > 20 * 365
        if is_age.mean() < 0.25:
            between = f'"{sample.names[one]}" and "{sample.names[other]}"'
            for place in candidates[abs(correlation(values[:, candidates], span)) > 0.98]:
                yield place, f"it is the time between {between}, and it goes with the outcome"


def by_crossing(sample: LeakSample, free: Flags) -> Suspects:
    """Pairs of the `free` columns whose joint values, learnt on other rows, tell the outcome."""
    strongest = np.argsort(-sample.association.strength, kind="stable")
    places = strongest[(free & ~sample.is_date)[strongest]][:_MOST_CROSSED]
    if len(places) < 2 or sample.association.sizes.min() < _FEWEST_CROSSED_ROWS:
        return
    bins = Association(sample.values[:, places], sample.outcome).bins // (BINS // _CROSSED_BINS)
    size = _CROSSED_BINS + 1
    shares = np.empty((2, 2, len(places), size, len(places), size), np.float32)
    for side, half in np.ndindex(2, 2):
        rows = np.flatnonzero(sample.outcome == side)[half:_CROSSED_ROWS:2]
        marks = np.eye(size, dtype=np.float32)[bins[:, rows].T].reshape(len(rows), -1)
        shares[side, half] = (marks.T @ marks / len(rows)).reshape(shares.shape[2:])
    lead = shares[1] - shares[0]
    accuracy = 0.5 + (np.sign(lead) * lead[::-1]).sum((0, 2, 4)) / 8
    gain = accuracy - np.maximum.outer(accuracy.diagonal(), accuracy.diagonal())
    for one, other in np.argwhere(np.triu((accuracy >= _CERTAIN) & (gain >= _GAIN))):
        yield from _together(sample, places[one], places[other])


def _together(sample: LeakSample, one: int, other: int) -> Suspects:
    for place, partner in ((one, other), (other, one)):
        if sample.meanings[place] != "earlier":
            yield (
                place,
                f'together with "{sample.names[partner]}" it all but gives the outcome away',
            )


def _comparable(values: Values, places: Indices) -> tuple[Indices, Indices, Flags]:
    """The pairs that seem to be on one scale, the lower first, and whether it is always lower.

    In a wide table, a column is paired only with its neighbours.
    """
    reach = min(len(places), _MOST_SCREENED // max(1, len(places)))
    left, step = np.divmod(np.arange(len(places) * reach), max(1, reach))
    within = left + step + 1 < len(places)
    first, second = places[left[within]], places[(left + step + 1)[within]]
    a, b = values[:_SCREENING_ROWS, first], values[:_SCREENING_ROWS, second]
    below, above = (a < b).sum(0), (a > b).sum(0)
    ordered = 30 * np.minimum(below, above) < np.maximum(below, above) - 10
    overlap = np.fmin(np.fmax.reduce(a), np.fmax.reduce(b)) > np.fmax(
        np.fmin.reduce(a), np.fmin.reduce(b)
    )
    closeness = correlation(a, b)
    found = np.flatnonzero(overlap & (closeness > np.where(ordered, 0.2, 0.7)))
    found = found[np.argsort(-(closeness + ordered)[found], kind="stable")][:_MOST_JUDGED]
    first, second = np.where(below >= above, [first, second], [second, first])[:, found]
    return first, second, ordered[found]
