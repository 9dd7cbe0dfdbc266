"""Training and development rows as one pool, of which each member of an ensemble holds out some."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cgain.data.splitting.splits import assign_folds
from cgain.methods.calibration import Calibration, calibrate
from cgain.methods.interface import Fit, Task
from cgain.methods.likelihood import total_log_loss
from cgain.schema import Flags, Indices, Values
from cgain.training.context import Context

FOLDS = 6
FEWEST_MEMBERS = 2
ENOUGH_ROWS = 36_000  # over all members. A larger table gains little from each further one


@dataclass(frozen=True, eq=False)
class InnerFolds:
    """The rows of a task, and who may be judged on each."""

    values: Values
    outcome: Flags
    patients: Indices
    members: int
    holder: Indices  # the member that holds each row out, or -1
    development: Indices  # the task's development rows, which are all held out
    weight: Values | None = None  # None counts all rows alike

    @classmethod
    def of(cls, task: Task, seed: int, members: int | None = None) -> Self:
        """With `members` None, their number suits the table's size."""
        pool = task.pooled()
        values, outcome, patients = pool.values, pool.outcome, pool.patients
        members = members or min(max(round(ENOUGH_ROWS / len(values)), FEWEST_MEMBERS), FOLDS)
        development = np.arange(len(task.train.outcome), len(values))
        # Rows that SMOTE blended, and their parents, cannot judge a member trained on the others.
        pooled = members > 1 and (task.train.rows >= 0).all()
        judges = np.arange(len(values)) if pooled else development
        holder = np.full(len(values), -1)
        holder[judges] = assign_folds(outcome[judges], patients[judges], max(members, FOLDS), seed)
        holder[development] %= members
        holder[holder >= members] = -1
        return cls(values, outcome, patients, members, holder, development, pool.weight)

    @property
    def held(self) -> Indices:
        """The rows that some member holds out."""
        return np.flatnonzero(self.holder >= 0)

    def without_values(self) -> Self:
        """Far less to send to another process."""
        return replace(self, values=self.values[:, :0].copy())

    def weight_of(self, rows: Indices) -> Values | None:
        """These rows' weights, if they have any."""
        return None if self.weight is None else self.weight[rows]

    def loss(self, logits: Values) -> float:
        """The log loss over the rows that are held out."""
        held = self.held
        return total_log_loss(self.outcome[held], logits[held], self.weight_of(held))

    def calibrate(self, logits: Values, shares: Sequence[float] = (1.0,)) -> Calibration:
        """For the members' mean, from each held-out row's logits by the member that holds it."""
        held = self.held
        return calibrate(
            self.outcome[held], logits[held], shares, self.members, self.weight_of(held)
        )

    def __iter__(self) -> Iterator[tuple[Indices, Indices]]:
        """Each member's own rows, and those it holds out. A tiny table leaves some with none."""
        for member in range(self.members):
            own, held = np.flatnonzero(self.holder != member), np.flatnonzero(self.holder == member)
            yield own if len(own) else held, held


def fit_each(
    tasks: Sequence[Task],
    seeds: Sequence[int],
    context: Context,
    fit: Callable[[Task, int, int, Context], Fit],
) -> list[list[Fit]]:
    """`fit(task, its number, seed, context)` for one task and seed after another."""

    def fit_one(fold: int, place: int) -> Fit:
        done, total = fold * len(seeds) + place, len(tasks) * len(seeds)
        stretch = context.during(done / total, (done + 1) / total)
        fitted = fit(tasks[fold], fold, seeds[place], stretch)
        stretch.progress(1)
        return fitted

    return [[fit_one(fold, place) for place in range(len(seeds))] for fold in range(len(tasks))]
