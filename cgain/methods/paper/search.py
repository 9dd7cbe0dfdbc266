"""The search that the paper's methods share: folds × seeds × learning rates, trained as stacks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cgain.data.encoding import Encoder, Features
from cgain.errors import InputError, TrainingError
from cgain.methods.interface import Fit, Task
from cgain.methods.paper.models import Filler, NetworkModel
from cgain.training.context import Context
from cgain.training.device import accelerator_for
from cgain.training.replica import Replica, Rows, stacks
from cgain.training.settings import TrainingSettings
from cgain.training.stack import Stack


@dataclass(frozen=True, eq=False)
class Prepared:
    """One fold, encoded once for all its seeds and rates."""

    encoder: Encoder
    train: Rows
    development: Rows
    filler: Filler | None = None  # what completed the rows, if they are complete

    def completed(self, filler: Filler, train: Features | None = None) -> "Prepared":
        """`train` is the completed training rows, where fitting the filler already gave them."""
        if train is None:
            train = filler.transform(self.train.features)
        if train.shape != self.train.features.shape:
            raise InputError("the imputer must give back the columns that it was given.")
        development = filler.transform(self.development.features)
        return Prepared(
            self.encoder,
            replace(self.train, features=np.asarray(train, np.float32)),
            replace(self.development, features=np.asarray(development, np.float32)),
            filler,
        )


TrainedStack = tuple[Stack, list[NetworkModel]]  # what judged the replicas, and their models
TrainStack = Callable[[list[Prepared], list[Replica], Context], TrainedStack]


def prepare(task: Task) -> Prepared:
    """A task's rows, encoded as its training rows suggest."""
    encoder = Encoder.fit(task.schema, task.train.values)
    train, development = (
        Rows(encoder.encode(part.values), part.outcome, part.weight)
        for part in (task.train, task.development)
    )
    # A handful of rows leaves none to choose on.
    return Prepared(encoder, train, development if len(development) else train)


def search(
    folds: list[Prepared],
    seeds: Sequence[int],
    settings: TrainingSettings,
    context: Context,
    train_stack: TrainStack,
) -> list[list[tuple[NetworkModel, dict[str, float]]]]:
    """For each fold and seed, the model of the best rate and epoch on development rows."""
    replicas = []
    for index, fold in enumerate(folds):
        shape = settings.shape(len(fold.train), fold.encoder.width, fold.encoder.numeric)
        replicas += [
            Replica(index, seed, rate, fold.train, fold.development, shape)
            for seed in seeds
            for rate in set(settings.learning_rates)
        ]
    merits = {(replica.fold, replica.seed): -np.inf for replica in replicas}
    best = {}
    done = 0
    context = replace(context, accelerator=accelerator_for(context.accelerator, replicas))
    for group in stacks(replicas, on_cpu=context.accelerator == "cpu"):
        stretch = context.during(done / len(replicas), (done := done + len(group)) / len(replicas))
        stack, models = train_stack(folds, group, stretch)
        for replica, model, merit, epoch in zip(
            group, models, stack.best_merit, stack.best_epoch, strict=True
        ):
            if merit > merits[key := (replica.fold, replica.seed)]:
                merits[key] = merit
                best[key] = model, {"learning_rate": replica.learning_rate, "epoch": float(epoch)}
    if len(best) < len(merits):
        rates = settings.learning_rates
        raise TrainingError(f"training diverged at every learning rate in {rates}. Try lower ones.")
    return [[best[fold, seed] for seed in seeds] for fold in range(len(folds))]


def fit_classifiers(
    tasks: Sequence[Task],
    folds: list[Prepared],
    seeds: Sequence[int],
    settings: TrainingSettings,
    context: Context,
    train_stack: TrainStack,
) -> list[list[Fit]]:
    """`search`, with each chosen model's risks for its development rows."""
    found = search(folds, seeds, settings, context, train_stack)
    return [
        [Fit(model, model.risk(task.development.values), chosen) for model, chosen in per_seed]
        for task, per_seed in zip(tasks, found, strict=True)
    ]
