"""Columns that are suspect for their ties to the columns that are suspects already."""

from itertools import pairwise, permutations
from math import comb

import numpy as np

from cgain.schema import Flags, Indices
from cgain.tables.plan.leaks.alone import RATIO, SHARE, Suspects
from cgain.tables.plan.leaks.association import FALSE_ALARMS, Association, correlation
from cgain.tables.plan.leaks.sample import LeakSample

_MOST_TIMES, _MOST_PARTS, _MOST_GAPS = 12, 3, 200  # suspects that each rule looks at
_FEWEST = 10  # rows or values behind any match
_MATCH = 0.8  # phi, the correlation of two flags
_PART_RATIO = 10
_SUSPECTS_A_BYSTANDER = 4  # in the table, for each column in a row that position may name


def by_names(sample: LeakSample, suspects: Indices) -> Suspects:
    """In a table that has suspects, a name is evidence enough."""
    for place in np.flatnonzero(sample.meanings == "later"):
        yield place, "its name speaks of what happened later"


def by_times(sample: LeakSample, suspects: Indices) -> Suspects:
    """Times to events, which never pass the end of follow-up, and equal it if none came."""
    candidates = np.flatnonzero(sample.is_duration)
    values = sample.values[:, candidates]
    for suspect in _times(sample, suspects):
        name, end = sample.names[suspect], sample.values[:, [suspect]]
        equal = (values == end) & (values > 0)
        for found in np.flatnonzero(equal.mean(0) >= 0.25):
            if len(np.unique(end[equal[:, found]])) >= _FEWEST:
                yield candidates[found], f'it often equals "{name}"'
        ends = np.sort(end[~np.isnan(end)])
        by_chance = (np.searchsorted(ends, values) / len(ends) * ~np.isnan(values + end)).sum(0)
        beyond = (values > end).sum(0)
        within = by_chance >= 20 * beyond + np.log(len(candidates) / FALSE_ALARMS)
        # The day of admission never passes the day of discharge either, but it keeps close to it.
        for place in candidates[within & (correlation(values, end) < 0.9)]:
            yield place, f'it seems to be a time within "{name}"'


def by_parts(sample: LeakSample, suspects: Indices) -> Suspects:
    """Flags, grades and gaps that tell one kind of outcome from another, such as early deaths."""
    values, outcome = sample.values[:, suspects], sample.outcome
    flags = np.where(sample.is_binary[suspects], values == 1, ~np.isnan(values))
    held, strays = flags[outcome].mean(0), flags[~outcome].mean(0)
    is_part = (held >= SHARE) & (held <= 1 - SHARE) & (held >= RATIO * strays)
    for part in np.flatnonzero(is_part)[:_MOST_PARTS]:
        cells = sample.values[outcome]
        link = Association(
            np.where(sample.is_measured, np.isnan(cells), cells), flags[outcome, part]
        )
        found = [link.concentrated(kind, SHARE, _PART_RATIO) for kind in link.regions]
        for place in np.flatnonzero(np.any(found, (0, 2))):
            yield place, f'in rows with the outcome, it gives away "{sample.names[suspects[part]]}"'


def by_events(sample: LeakSample, suspects: Indices) -> Suspects:
    """Flags that say whether a suspected time ran to the end of follow-up."""
    times, values = _times(sample, suspects), sample.values
    cut = [(t, values[:, t] < np.nanmax(values[:, t])) for t in times]
    cut += [(t, values[:, t] < values[:, end]) for t, end in permutations(times, 2)]
    if cut:
        matches = _matches((values == 1) & sample.is_binary, np.column_stack([c for _, c in cut]))
        for place, match in np.argwhere(matches):
            yield place, f'it follows from the time in "{sample.names[cut[match][0]]}"'


def by_gaps(sample: LeakSample, suspects: Indices) -> Suspects:
    """Columns that are filled when a suspect is, or when it says yes, and the reverse."""
    others = ~np.isin(np.arange(len(sample.names)), suspects)
    suspects = suspects[:_MOST_GAPS]
    gaps, yes = np.isnan(sample.values), (sample.values == 1) & sample.is_binary
    for ours, theirs, evidence in (
        (gaps, gaps, "its gaps go with those of"),
        (gaps, yes, "its gaps go with the values of"),
        (yes, gaps, "its values go with the gaps of"),
    ):
        # Gaps may be those of a site or, if most columns share them, of whole lost records.
        telling = Association(theirs[:, suspects] * 1.0, sample.outcome).related(1)
        matches = _matches(ours, theirs[:, suspects]) & (telling | sample.is_duration[suspects])
        matches &= matches[others].sum(0) <= max(3, 0.75 * others.sum())
        for place in np.flatnonzero(matches.any(1)):
            yield place, f'{evidence} "{sample.names[suspects[matches[place].argmax()]]}"'


def by_position(sample: LeakSample, suspects: Indices) -> Suspects:
    """Columns that go with the outcome and lie amid suspects, if the table keeps those together."""
    places, width = np.sort(suspects[~sample.is_date[suspects]]), int((~sample.is_date).sum())
    clear = int(np.diff(np.r_[-1, places, width]).max()) - 1
    chance = (len(places) + 1) * comb(width - clear, len(places)) / comb(width, len(places))
    if chance < 0.01:  # of so long a stretch without a suspect, were the columns in random order
        related = sample.association.beyond_chance
        for left, right in pairwise(places):
            if right - left - 1 <= min(len(places) / _SUSPECTS_A_BYSTANDER, clear / 2):
                for place in left + 1 + np.flatnonzero(related[left + 1 : right]):
                    yield place, "it lies amid other suspects, and it goes with the outcome"


# Each builds on those before it.
RULES = (by_names, by_times, by_parts, by_events, by_gaps, by_position)


def _times(sample: LeakSample, suspects: Indices) -> Indices:
    return suspects[sample.is_duration[suspects]][:_MOST_TIMES]


def _matches(flags: Flags, others: Flags) -> Flags:
    """(columns of `flags`, columns of `others`): which are nearly the same, or opposites."""
    a, b, rows = flags.astype(np.float32), others.astype(np.float32), len(flags)
    p, q = a.mean(0)[:, None], b.mean(0)
    phi = abs(a.T @ b / rows - p * q) / np.maximum(np.sqrt(p * (1 - p) * q * (1 - q)), 1e-9)
    rarest = np.minimum(np.minimum(p, 1 - p), np.minimum(q, 1 - q)) * rows
    beyond_chance = rows * phi**2 / 2 > np.log(phi.size / FALSE_ALARMS)
    return (phi >= _MATCH) & (rarest >= _FEWEST) & beyond_chance
