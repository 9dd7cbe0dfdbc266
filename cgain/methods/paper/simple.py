"""Mean and most-frequent imputation, then the classifier. At rate 0, the upper bound."""

from collections.abc import Sequence
from dataclasses import dataclass

from cgain.methods.interface import Fit, Method, Task
from cgain.methods.paper.presets import appendix_b
from cgain.methods.paper.settings import ClassifierSettings
from cgain.training.context import Context


@dataclass
class SimpleMethod(ClassifierSettings, Method):
    """The paper's simplest baseline: a typical value in each gap, and then the classifier."""

    name = "simple"
    label = "Simple"
    description = (
        "fills each gap with the training mean or commonest value, then trains a neural classifier"
    )
    role = "baseline"
    presets = appendix_b(sepsis={}, ucsf={})
    saved_as = "cgain.methods.paper.models:NetworkModel"

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """The classifier, with its rate and epoch chosen on development rows."""
        from cgain.methods.paper.models import TypicalFiller
        from cgain.methods.paper.two_step import impute_then_classify

        return impute_then_classify(tasks, seeds, self, context, TypicalFiller)
