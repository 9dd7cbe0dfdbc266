"""The paper's model: generator, classifier and discriminator, trained together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cgain.methods.interface import Fit, Method, Task
from cgain.methods.paper.presets import appendix_b
from cgain.methods.paper.settings import JointSettings
from cgain.training.context import Context
from cgain.training.replica import Replica

if TYPE_CHECKING:
    from cgain.methods.paper.search import Prepared, TrainedStack


@dataclass
class ClassifierGAINMethod(JointSettings, Method):
    """The paper's method: generator, classifier and discriminator, trained together."""

    name = "classifier_gain"
    label = "Classifier-GAIN"
    description = (
        "trains a generator of imputations and a classifier jointly, against a discriminator"
    )
    role = "proposed"
    presets = appendix_b(
        sepsis={"epochs": 50, "hint_rate": 0.5}, ucsf={"epochs": 50, "batch_size": 128, "alpha": 5}
    )
    saved_as = "cgain.methods.paper.models:NetworkModel"

    effort = 7

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """Algorithm 1, with the rate and epoch chosen on development rows."""
        from cgain.methods.paper.search import fit_classifiers, prepare

        return fit_classifiers(tasks, list(map(prepare, tasks)), seeds, self, context, self._train)

    def _train(
        self, folds: list[Prepared], replicas: list[Replica], context: Context
    ) -> TrainedStack:
        from cgain.methods.paper.adversarial import ClassifierGAINModule
        from cgain.methods.paper.models import GeneratorFiller, NetworkModel, single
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
