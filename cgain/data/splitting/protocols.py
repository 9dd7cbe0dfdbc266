"""From a cohort to the folds that every method meets.

native     split, then hide cells
knn_smote  split; KNN from the training rows; SMOTE on the training rows; hide cells
paper      for sepsis: set patients aside; KNN; SMOTE; only then split, which leaks; hide cells
"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.splitting.external import split_by_site, split_by_time
from cgain.data.splitting.fold import Fold, Part
from cgain.data.splitting.knn import complete
from cgain.data.splitting.masks import check_missing, plan_hiding
from cgain.data.splitting.paper import MOST_SEPTIC, SET_ASIDE, choose_patients
from cgain.data.splitting.selection import select_features
from cgain.data.splitting.settings import MissingSettings, SplitSettings
from cgain.data.splitting.smote import synthesise
from cgain.data.splitting.splits import assign_folds, hold_out, patients_by_class
from cgain.errors import InputError, suggestion
from cgain.schema import Flags, Indices, Schema, Values

PROTOCOLS = ("native", "knn_smote", "paper")
MAX_KNN_ROWS = 200_000  # KNN compares every pair of rows


def make_folds(
    cohort: Cohort, protocol: str, split: SplitSettings, missing: MissingSettings
) -> list[Fold]:
    check_splittable(cohort, protocol, split)
    check_missing(missing)
    table, unseen = _whole(cohort), None
    if _leaks(cohort, protocol):
        table, unseen = _paper_table(cohort.schema, table, split)
    folds = []
    for number, rows in enumerate(_split_rows(cohort, table, split)):
        train, development, test = (_take(table, part) for part in rows)
        fold = Fold(cohort.schema, train, development, test, unseen)
        try:
            fold, hideable = _keep_important(fold, cohort.hideable, split)
            if protocol == "knn_smote":
                fold = _complete_and_balance(fold, split.seed)
            folds.append(_hide_cells(fold, hideable, missing, number))
        except InputError as error:
            raise InputError(f"{_name(cohort)}: {error}") from None
    return folds


def check_splittable(cohort: Cohort, protocol: str, split: SplitSettings) -> None:
    """Refuse what would leave a part of a fold with one class, or SMOTE with one patient."""
    _check_settings(protocol, split)
    completes = protocol == "knn_smote" or _leaks(cohort, protocol)
    if completes and len(cohort.outcome) > MAX_KNN_ROWS:
        raise InputError(
            f"{_name(cohort)}: protocol={protocol} compares every pair of rows, and takes up to "
            f"{MAX_KNN_ROWS:,}, not {len(cohort.outcome):,}. Use protocol=native."
        )
    if cohort.site or cohort.time:
        try:
            return _check_external(cohort, protocol, split)
        except InputError as error:
            raise InputError(f"{_name(cohort)}: {error}") from None
    others, positives = patients_by_class(cohort.outcome, cohort.groups)
    fewest = min(others, positives)
    if fewest >= (needed := _patients_needed(cohort, protocol, split.folds)):
        return None
    verb = "is" if positives <= others else "is not"
    which = f'"{cohort.target}" {verb} {cohort.positive}'
    if fewest == 0:
        raise InputError(f"{_name(cohort)}: there is one class, as there is no row where {which}.")
    fewer = [n for n in range(1, fewest + 1) if _patients_needed(cohort, protocol, n) <= fewest]
    advice = f" Try split.folds={fewer[-1]}." if fewer else ""
    raise InputError(
        f"{_name(cohort)}: {which} for only {fewest} of the patients; protocol={protocol} with "
        f"split.folds={split.folds} needs at least {needed} of each class.{advice}"
    )


def protocol_steps(cohort: Cohort, protocol: str, folds: list[Fold]) -> list[tuple[str, int]]:
    """The counts that follow `cohort.steps`, for the folds that `make_folds` gave."""
    fold, steps = folds[0], []
    if cohort.time:
        earlier = int((fold.train.rows >= 0).sum()) + len(fold.development.rows)
        steps += [("earlier rows, to learn from", earlier)]
        steps += [("rows of later patients, to test on", len(fold.test.rows))]
    if _leaks(cohort, protocol) and fold.unseen is not None:
        rows = np.concatenate([fold.train.rows, fold.development.rows, fold.test.rows])
        steps += [
            ("set aside as unseen real patients", len(fold.unseen.rows)),
            ("kept for the paper's class counts", int((rows >= 0).sum())),
            ("rows after SMOTE", len(rows)),
        ]
    elif protocol == "knn_smote":
        where = " of the first fold" if len(folds) > 1 else ""
        steps += [
            (f"training rows{where}", int((fold.train.rows >= 0).sum())),
            (f"training rows{where} after SMOTE", len(fold.train.rows)),
        ]
    return steps


def split_settings(cohort: Cohort, protocol: str, split: SplitSettings) -> dict[str, Any]:
    """Those that bear on this cohort's folds, with any column by which it is split."""
    settings = asdict(split)
    if not _leaks(cohort, protocol):
        del settings["septic"]
    if not split.inner_folds:
        del settings["inner_folds"]
    by = {"site": cohort.site, "time": cohort.time}
    return settings | {role: column.name for role, column in by.items() if column}


