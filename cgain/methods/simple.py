"""Mean and most-frequent imputation, then the classifier. At rate 0, the upper bound."""

from collections.abc import Sequence
from dataclasses import dataclass

from cgain.methods.interface import Fit, Method, Task
from cgain.training.context import Context
from cgain.training.settings import ClassifierSettings


@dataclass
class SimpleMethod(ClassifierSettings, Method):
    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        from cgain.methods.models import TypicalFiller
        from cgain.methods.search import impute_then_classify

        return impute_then_classify(tasks, seeds, self, context, TypicalFiller)
