"""Classifier-GAIN Plus: jointly trained generators and classifiers, with splines and trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from cgain.methods.inner_folds import fit_each
from cgain.methods.interface import Fit, Method, Task
from cgain.methods.plus.settings import PlusSettings
from cgain.training.context import Context


@dataclass
class ClassifierGAINPlusMethod(PlusSettings, Method):
    """The default method: networks, splines and trees, joined on rows that they held out."""

    name = "classifier_gain_plus"
    label = "Classifier-GAIN Plus"
    description = (
        "fills gaps with a neural generator, and joins neural classifiers, splines and boosted "
        "trees. It learns from training and development rows alike, and is stopped, weighted and "
        "calibrated by cross-validation within them"
    )
    cross_fits = True
    version = 7
    role = "proposed"
    saved_as = "cgain.methods.plus.model:PlusModel"
    first_step_needs = "cgain.methods.plus.members"

    effort = 5

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """An ensemble for each task and seed, from its training and development rows alike."""
        from cgain.methods.plus.fit import fit_plus

        return fit_each(tasks, seeds, context, partial(fit_plus, self))
