"""The estimators, and `load`."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from cgain.errors import InputError
from cgain.estimators.base import TableClassifier, TableEstimator
from cgain.estimators.inputs import as_frame
from cgain.methods.paper.classifier_gain import ClassifierGAINMethod
from cgain.methods.paper.gain import GAINImputerMethod, GAINMethod
from cgain.methods.paper.simple import SimpleMethod
from cgain.methods.plus.method import ClassifierGAINPlusMethod
from cgain.saved.model import IMPUTER, split_rows
from cgain.saved.model_file import load_model
from cgain.training.context import Context


class ClassifierGAIN(TableClassifier):
    """The paper's model: a generator that fills gaps and a classifier, trained together."""

    method_name, method_class = "classifier_gain", ClassifierGAINMethod

    def __init__(
        self,
        *,
        epochs: int | None = None,
        batch_size: int | None = None,
        learning_rates: list[float] | None = None,
        k: int | None = None,
        alpha: float | None = None,
        beta: float | None = None,
        hint_rate: float | None = None,
        settings: dict[str, Any] | None = None,
        types: dict[str, str] | None = None,
        missing_codes: list[Any] | None = None,
        decimal: str | None = None,
        accelerator: str = "auto",
        random_state: Any = None,
    ) -> None:
        super().__init__(
            epochs=epochs,
            batch_size=batch_size,
            learning_rates=learning_rates,
            settings=settings,
            types=types,
            missing_codes=missing_codes,
            decimal=decimal,
            accelerator=accelerator,
            random_state=random_state,
        )
        self.k, self.alpha, self.beta, self.hint_rate = k, alpha, beta, hint_rate


class ClassifierGAINPlus(TableClassifier):
    """An ensemble of generators and classifiers, trained together. Its defaults need no tuning."""

    method_name, method_class = "classifier_gain_plus", ClassifierGAINPlusMethod


class GAINImputer(TableEstimator):
    """GAIN alone: it fills the gaps in new rows, and needs no outcome."""

    method_name, method_class = IMPUTER, GAINImputerMethod

    def fit(self, X: Any, y: Any = None) -> Self:
        method, seed, frame = self._method(), self._seed(), as_frame(X, self)
        if len(frame) < 2:
            raise InputError("X has 1 sample, which is too few to learn from.")
        features, patients = self._learn_columns(frame, None)
        no_outcome = np.zeros(len(frame), bool)
        task = split_rows(features.schema, features.values, no_outcome, patients, seed)
        model = method.fit_imputer(task, seed, Context(self.accelerator))
        self._keep(method, seed, model, frame, features, None)
        return self


class SimpleClassifier(TableClassifier):
    """The mean or most frequent value, then the classifier: `cgain fit --model simple`."""

    method_name, method_class = "simple", SimpleMethod


class GAINClassifier(TableClassifier):
    """GAIN, then the classifier: `cgain fit --model gain`."""

    method_name, method_class = "gain", GAINMethod


_ESTIMATORS = (ClassifierGAIN, ClassifierGAINPlus, GAINImputer, SimpleClassifier, GAINClassifier)


def load(path: str | PathLike[str]) -> Any:
    """The fitted estimator in a file that `save` or `cgain fit` wrote. It runs on the CPU."""
    trained = load_model(Path(path))
    by_method = {estimator.method_name: estimator for estimator in _ESTIMATORS}
    return by_method[trained.method].from_trained(trained)