def _check_external(cohort: Cohort, protocol: str, split: SplitSettings) -> None:
    if cohort.site and cohort.time:
        raise InputError("a table is split by site or by time, not by both. Leave one out.")
    if _leaks(cohort, protocol):
        raise InputError("protocol=paper blends patients of all sites. Use native or knn_smote.")
    table, column = _whole(cohort), cohort.site or cohort.time
    assert column
    for rest, test in _outer_split(cohort, table, split):
        for rows, purpose, needed in ((rest, "learn from", 3), (test, "test on", 1)):
            fewest = min(patients_by_class(table.outcome[rows], table.patients[rows]))
            if fewest < needed:
                raise InputError(
                    f'split by "{column.name}", there are too few patients with one of the '
                    f"outcomes to {purpose} ({fewest}). Leave the column out to use random folds."
                )


def _check_settings(protocol: str, split: SplitSettings) -> None:
    if protocol not in PROTOCOLS:
        raise InputError(
            f'There is no protocol "{protocol}".{suggestion(protocol, PROTOCOLS)} '
            f"Choose from {', '.join(PROTOCOLS)}."
        )
    if split.folds < 1:
        raise InputError(f"split.folds must be 1 (a single split) or more, not {split.folds}.")
    if not 0 <= split.seed < 2**32:
        raise InputError(f"split.seed must be from 0 to {2**32 - 1}, not {split.seed}.")
    if not 2 <= split.septic <= MOST_SEPTIC:
        raise InputError(f"split.septic must be from 2 to {MOST_SEPTIC}, not {split.septic}.")
    if not 0 <= split.min_importance < 1:
        raise InputError(
            f"split.min_importance is {split.min_importance}, but must be at least 0 and below 1 "
            "(0.02 is 2%)."
        )


def _patients_needed(cohort: Cohort, protocol: str, folds: int) -> int:
    """The fewest patients of a class that reach every part of every fold."""
    outside_test = 3 if protocol == "knn_smote" else 2  # one for development; SMOTE blends two
    needed = outside_test + 1 if folds == 1 else folds
    while folds > 1 and needed - -(-needed // folds) < outside_test:
        needed += 1
    return int(np.ceil(needed / (1 - SET_ASIDE))) if _leaks(cohort, protocol) else needed


def _leaks(cohort: Cohort, protocol: str) -> bool:
    return protocol == "paper" and cohort.name == "sepsis"


def _name(cohort: Cohort) -> str:
    return cohort.source or cohort.name


def _outer_split(
    cohort: Cohort, table: Part, split: SplitSettings
) -> list[tuple[Indices, Indices]]:
    """Each fold's rows to learn from, and its test rows."""
    if cohort.site:
        return split_by_site(cohort, table.patients, split.folds)
    if cohort.time:
        return split_by_time(cohort, table.patients)
    if split.folds == 1:
        return [hold_out(table.outcome, table.patients, 0.1, split.seed)]
    fold_of = assign_folds(table.outcome, table.patients, split.folds, split.seed)
    tests = (fold_of == fold for fold in range(split.folds))
    return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests]


