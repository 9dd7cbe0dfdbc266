"""Any scikit-learn classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgain.data.encoding import Encoder
from cgain.methods.inner_folds import fit_each
from cgain.methods.interface import Fit, Method, Risks, Task
from cgain.schema import Values
from cgain.training.context import Context


@dataclass(frozen=True, eq=False)
class ScikitModel:
    """A `Model` that can be compared, but not saved."""

    encoder: Encoder
    classifier: Any

    def risk(self, values: Values) -> Risks:
        """Each row's probability of the positive outcome."""
        return self.classifier.predict_proba(_encode(self.encoder, values))[:, 1].astype(float)

    def impute(self, values: Values) -> None:
        """None, as any imputer is hidden within the classifier."""


@dataclass
class ScikitClassifierMethod(Method):
    """The classifier sees features scaled to between 0 and 1. If it cannot take gaps, it gets the
    mean in their place, and an indicator for each feature that has any."""

    estimator: Any

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        """A copy for each task and seed, which sets any random state that was left open."""
        return fit_each(tasks, seeds, context, self._fit_one)

    def _fit_one(self, task: Task, _: int, seed: int, __: Context) -> Fit:
        from sklearn.base import clone

        classifier = clone(self.estimator)
        classifier.set_params(**dict.fromkeys(unseeded(classifier), seed))
        encoder = Encoder.fit(task.schema, task.train.values)
        features = _encode(encoder, task.train.values)
        model = ScikitModel(encoder, _taking_gaps(classifier).fit(features, task.train.outcome))
        return Fit(model, model.risk(task.development.values))


def _taking_gaps(step: Any) -> Any:
    """An imputer goes before each step that refuses gaps. If none are left, it changes nothing."""
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.utils import get_tags

    if isinstance(step, Pipeline):
        return step.set_params(steps=[(name, _taking_gaps(each)) for name, each in step.steps])
    if step in (None, "passthrough") or get_tags(step).input_tags.allow_nan:
        return step
    return make_pipeline(SimpleImputer(add_indicator=True), step)


def unseeded(estimator: Any) -> list[str]:
    """The names of the random states that its user left open."""
    settings = estimator.get_params().items()
    return [name for name, value in settings if name.endswith("random_state") and value is None]


def _encode(encoder: Encoder, values: Values) -> NDArray[Any]:
    # In single precision, a row's risk would round differently beside other rows.
    return encoder.encode(values).astype(np.float64)
