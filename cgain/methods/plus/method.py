"""Classifier-GAIN Plus: an ensemble of generators and classifiers, trained together."""

from collections.abc import Sequence
from dataclasses import dataclass

from cgain.methods.interface import Fit, Method, Task
from cgain.methods.plus.settings import PlusSettings
from cgain.training.context import Context


@dataclass
class ClassifierGAINPlusMethod(PlusSettings, Method):
    name = "classifier_gain_plus"
    label = "Classifier-GAIN+"
    description = (
        "is an ensemble of jointly trained generators and classifiers. It pools training and "
        "development rows, and each member holds out one inner fold (after SMOTE, or with one "
        "member, only development rows are held out). Those rows set the stopping point, and "
        "recalibrate its risks by logistic regression"
    )
    cross_fits = True
    version = 2
    role = "proposed"
    saved_as = "cgain.methods.plus.model:PlusModel"

    effort = 4

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        from cgain.methods.plus.fit import fit_ensemble

        def fit_one(fold: int, place: int) -> Fit:
            done, total = fold * len(seeds) + place, len(tasks) * len(seeds)
            stretch = context.during(done / total, (done + 1) / total)
            return fit_ensemble(tasks[fold], fold, seeds[place], self, stretch)

        return [[fit_one(fold, place) for place in range(len(seeds))] for fold in range(len(tasks))]
