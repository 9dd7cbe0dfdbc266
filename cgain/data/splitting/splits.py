"""Stratified splits that keep each patient's rows together."""

import heapq

import numpy as np

from cgain.schema import Flags, Indices


def hold_out(
    outcome: Flags, groups: Indices | None, share: float, seed: int
) -> tuple[Indices, Indices]:
    """The rows kept and the rows held out, about `share` of each class.

    The kept rows have every class. So do the held rows, unless one patient has all of a class.
    """
    if not 0 < share < 1:
        raise ValueError(f"share must be between 0 and 1, not {share}")
    patient, counts = _count_classes(outcome, groups)
    order = np.random.default_rng(seed).permutation(len(counts))
    sizes, has_class = counts.sum(axis=1), counts > 0
    held = np.zeros(len(counts), dtype=bool)
    for stratum in _strata(counts, order):
        wanted = share * sizes[stratum].sum()
        stratum = stratum[sizes[stratum] < 2 * wanted]  # a larger patient could only overshoot
        held[stratum] = np.cumsum(sizes[stratum]) - sizes[stratum] / 2 < wanted

    smallest_first = order[np.argsort(sizes[order], kind="stable")]
    for carries in has_class.T:
        if carries.any() and held[carries].all():
            held[smallest_first[carries[smallest_first]][0]] = False
    for carries in has_class.T:
        irreplaceable = (has_class & (has_class[~held].sum(axis=0) == 1)).any(axis=1)
        spare = smallest_first[(carries & ~irreplaceable)[smallest_first]]
        if len(spare) and not held[carries].any():
            held[spare[0]] = True
    return np.flatnonzero(~held[patient]), np.flatnonzero(held[patient])


def assign_folds(outcome: Flags, groups: Indices | None, folds: int, seed: int) -> Indices:
    """Each row's fold, from 0. A class that `folds` patients have is in every fold."""
    if folds < 1:
        raise ValueError(f"folds must be at least 1, not {folds}")
    patient, counts = _count_classes(outcome, groups)
    order = np.random.default_rng(seed).permutation(len(counts))
    sizes = counts.sum(axis=1)
    order = order[np.argsort(-sizes[order], kind="stable")]  # small patients even things out last
    fold_of = np.zeros(len(counts), dtype=np.int64)
    totals = np.zeros((folds, 2), dtype=np.int64)
    for stratum, label in zip(_strata(counts, order), (1, 1, 0), strict=True):
        # Each patient joins the fold with the fewest rows of their class, then the fewest in all.
        heap = sorted((int(total[label]), int(total.sum()), f) for f, total in enumerate(totals))
        chosen = []
        for own, size in zip(counts[stratum, label].tolist(), sizes[stratum].tolist(), strict=True):
            of_class, rows, fold = heap[0]
            heapq.heapreplace(heap, (of_class + own, rows + size, fold))
            chosen.append(fold)
        fold_of[stratum] = chosen
        np.add.at(totals, fold_of[stratum], counts[stratum])
    return fold_of[patient]


def patients_by_class(outcome: Flags, groups: Indices | None) -> tuple[int, int]:
    """How many patients have a negative row, and how many a positive one."""
    negative, positive = (_count_classes(outcome, groups)[1] > 0).sum(axis=0)
    return int(negative), int(positive)


def _count_classes(outcome: Flags, groups: Indices | None) -> tuple[Indices, Indices]:
    """Each row's patient, from 0, and each patient's (negative, positive) row counts."""
    rows = np.arange(len(outcome))
    patient = rows if groups is None else np.unique(groups, return_inverse=True)[1]
    cells = 2 * patient + np.asarray(outcome, dtype=bool)
    counts = np.bincount(cells, minlength=2 * (patient.max(initial=-1) + 1))
    return patient, counts.reshape(-1, 2)


def _strata(counts: Indices, order: Indices) -> tuple[Indices, Indices, Indices]:
    """The patients with both outcomes, only positive ones and only negative ones, in `order`."""
    negative, positive = (counts[order] > 0).T
    return order[negative & positive], order[~negative], order[~positive]
