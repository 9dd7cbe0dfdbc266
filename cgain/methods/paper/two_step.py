"""The paper's baselines: an imputer, and then a classifier on the rows that it completed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from cgain.data.encoding import Encoder
from cgain.methods.interface import Fit, Task
from cgain.methods.paper.classifier import ClassifierModule
from cgain.methods.paper.models import NetworkModel, single
from cgain.methods.paper.search import Prepared, TrainedStack, fit_classifiers, prepare
from cgain.methods.paper.settings import ClassifierSettings
from cgain.training.context import Context
from cgain.training.loop import train
from cgain.training.replica import Replica


def classify(
    completed: list[Prepared],
    replicas: list[Replica],
    settings: ClassifierSettings,
    context: Context,
) -> TrainedStack:
    """The baselines' second step: each replica's classifier, on that replica's completed rows."""
    stack = ClassifierModule(
        [
            replace(replica, train=own.train, development=own.development)
            for replica, own in zip(replicas, completed, strict=True)
        ],
        settings,
    )
    train(stack, context)
    models = []
    for index, own in enumerate(completed):
        assert own.filler is not None
        models.append(NetworkModel(own.encoder, own.filler, single(stack.classifier, index)))
    return stack, models


def impute_then_classify(
    tasks: Sequence[Task],
    seeds: Sequence[int],
    settings: ClassifierSettings,
    context: Context,
    new_imputer: Callable[[Encoder], Any],
) -> list[list[Fit]]:
    """An imputer with `fit_transform` and `transform` for each fold, then the classifier."""

    def complete(fold: Prepared) -> Prepared:
        imputer = new_imputer(fold.encoder)
        return fold.completed(imputer, imputer.fit_transform(fold.train.features))

    def train_stack(
        folds: list[Prepared], replicas: list[Replica], context: Context
    ) -> TrainedStack:
        return classify([folds[replica.fold] for replica in replicas], replicas, settings, context)

    folds = [complete(prepare(task)) for task in tasks]
    return fit_classifiers(tasks, folds, seeds, settings, context, train_stack)
