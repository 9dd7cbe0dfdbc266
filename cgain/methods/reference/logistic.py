"""Ridge logistic regression, with an indicator for each feature's gaps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from cgain.errors import require
from cgain.methods.interface import Fit, Method, Task
from cgain.methods.reference.scikit import fit_each
from cgain.training.context import Context
from cgain.training.replica import Rows


@dataclass
class LogisticMethod(Method):
    name = "logistic"
    label = "Logistic"
    description = "is logistic regression with indicators of the gaps"

    # On standardised features, each is 1/C. The development rows' log loss chooses one.
    penalties: list[float] = field(default_factory=lambda: [1, 10, 30, 100, 300, 1000])

    effort = 0.5

    def __post_init__(self) -> None:
        usable = bool(self.penalties) and all(0 < each < math.inf for each in self.penalties)
        require(usable, "penalties", self.penalties, "a list of penalties above 0")

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """Nothing here is random, so one fit serves every seed."""
        return [fits * len(seeds) for fits in fit_each(tasks, [0], context, self._learn)]

    def _learn(self, train: Rows, development: Rows, _: int) -> tuple[Any, dict[str, float]]:
        from sklearn.impute import SimpleImputer
        from sklearn.linear_model import LogisticRegression
        from sklearn.metrics import log_loss
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        steps = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
        x, held = steps.fit_transform(train.features), steps.transform(development.features)
        fitted = {
            penalty: LogisticRegression(C=1 / penalty, max_iter=1000).fit(x, train.outcome)
            for penalty in self.penalties
        }

        def loss(penalty: float) -> float:
            risk = fitted[penalty].predict_proba(held)
            return log_loss(development.outcome, risk, labels=[False, True])

        best = min(fitted, key=loss)
        return make_pipeline(steps, fitted[best]), {"penalty": float(best)}
