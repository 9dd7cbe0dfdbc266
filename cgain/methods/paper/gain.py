"""GAIN (Yoon et al., 2018), then the classifier."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from cgain.methods.interface import Fit, Method, Task
from cgain.methods.paper.presets import appendix_b
from cgain.methods.paper.settings import AdversarialSettings, ClassifierSettings
from cgain.training.context import Context
from cgain.training.replica import Replica

if TYPE_CHECKING:
    from cgain.methods.paper.search import Prepared, TrainedStack

GAIN_SHARE = 0.7  # of the time, for the progress display


@dataclass
class GAINMethod(AdversarialSettings, ClassifierSettings, Method):
    """The paper's GAIN baseline: an adversarial imputer, and then the classifier."""

    name = "gain"
    label = "GAIN"
    description = "imputes with a generative adversarial network, then trains a neural classifier"
    role = "baseline"
    presets = appendix_b(
        sepsis={"imputer_epochs": 20, "alpha": 1, "withheld": 0},
        ucsf={"imputer_epochs": 50, "alpha": 5, "withheld": 0},
    )
    saved_as = "cgain.methods.paper.models:NetworkModel"

    imputer_epochs: int | None = None  # None follows `epochs`
    # Scored on cells that it was shown, G learns to copy, and imputes worse than the mean does.
    withheld: float = 0.2
    alpha: float = 300.0

    effort = 4.5

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """Each replica's classifier learns from the rows that its own GAIN completed."""
        from cgain.methods.paper.search import fit_classifiers, prepare
        from cgain.methods.paper.two_step import classify

        def train_stack(
            folds: list[Prepared], replicas: list[Replica], context: Context
        ) -> TrainedStack:
            _, imputers = self._train_gain(folds, replicas, context.during(0, GAIN_SHARE))
            completed = [
                folds[replica.fold].completed(imputer.filler)
                for replica, imputer in zip(replicas, imputers, strict=True)
            ]
            return classify(completed, replicas, self, context.during(GAIN_SHARE, 1))

        return fit_classifiers(tasks, list(map(prepare, tasks)), seeds, self, context, train_stack)

    def _train_gain(
        self, folds: list[Prepared], replicas: list[Replica], context: Context
    ) -> TrainedStack:
        from cgain.methods.paper.adversarial import GAINModule
        from cgain.methods.paper.models import GeneratorFiller, NetworkModel, single
        from cgain.training.loop import train

        shape = replace(replicas[0].shape, epochs=self.imputer_epochs or replicas[0].shape.epochs)
        stack = GAINModule([replace(replica, shape=shape) for replica in replicas], self)
        train(stack, context)
        return stack, [
            NetworkModel(folds[replica.fold].encoder, GeneratorFiller(single(stack.generator, i)))
            for i, replica in enumerate(replicas)
        ]


@dataclass
class GAINImputerMethod(GAINMethod):
    """GAIN alone. One wide layer imputes better than the paper's two narrow ones."""

    name = "gain_imputer"
    label = "GAIN imputer"
    description = "imputes with a generative adversarial network"
    role = ""
    gives_risk = False

    learning_rates: list[float] = field(default_factory=lambda: [0.002, 0.005])
    generator_hidden: list[int] = field(default_factory=lambda: [256])
    dropout: float = 0.0
    withheld: float = 0.3

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """The rate and epoch are chosen by the error on cells of development rows."""
        from cgain.methods.paper.search import prepare, search

        found = search(list(map(prepare, tasks)), seeds, self, context, self._train_gain)
        return [[Fit(model, np.empty(0), chosen) for model, chosen in own] for own in found]
