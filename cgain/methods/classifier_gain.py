"""The paper's model: generator, classifier and discriminator, trained together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cgain.methods.interface import Fit, Method, Task
from cgain.training.context import Context
from cgain.training.replica import Replica
from cgain.training.settings import JointSettings

if TYPE_CHECKING:
    from cgain.methods.search import Prepared, Trained


@dataclass
class ClassifierGAINMethod(JointSettings, Method):
    effort = 4

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        from cgain.methods.search import fit_classifiers, prepare

        return fit_classifiers(tasks, list(map(prepare, tasks)), seeds, self, context, self._train)

    def _train(self, folds: list[Prepared], replicas: list[Replica], context: Context) -> Trained:
        from cgain.methods.models import GeneratorFiller, NetworkModel, single
        from cgain.training.adversarial import ClassifierGAINModule
        from cgain.training.loop import train

        stack = ClassifierGAINModule(replicas, self)
        train(stack, context)
        return stack, [
            NetworkModel(
                folds[replica.fold].encoder,
                GeneratorFiller(single(stack.generator, index)),
                single(stack.classifier, index),
            )
            for index, replica in enumerate(replicas)
        ]
