"""Fitting one model to a cohort, for `cgain fit` and the estimators alike."""

from dataclasses import asdict, replace
from typing import Any, cast

import numpy as np
from threadpoolctl import threadpool_limits

from cgain.data.cohort import Cohort
from cgain.data.splitting.fold import Part
from cgain.data.splitting.splits import hold_out
from cgain.errors import InputError
from cgain.methods.cross_fitting import cross_fit, holding_out
from cgain.methods.interface import SavableModel, Task
from cgain.methods.registry import METHODS, SAVABLE
from cgain.saved.model import Label, Outcome, SavedModel
from cgain.saved.profile import Profile
from cgain.schema import Values
from cgain.training.context import Context

DEVELOPMENT_SHARE = 0.1


def can_be_saved(method: Any) -> bool:
    """A file can be opened anywhere only if cgain itself ships the method."""
    return bool(method.saved_as) and type(method) is METHODS.get(method.name)


def check_savable(method: Any, name: str) -> None:
    """Raises InputError unless the method, which the user calls `name`, can be saved."""
    if not can_be_saved(method):
        raise InputError(f"{name} cannot be saved. These methods can: {', '.join(SAVABLE)}.")


def fit_model(
    method: Any,
    cohort: Cohort,
    seed: int,
    context: Context,
    inner_folds: int = 0,
    weight: Values | None = None,
) -> SavedModel:
    """Train by the sweep's own path, choosing on a tenth of the patients."""
    task = _split_rows(cohort, weight, seed)
    if method.gives_risk and not len(task.development.rows):
        raise InputError("There are too few patients: training needs at least two of one outcome.")
    profile = Profile.of(cohort)  # first, while any second process is still starting
    folds = inner_folds if method.gives_risk else 0
    # The products are small. More threads would change their rounding, and crawl on a busy machine.
    with threadpool_limits(1, "blas"):
        ((fit,),) = cross_fit(method, [task], [seed], context, folds)
    return SavedModel(
        method=method.name,
        settings=asdict(method),
        seed=seed,
        model=cast(SavableModel, fit.model),
        plan=cohort.plan,
        profile=profile,
        outcome=Outcome(cohort.target, *_labels(cohort)) if method.gives_risk else None,
        inputs=tuple(column.name for column in cohort.schema),
    )


def _split_rows(cohort: Cohort, weight: Values | None, seed: int) -> Task:
    alike = weight is None or weight.min() == weight.max()
    everyone = replace(Part.of(cohort), weight=None if alike else weight)
    held = np.isin(
        everyone.rows, hold_out(cohort.outcome, cohort.groups, DEVELOPMENT_SHARE, seed)[1]
    )
    return holding_out(cohort.schema, everyone, held)


def _labels(cohort: Cohort) -> tuple[Label, Label]:
    """The outcome's values, typed as pandas would read them from the same file."""
    negative, positive = cohort.negative, cohort.positive
    if negative.removeprefix("-").isdecimal() and positive.removeprefix("-").isdecimal():
        return int(negative), int(positive)
    if {negative.lower(), positive.lower()} == {"false", "true"}:
        return negative.lower() == "true", positive.lower() == "true"
    return negative, positive
