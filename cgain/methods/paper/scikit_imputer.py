"""Any scikit-learn imputer, then the classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cgain.methods.interface import Fit, Method, Task
from cgain.methods.paper.settings import ClassifierSettings
from cgain.methods.reference.scikit import unseeded
from cgain.training.context import Context


@dataclass
class ScikitImputerMethod(ClassifierSettings, Method):
    """The imputer sees features scaled to between 0 and 1, and is fitted once for each fold."""

    imputer: Any = None

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """A random state that the imputer's user left open is set to 0."""
        from sklearn.base import clone

        from cgain.methods.paper.two_step import impute_then_classify

        seeded = dict.fromkeys(unseeded(self.imputer), 0)
        return impute_then_classify(
            tasks, seeds, self, context, lambda _: clone(self.imputer).set_params(**seeded)
        )
