"""From a cohort to the folds that every method meets.

native     split, then hide cells
knn_smote  split; KNN from the training rows; SMOTE on the training rows; hide cells
paper      for sepsis: set patients aside; KNN; SMOTE; only then split, which leaks; hide cells
"""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.splitting.checks import check_splittable
from cgain.data.splitting.fold import Fold, Part
from cgain.data.splitting.knn import complete
from cgain.data.splitting.masks import plan_hiding
from cgain.data.splitting.paper import blends_first, choose_patients
from cgain.data.splitting.rows import split_rows
from cgain.data.splitting.selection import select_features
from cgain.data.splitting.settings import MissingSettings, SplitSettings
from cgain.data.splitting.smote import synthesise
from cgain.errors import InputError
from cgain.schema import Flags, Schema, Values


def make_folds(
    cohort: Cohort, protocol: str, split: SplitSettings, missing: MissingSettings
) -> list[Fold]:
    """The folds to test. Raises InputError if the cohort cannot be split so."""
    check_splittable(cohort, protocol, split)
    table, unseen = Part.of(cohort), None
    if blends_first(cohort, protocol):
        table, unseen = _paper_table(cohort.schema, table, split)
    folds = []
    for number, rows in enumerate(split_rows(cohort, table.outcome, table.patients, split)):
        train, development, test = (table.take(part) for part in rows)
        fold = Fold(cohort.schema, train, development, test, unseen)
        try:
            fold, hideable = _keep_important(fold, cohort.hideable, split)
            if protocol == "knn_smote":
                fold = _complete_and_balance(fold, split.seed)
            folds.append(_hide_cells(fold, hideable, missing, number))
        except InputError as error:
            raise InputError(f"{cohort.label}: {error}") from None
    return folds


def protocol_steps(cohort: Cohort, protocol: str, folds: list[Fold]) -> list[tuple[str, int]]:
    """The counts that follow `cohort.steps`, for the folds that `make_folds` gave."""
    fold, steps = folds[0], []
    if cohort.time:
        earlier = int((fold.train.rows >= 0).sum()) + len(fold.development.rows)
        steps += [("earlier rows, to learn from", earlier)]
        steps += [("rows of later patients, to test on", len(fold.test.rows))]
    if blends_first(cohort, protocol) and fold.unseen is not None:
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
    if not blends_first(cohort, protocol):
        del settings["septic"]
    for name in ("inner_folds", "tested"):
        if not settings[name]:
            del settings[name]
    by = {"site": cohort.site, "time": cohort.time}
    return settings | {role: column.name for role, column in by.items() if column}


def _paper_table(schema: Schema, everyone: Part, split: SplitSettings) -> tuple[Part, Part]:
    """The table with the paper's class counts, and real patients who are no part of it."""
    real, aside, short = choose_patients(everyone.outcome, split.septic, split.seed)
    kept, unseen = everyone.take(real), everyone.take(aside)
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


def _with_table(part: Part, values: Values) -> Part:
    return replace(part, values=values, truth=values)


def _map_parts(fold: Fold, change: Callable[[Part, int], Part]) -> Fold:
    """The fold with `change(part, its place in the fold)` for each part."""
    train, development, test = map(change, (fold.train, fold.development, fold.test), range(3))
    unseen = None if fold.unseen is None else change(fold.unseen, 3)
    return Fold(fold.schema, train, development, test, unseen)