def _split_rows(
    cohort: Cohort, table: Part, split: SplitSettings
) -> Iterator[tuple[Indices, Indices, Indices]]:
    """Each fold's training, development and test rows."""
    share = 1 / 9 if split.folds == 1 and not (cohort.site or cohort.time) else 0.1
    for number, (rest, test) in enumerate(_outer_split(cohort, table, split), start=1):
        outcome, patients = table.outcome[rest], table.patients[rest]
        train, development = hold_out(outcome, patients, share, split.seed + number)
        yield rest[train], rest[development], test


def _paper_table(schema: Schema, everyone: Part, split: SplitSettings) -> tuple[Part, Part]:
    """The table with the paper's class counts, and real patients who are no part of it."""
    real, aside, short = choose_patients(everyone.outcome, split.septic, split.seed)
    kept, unseen = _take(everyone, real), _take(everyone, aside)
    donors = kept.values
    kept, unseen = (_with_table(p, complete(schema, donors, p.values)) for p in (kept, unseen))
    return _add_synthetic(schema, kept, True, short, everyone.patients.max(), split.seed), unseen


def _keep_important(
    fold: Fold, hideable: Flags | None, split: SplitSettings
) -> tuple[Fold, Flags | None]:
    train = fold.train
    kept = select_features(
        fold.schema, train.values, train.outcome, split.min_importance, split.seed
    )
    if len(kept) == len(fold.schema):
        return fold, hideable
    fold = _map_parts(fold, lambda part, _: _with_table(part, part.values.take(kept, axis=1)))
    schema = tuple(fold.schema[column] for column in kept)
    return replace(fold, schema=schema), None if hideable is None else hideable[kept]


def _complete_and_balance(fold: Fold, seed: int) -> Fold:
    schema, donors = fold.schema, fold.train.values
    fold = _map_parts(fold, lambda p, _: _with_table(p, complete(schema, donors, p.values)))
    positives, others = int(fold.train.outcome.sum()), int((~fold.train.outcome).sum())
    last = max(part.patients.max() for part in (fold.train, fold.development, fold.test))
    rarer, short = positives < others, abs(others - positives)
    return replace(fold, train=_add_synthetic(schema, fold.train, rarer, short, last, seed))


def _hide_cells(fold: Fold, hideable: Flags | None, missing: MissingSettings, number: int) -> Fold:
    if missing.rate == 0:
        return fold
    hiding = plan_hiding(fold.train.values, hideable, missing)

    def hide(part: Part, place: int) -> Part:
        hidden = hiding.choose_cells(part.truth, stream=(number, place))
        return replace(part, values=np.where(hidden, np.nan, part.truth))

    return _map_parts(fold, hide)


def _add_synthetic(
    schema: Schema, part: Part, label: bool, count: int, last_patient: int, seed: int
) -> Part:
    parents = part.outcome == label
    if count and parents.sum() < 2:
        raise InputError("SMOTE needs two training rows of the rarer class. Use protocol=native.")
    values = np.vstack([part.values, synthesise(schema, part.values, parents, count, seed)])
    return Part(
        values=values,
        truth=values,
        outcome=np.append(part.outcome, np.full(count, label)),
        rows=np.append(part.rows, np.full(count, -1)),
        patients=np.append(part.patients, last_patient + 1 + np.arange(count)),
    )


def _whole(cohort: Cohort) -> Part:
    rows = np.arange(len(cohort.outcome))
    patients = rows if cohort.groups is None else cohort.groups
    return Part(cohort.values, cohort.values, cohort.outcome, rows, patients)


def _take(part: Part, rows: Indices) -> Part:
    values = part.values[rows]
    return Part(values, values, part.outcome[rows], part.rows[rows], part.patients[rows])


def _with_table(part: Part, values: Values) -> Part:
    return replace(part, values=values, truth=values)


def _map_parts(fold: Fold, change: Callable[[Part, int], Part]) -> Fold:
    """The fold with `change(part, its place in the fold)` for each part."""
    train, development, test = map(change, (fold.train, fold.development, fold.test), range(3))
    unseen = None if fold.unseen is None else change(fold.unseen, 3)
    return Fold(fold.schema, train, development, test, unseen)
