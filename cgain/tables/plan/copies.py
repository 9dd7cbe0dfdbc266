"""Rows that repeat another row, wholly or in part, where no identifier says so."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from cgain.schema import Flags, Indices
from cgain.tables.plan.resemblance import Witnesses, certainty_for, combine, likeness

FEW_ROWS = 12  # keeping this many together costs nothing, even if they are equal by chance
_RAREST_CHANCE = 1e-3
_KEYS_TRIED, _ROWS_TRIED, _MOST_VISITS = 8, 20_000, 50
_HARMLESS_SHARE = 0.005  # of the rows; so few copies move no score


def find_copies(columns: Sequence[Indices], outcome: Flags | None) -> Indices | None:
    """Equal for rows that are equal in every column, unless chance explains that."""
    pattern = combine(columns)
    counts = np.bincount(pattern)
    sizes = counts[pattern]
    if counts.max() == 1:
        return None
    chance = _chance_of_a_twin(columns)
    unlikely = chance < _RAREST_CHANCE
    copied = unlikely & (sizes > 1) & (sizes <= max(FEW_ROWS, len(pattern) / 10))
    # Correlated columns make twins likelier than this chance, but not by so much.
    copied &= copied.sum() > 50 * chance[unlikely].sum()
    small = (sizes > 1) & (sizes <= FEW_ROWS)
    if outcome is not None and (small & ~copied).any() and len(np.unique(pattern[small])) >= 10:
        keys = (np.where(sizes <= FEW_ROWS, k, -1) for k in (pattern, combine(columns[::-1])))
        if all(likeness(key, Witnesses.of_outcome(outcome), 4)[0] > 0.25 for key in keys):
            copied |= small
    if (repeated := _whole_table_repeated(pattern, outcome)) is not None:
        return np.where(copied, pattern, len(counts) + repeated)
    own = len(counts) + np.arange(len(pattern))
    return np.where(copied, pattern, own) if copied.mean() > _HARMLESS_SHARE else None


def _chance_of_a_twin(columns: Sequence[Indices]) -> np.ndarray:
    """How many equal rows each row could expect, if the columns were independent."""
    rows = len(columns[0])
    log_chance = np.full(rows, np.log(rows))
    for codes in columns:
        counts = np.bincount(codes + 1)
        counts[0] = rows  # gaps go together, so they are no evidence
        log_chance += np.log(np.maximum(counts, 1) / rows)[codes + 1]
    return np.exp(log_chance)


def _whole_table_repeated(pattern: Indices, outcome: Flags | None) -> Indices | None:
    """If every kind of row comes in a multiple of k, each k of them are one."""
    kind = pattern if outcome is None else combine([pattern, outcome.astype(np.int64)])
    counts = np.bincount(kind)
    times = int(np.gcd.reduce(counts))
    if times == 1 or len(counts) < FEW_ROWS or counts.min() == counts.max() > FEW_ROWS:
        return None
    return np.argsort(np.argsort(kind, kind="stable")) // times


def find_near_copies(
    columns: dict[str, Indices], outcome: Flags, copies: Indices | None
) -> tuple[tuple[str, ...], Indices] | None:
    """Measurements that, where equal, bring the same outcome and much else: one patient's rows."""
    rows = np.arange(len(outcome)) if copies is None else np.unique(copies, return_index=True)[1]
    rows = np.sort(rows)[:_ROWS_TRIED]
    tried = {name: codes[rows] for name, codes in columns.items()}
    distinct = {name: np.count_nonzero(np.bincount(c + 1)[1:]) for name, c in tried.items()}
    repeating = [name for name in tried if 10 <= distinct[name] <= 0.9 * len(rows)]
    best = sorted(repeating, key=distinct.__getitem__)[-_KEYS_TRIED:]
    keys = [*combinations(best, 2), *combinations(best, 1)]
    witness, certainty = Witnesses.of_outcome(outcome[rows]), certainty_for(len(keys))
    alike = {k: likeness(_key([tried[name] for name in k]), witness, certainty)[0] for k in keys}
    if not alike or alike[names := max(alike, key=alike.__getitem__)] < 0.75:
        return None
    everything = Witnesses.of([*tried.values()], [False] * len(tried))
    equal = likeness(_key([tried[name] for name in names]), everything, certainty) > 0.75
    if np.mean(equal | np.isin(list(tried), names)) < 0.25:
        return None
    key = _key([columns[name] for name in names])
    return names, np.where(key < 0, len(key) + np.arange(len(key)), key)


def _key(columns: list[Indices]) -> Indices:
    """-1 where a cell is a gap, or where too many rows are equal to be one patient."""
    key = combine(columns)
    is_few = np.bincount(key)[key] <= _MOST_VISITS
    return np.where(is_few & (np.min(columns, axis=0) >= 0), key, -1)
