"""What the estimators share: reading X, filling its gaps, and saving."""

from dataclasses import asdict, fields
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self, get_type_hints

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from cgain.errors import InputError, suggestion
from cgain.estimators.inputs import (
    as_frame,
    has_names,
    plain_label,
    read_groups,
    read_labels,
    read_setting,
)
from cgain.saved.model import Outcome, Trained, train
from cgain.saved.model_file import save_model
from cgain.schema import Indices, Values
from cgain.tables.frames import fill_series, frame_table
from cgain.tables.match import Matched, match_schema
from cgain.tables.plan.infer import NO_VALUES, Features, infer_features
from cgain.tables.plan.leaks import likely_leaks
from cgain.tables.plan.outcome import scarcity_notes
from cgain.tables.plan.patients import find_repeating_id, number_patients
from cgain.tables.rules import Rules
from cgain.tables.table import Table, cell_text
from cgain.tables.text import tidy
from cgain.tables.wording import PYTHON
from cgain.training.context import Context


class TableEstimator(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """A parameter that is None takes the method's own default, which suits the table's size."""

    method_name: ClassVar[str]
    method_class: ClassVar[type[Any]]

    def __init__(
        self,
        *,
        epochs: int | None = None,
        batch_size: int | None = None,
        learning_rates: list[float] | None = None,
        settings: dict[str, Any] | None = None,
        types: dict[str, str] | None = None,
        missing_codes: list[Any] | None = None,
        decimal: str | None = None,
        accelerator: str = "auto",
        random_state: Any = None,
    ) -> None:
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rates = learning_rates
        self.settings = settings
        self.types = types
        self.missing_codes = missing_codes
        self.decimal = decimal
        self.accelerator = accelerator
        self.random_state = random_state

    def transform(self, X: Any) -> Any:
        """X with its gaps filled: an array, or a DataFrame if X is one with text or categories."""
        frame, table, matched = self._match(X)
        trained = self.trained_
        full = trained.model.impute(matched.values)
        features = {column.name: position for position, column in enumerate(trained.schema)}
        places = {column: place for place, column in enumerate(table.columns)}
        columns = []
        for name in trained.inputs:
            source = table.find(name)
            series = frame.iloc[:, places[source]]
            if (position := features.get(tidy(name))) is not None:
                assert full is not None
                column, gaps = trained.schema[position], matched.gaps[:, position]
                series = fill_series(series, source, column, gaps, full[:, position])
            elif (tidy(name), NO_VALUES) in trained.left_out and series.isna().any():
                series = series.astype(object).where(series.notna(), 0.0).infer_objects()
            columns.append(series.reset_index(drop=True))
        filled = pd.concat(columns, axis=1).set_axis(self.get_feature_names_out(), axis=1)
        if all(map(pd.api.types.is_numeric_dtype, filled.dtypes)):
            return filled.to_numpy(float, na_value=np.nan, copy=True)
        return filled.set_axis(frame.index) if frame is X else filled.to_numpy(object)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as one file, for `cgain.load`, `cgain predict` and `cgain impute`."""
        check_is_fitted(self)
        save_model(self.trained_, Path(path))

    @classmethod
    def from_trained(cls, trained: Trained) -> Self:
        estimator = cls()
        defaults, own = asdict(cls.method_class()), estimator.get_params()
        changed = {k: v for k, v in trained.settings.items() if k in defaults and v != defaults[k]}
        estimator.set_params(
            **{name: value for name, value in changed.items() if name in own},
            settings={name: value for name, value in changed.items() if name not in own} or None,
            types={column.name: column.kind for column in trained.schema},
            missing_codes=list(trained.missing_codes) or None,
            decimal=trained.decimal,
            random_state=trained.seed,
        )
        estimator._adopt(trained)
        return estimator

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _method(self) -> Any:
        known = [field.name for field in fields(self.method_class)]
        for name in self.settings or {}:
            if name not in known:
                raise InputError(f'There is no setting "{name}".{suggestion(name, known)}')
        own = {k: v for k, v in self.get_params().items() if k in known and v is not None}
        stated = (self.settings or {}) | own
        hints = get_type_hints(self.method_class)
        return self.method_class(**{k: read_setting(k, v, hints[k]) for k, v in stated.items()})

    def _seed(self) -> int:
        if self.random_state is None:  # not from NumPy's global generator, which is the caller's
            return int(np.random.default_rng().integers(2**31))
        generator = check_random_state(self.random_state)
        is_seed = isinstance(self.random_state, Integral)
        return int(self.random_state if is_seed else generator.randint(2**31 - 1))

    def _rules(self) -> Rules:
        stated = [] if self.missing_codes is None else self.missing_codes
        codes = [cell_text(code) for code in ([stated] if np.isscalar(stated) else stated)]
        return Rules(self.types or {}, codes, self.decimal, PYTHON)

    def _learn_columns(
        self, frame: pd.DataFrame, patients: Indices | None
    ) -> tuple[Features, Indices | None]:
        """The features, and each row's patient: as given, or by a repeating identifier."""
        table = frame_table(frame, _names(frame))
        if unnamed := [i for i, column in enumerate(table.columns) if not column.name]:
            raise table.error(f"column {unnamed[0]} has no name. Name it, or drop it.")
        rules = self._rules()
        if patients is None and (
            identifier := find_repeating_id(table, table.columns, rules.types)
        ):
            patients = number_patients(table, identifier)
        features = infer_features(table, table.columns, rules, patients, screen=has_names(frame))
        return features, patients

    def _keep(
        self,
        method: Any,
        seed: int,
        model: Any,
        frame: pd.DataFrame,
        features: Features,
        outcome: Outcome | None,
    ) -> None:
        self._adopt(
            Trained(
                method=self.method_name,
                settings=asdict(method),
                seed=seed,
                model=model,
                schema=features.schema,
                outcome=outcome,
                missing_codes=tuple(self._rules().missing_codes),
                decimal=self.decimal,
                inputs=_names(frame),
                named=has_names(frame),
                left_out=features.left_out,
            )
        )
        self.notes_ = list(features.notes)

    def _adopt(self, trained: Trained) -> None:
        self.trained_ = trained
        self.schema_ = trained.schema
        self.left_out_ = dict(trained.left_out)
        self.n_features_in_ = len(trained.inputs)
        self.__dict__.pop("feature_names_in_", None)
        if trained.named:
            self.feature_names_in_ = np.array(trained.inputs, object)

    def _match(self, X: Any) -> tuple[pd.DataFrame, Table, Matched]:
        """By name where both the model and X have names; otherwise by position."""
        check_is_fitted(self)
        frame, trained = as_frame(X, self), self.trained_
        by_name = trained.named and has_names(frame)
        if not by_name and frame.shape[1] != len(trained.inputs):
            raise InputError(
                f"X has {frame.shape[1]} features, but {type(self).__name__} is expecting "
                f"{len(trained.inputs)} features as input."
            )
        table = frame_table(frame, _names(frame) if by_name else trained.inputs)
        return frame, table, match_schema(table, trained.schema, self._rules())


def _names(frame: pd.DataFrame) -> tuple[str, ...]:
    if has_names(frame):
        return tuple(map(str, frame.columns))
    return tuple(f"x{position}" for position in range(frame.shape[1]))


class TableClassifier(ClassifierMixin, TableEstimator):
    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rows that share a value of `groups` are one patient, and stay together in training."""
        method, seed, frame = self._method(), self._seed(), as_frame(X, self)
        classes, outcome = read_labels(y, len(frame))
        features, patients = self._learn_columns(frame, read_groups(groups, len(frame)))
        schema, values = features.schema, features.values
        model = train(method, schema, values, outcome, patients, seed, Context(self.accelerator))
        labels = Outcome(str(getattr(y, "name", None) or "y"), *map(plain_label, classes))
        self._keep(method, seed, model, frame, features, labels)
        self.classes_ = classes
        self.notes_ += scarcity_notes(outcome)
        self.likely_leaks_ = likely_leaks(schema, values, outcome)
        return self

    def predict_proba(self, X: Any) -> Values:
        """(rows, 2), in the order of `classes_`."""
        *_, matched = self._match(X)
        risk = self.trained_.model.risk(matched.values)
        return np.column_stack([1 - risk, risk])

    def predict(self, X: Any) -> NDArray[Any]:
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _adopt(self, trained: Trained) -> None:
        super()._adopt(trained)
        assert trained.outcome is not None
        labels = [trained.outcome.negative, trained.outcome.positive]
        self.classes_ = np.array(labels, object if str in map(type, labels) else None)
