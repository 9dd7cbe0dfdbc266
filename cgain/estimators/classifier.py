"""What the estimators that give risks share."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from cgain.errors import DataWarning
from cgain.estimators.base import TableEstimator
from cgain.estimators.explaining import ExplainingMixin
from cgain.estimators.inputs import (
    as_frame,
    check_order,
    plain_label,
    read_classes,
    read_positive,
    read_weights,
)
from cgain.estimators.validating import ValidationMixin
from cgain.saved.model import Outcome, SavedModel
from cgain.schema import Values
from cgain.tables.plan.plan_file import stated_plan


class TableClassifier(ExplainingMixin, ValidationMixin, ClassifierMixin, TableEstimator):
    """An estimator that also gives the risk of a two-valued outcome."""

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Learn from a DataFrame or an array X, with gaps, and its rows' outcomes y.

        Rows that share a value of `groups` are one patient, and stay together in training.

        `sample_weight` says how much each row counts toward the risks. Only the weights' ratios
        matter, and a row of weight 0 is left out. The columns' kinds and scales, and the first
        guess at each gap, are found from all other rows alike.
        """
        frame = as_frame(X, self)
        check_order("y", y, X)
        check_order("sample_weight", sample_weight, X)
        classes, second = read_classes(y, len(frame))
        weight = read_weights(sample_weight, second)
        in_plan = (entry.positive for entry in stated_plan(self.columns).entries if entry.positive)
        place = read_positive(
            classes, next(in_plan, None) if self.positive is None else self.positive
        )
        negative, positive = map(plain_label, classes[::-1] if place == 0 else classes)
        labels = Outcome(
            str(getattr(y, "name", None) or "y"), negative, positive, place is not None
        )
        self._fit(X, frame, ~second if place == 0 else second, labels, groups, weight)
        self.classes_, self._positive = classes, int(place != 0)
        if place is None:
            warnings.warn(
                f"Say which outcome is the event, with positive={negative!r} or {positive!r}, or "
                "`cgain predict` will have to ask. predict_proba follows classes_ either way.",
                DataWarning,
                stacklevel=2,
            )
        return self

    def predict_proba(self, X: Any) -> Values:
        """Each row's probability of each outcome, as (rows, 2), in the order of `classes_`."""
        *_, patients = self._match(X)
        risk = self.saved_.risk(patients.values)
        return np.column_stack([1 - risk, risk] if self._positive else [risk, 1 - risk])

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's likelier outcome. For a rare one, put your own threshold on the risk."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _adopt(self, saved: SavedModel) -> None:
        super()._adopt(saved)
        self.__dict__.pop("recalibration_", None)
        assert saved.outcome is not None
        labels: list[Any] = [saved.outcome.negative, saved.outcome.positive]
        labels.sort(key=lambda label: (isinstance(label, str), label))
        self._positive = labels.index(saved.outcome.positive)
        self.classes_ = np.array(labels, object if str in map(type, labels) else None)
