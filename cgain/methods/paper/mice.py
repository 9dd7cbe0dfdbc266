"""Imputation by chained equations, then the classifier."""

from collections.abc import Sequence
from dataclasses import dataclass

from cgain.errors import require
from cgain.methods.interface import Fit, Method, Task
from cgain.methods.paper.presets import appendix_b
from cgain.methods.paper.settings import ClassifierSettings
from cgain.training.context import Context


@dataclass
class MiceMethod(ClassifierSettings, Method):
    """The paper's MICE baseline: one imputation by chained equations, and then the classifier."""

    name = "mice"
    label = "MICE"
    description = "imputes once by chained equations, then trains a neural classifier"
    role = "baseline"
    presets = appendix_b(sepsis={}, ucsf={})

    max_rounds: int = 100
    tolerance: float = 1e-3

    effort = 1.5

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.max_rounds >= 1, "max_rounds", self.max_rounds, "at least 1")
        require(self.tolerance >= 0, "tolerance", self.tolerance, "0 or more")

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """One imputer serves all of a fold's seeds, since nothing in it is random."""
        from cgain.methods.paper.chained_equations import ChainedImputer
        from cgain.methods.paper.two_step import impute_then_classify

        return impute_then_classify(
            tasks, seeds, self, context, lambda _: ChainedImputer(self.max_rounds, self.tolerance)
        )
