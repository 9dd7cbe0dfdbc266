"""Any scikit-learn classifier."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgain.data.encoding import Encoder
from cgain.methods.interface import Fit, Method, Risks, Task
from cgain.schema import Values
from cgain.training.context import Context
from cgain.training.replica import Rows

# From training rows, development rows and a seed, to a fitted classifier and what was chosen.
Learn = Callable[[Rows, Rows, int], tuple[Any, dict[str, float]]]


@dataclass(frozen=True, eq=False)
class ScikitModel:
    encoder: Encoder
    classifier: Any

    def risk(self, values: Values) -> Risks:
        return self.classifier.predict_proba(_encode(self.encoder, values))[:, 1].astype(float)

    def impute(self, values: Values) -> None:
        return None


@dataclass
class ScikitClassifierMethod(Method):
    """The classifier sees features scaled to between 0 and 1. If it cannot take gaps, it gets the
    mean in their place, and an indicator for each feature that has any."""

    estimator: Any

    def fit(self, tasks: Sequence[Task], seeds: Sequence[int], context: Context) -> list[list[Fit]]:
        return fit_each(tasks, seeds, context, self._learn)

    def _learn(self, train: Rows, _: Rows, seed: int) -> tuple[Any, dict[str, float]]:
        from sklearn.base import clone

        classifier = clone(self.estimator)
        classifier.set_params(**dict.fromkeys(unseeded(classifier), seed))
        return _taking_gaps(classifier).fit(train.features, train.outcome), {}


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


def fit_each(
    tasks: Sequence[Task], seeds: Sequence[int], context: Context, learn: Learn
) -> list[list[Fit]]:
    fits = []
    for done, task in enumerate(tasks, start=1):
        encoder = Encoder.fit(task.schema, task.train.values)
        train, development = (
            Rows(_encode(encoder, part.values), part.outcome)
            for part in (task.train, task.development)
        )
        own = []
        for seed in seeds:
            classifier, chosen = learn(train, development, seed)
            model = ScikitModel(encoder, classifier)
            own.append(Fit(model, model.risk(task.development.values), chosen))
        fits.append(own)
        context.progress(done / len(tasks))
    return fits


def _encode(encoder: Encoder, values: Values) -> NDArray[Any]:
    # In single precision, a row's risk would round differently beside other rows.
    return encoder.encode(values).astype(np.float64)
