"""A level field: any method, learning from all of a task's rows and calibrated out of fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Self

import numpy as np

from cgain.data.splitting.fold import Part
from cgain.data.splitting.splits import assign_folds
from cgain.methods.calibration import Calibration, calibrate
from cgain.methods.interface import Fit, Method, Risks, Task
from cgain.metrics import log_odds
from cgain.schema import Flags, Schema, Values
from cgain.sealed import Arrays, join_parts, part_of
from cgain.training.context import Context


@dataclass(frozen=True, eq=False)
class CrossFittedModel:
    """The calibrated mean of members that each held out one inner fold."""

    members: list[Any]
    calibration: Calibration  # of their mean logit

    def risk(self, values: Values) -> Risks:
        """Each row's probability of the positive outcome."""
        logits = [log_odds(member.risk(values)) for member in self.members]
        return self.calibration.risk(np.mean(logits, axis=0))

    def impute(self, values: Values) -> Values | None:
        """The first member's, since a mean of categories would be none."""
        return self.members[0].impute(values)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """Its members' states, and its calibration."""
        descriptions, arrays = zip(*(member.state() for member in self.members), strict=True)
        parts = {f"member{place}": own for place, own in enumerate(arrays)}
        parts["calibration"] = vars(self.calibration)
        return {"cross_fitted": descriptions}, join_parts(parts)

    @classmethod
    def restore(
        cls, kind: Any, schema: Schema, description: dict[str, Any], arrays: Arrays
    ) -> Self:
        """`kind` is the class of its members."""
        members = [
            kind.restore(schema, own, part_of(arrays, f"member{place}"))
            for place, own in enumerate(description["cross_fitted"])
        ]
        return cls(members, Calibration(**part_of(arrays, "calibration")))


def cross_fit(
    method: Method, tasks: Sequence[Task], seeds: Sequence[int], context: Context, folds: int
) -> list[list[Fit]]:
    """`method.fit` on `folds` inner folds of each task, joined into one model for each seed.

    With no folds, or for a method that does this itself, it is `method.fit` alone. So it is after
    SMOTE, whose blends and their parents cannot judge a member trained on the others.
    """
    if not folds or method.cross_fits or any((task.train.rows < 0).any() for task in tasks):
        return method.fit(tasks, seeds, context)
    inner = []
    for task in tasks:
        pooled = task.pooled()
        fold = assign_folds(pooled.outcome, pooled.patients, folds, 0)
        inner += [holding_out(task.schema, pooled, fold == number) for number in range(folds)]
    fits, joined = method.fit(inner, seeds, context), []
    for place, task in enumerate(tasks):
        own = slice(place * folds, (place + 1) * folds)
        joined.append([_joined(task, inner[own], each) for each in zip(*fits[own], strict=True)])
    return joined


def holding_out(schema: Schema, rows: Part, held: Flags) -> Task:
    """A task with these development rows, less the patients that training cannot spare.

    A rare test must have a value in training, or there is no range to fill its gaps from.
    """
    observed = ~np.isnan(rows.values)
    only_held = observed[:, ~observed[~held].any(axis=0)].any(axis=1)
    held = held & ~np.isin(rows.patients, rows.patients[only_held])
    whole, kept = rows.take(np.argsort(held, kind="stable")), np.count_nonzero(~held)
    return Task(schema, whole.take(slice(kept)), whole.take(slice(kept, None)), whole)


def _joined(task: Task, inner: list[Task], members: Sequence[Fit]) -> Fit:
    held = reduce(Part.join, [own.development for own in inner])
    logits = log_odds(np.concatenate([member.development_risk for member in members]))
    calibration = calibrate(held.outcome, logits, members=len(members), weight=held.weight)
    model = CrossFittedModel([member.model for member in members], calibration)
    # A row that every member needed has no risk out of fold, and gets the cohort's.
    risks = dict(zip(held.rows.tolist(), calibration.risk(logits), strict=True))
    usual = np.average(task.train.outcome, weights=task.train.weight)
    development = np.array([risks.get(row, usual) for row in task.development.rows])
    chosen = {key: float(np.median([m.chosen[key] for m in members])) for key in members[0].chosen}
    return Fit(model, development, chosen)
