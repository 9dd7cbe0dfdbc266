"""Classifier-GAIN Plus: an ensemble of generators and classifiers, trained together."""

from collections.abc import Sequence
from dataclasses import dataclass

from cgain.methods.interface import Fit, Method, Task
from cgain.training.context import Context
from cgain.training.plus_settings import PlusSettings


@dataclass
class ClassifierGAINPlusMethod(PlusSettings, Method):
    effort = 4

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        from cgain.methods.plus_fit import fit_ensemble

        def fit_one(fold: int, place: int) -> Fit:
            done, total = fold * len(seeds) + place, len(tasks) * len(seeds)
            stretch = context.during(done / total, (done + 1) / total)
            return fit_ensemble(tasks[fold], fold, seeds[place], self, stretch)

        return [[fit_one(fold, place) for place in range(len(seeds))] for fold in range(len(tasks))]
