"""What the estimators share: reading X, filling its gaps, and saving."""

import warnings
from dataclasses import asdict, dataclass, fields, replace
from inspect import cleandoc
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar, dataclass_transform, get_type_hints

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from cgain.data.cohort import Cohort
from cgain.errors import DataWarning, InputError, suggestion
from cgain.estimators.inputs import (
    as_frame,
    has_names,
    plain_label,
    read_groups,
    read_labels,
    read_setting,
)
from cgain.methods.registry import METHODS
from cgain.saved.apply import Patients, read_patients
from cgain.saved.fit import check_savable, fit_model
from cgain.saved.model import Outcome, SavedModel
from cgain.saved.model_file import save_model
from cgain.schema import Flags, Indices, Values
from cgain.tables.frames import fill_series, frame_table
from cgain.tables.plan.infer import NO_VALUES, infer_features
from cgain.tables.plan.leaks import likely_leaks
from cgain.tables.plan.outcome import scarcity_notes
from cgain.tables.plan.patients import find_repeating_id, number_patients
from cgain.tables.rules import Rules
from cgain.tables.table import Table, cell_text
from cgain.tables.text import tidy
from cgain.tables.wording import PYTHON
from cgain.training.context import Context

Kind = TypeVar("Kind")

PARAMETERS = """
    epochs : int, optional
        Passes over the training rows. This and the next default to what suits the table's size.
    batch_size : int, optional
        Rows in each training step.
    learning_rates : list of float, optional
        The rates to choose from, on held-out rows.
    settings : dict, optional
        Any other of the method's settings, such as ``{"dropout": 0.2}``.
    types : dict, optional
        Columns that are stated to be "numeric", "binary" or "categorical", such as
        ``{"ward": "categorical"}``. It also keeps a column that would be left out.
    missing_codes : list, optional
        Further values that mark a gap, such as ``[-999, "hemolysed", "chol=0"]``.
    decimal : {".", ","}, optional
        The decimal mark of numbers that are held as text.
    accept : list of str, optional
        Columns that new patients may have in ranges or spellings unlike those in training.
    accelerator : {"auto", "cpu", "gpu"}, default "auto"
        Where it trains. Prediction runs on the CPU.
    random_state : int, RandomState or None
        The seed. None gives another model each time.

    Attributes
    ----------
    schema_ : tuple of Column
        Each feature's name, type and categories.
    left_out_ : dict
        The columns that are no features, and why.
    notes_ : list of str
        What else to know of how X was read.
    """


@dataclass_transform(kw_only_default=True, eq_default=False)
def estimator(kind: type[Kind]) -> type[Kind]:
    """Make a class's fields its parameters, and explain the shared ones in its docstring."""
    text = cleandoc(kind.__doc__ or "")
    kind.__doc__ = text.replace("{shared parameters}", cleandoc(PARAMETERS))
    return dataclass(kw_only=True, repr=False, eq=False)(kind)


@estimator
class TableEstimator(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """What every estimator does: it reads a table with gaps, fills them, and saves itself."""

    method = ""  # its name in the registry

    epochs: int | None = None
    batch_size: int | None = None
    learning_rates: list[float] | None = None
    settings: dict[str, Any] | None = None
    types: dict[str, str] | None = None
    missing_codes: list[Any] | None = None
    decimal: str | None = None
    accept: list[str] | None = None
    accelerator: str = "auto"
    random_state: Any = None

    def transform(self, X: Any) -> Any:
        """Fill the gaps in X, and leave its other cells as they are.

        The result is an array, or a DataFrame if X is one with text or categories.
        """
        frame, table, patients = self._match(X)
        saved, matched = self.saved_, patients.matched
        if (imputed := saved.model.impute(patients.values)) is None:
            raise InputError(f"{saved.method} fills no gaps.")
        full = patients.with_gaps_from(imputed)
        features = {column.name: position for position, column in enumerate(saved.schema)}
        places = {column: place for place, column in enumerate(table.columns)}
        columns = []
        for name in saved.inputs:
            source = table.find(name)
            series = frame.iloc[:, places[source]]
            if (position := features.get(tidy(name))) is not None:
                column, gaps = saved.schema[position], matched.gaps[:, position]
                series = fill_series(series, source, column, gaps, full[:, position])
            elif (tidy(name), NO_VALUES) in saved.left_out and series.isna().any():
                series = series.astype(object).where(series.notna(), 0.0).infer_objects()
            columns.append(series.reset_index(drop=True))
        filled = pd.concat(columns, axis=1).set_axis(self.get_feature_names_out(), axis=1)
        if all(map(pd.api.types.is_numeric_dtype, filled.dtypes)):
            return filled.to_numpy(float, na_value=np.nan, copy=True)
        return filled.set_axis(frame.index) if frame is X else filled.to_numpy(object)

    def cautions(self, X: Any) -> list[str]:
        """For each row, why its result deserves less trust, as `cgain predict` writes it."""
        *_, patients = self._match(X, warn=False)
        return patients.cautions()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as one file, for `cgain.load`, `cgain predict` and `cgain impute`."""
        check_is_fitted(self)
        save_model(self.saved_, Path(path))

    def _restore(self, saved: SavedModel) -> Self:
        """Take the parameters and the state of a saved model."""
        defaults, own = asdict(METHODS[saved.method]()), self.get_params()  # type: ignore[call-overload]
        changed = {k: v for k, v in saved.settings.items() if k in defaults and v != defaults[k]}
        self.set_params(
            **{name: value for name, value in changed.items() if name in own},
            settings={name: value for name, value in changed.items() if name not in own} or None,
            types={column.name: column.kind for column in saved.schema},
            missing_codes=list(saved.missing_codes) or None,
            decimal=saved.decimal,
            random_state=saved.seed,
        )
        self._adopt(saved)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _method(self) -> Any:
        if self.method not in METHODS:
            raise InputError(
                f'There is no method "{self.method}".{suggestion(self.method, METHODS)}'
            )
        kind: Any = METHODS[self.method]
        known = [field.name for field in fields(kind)]
        for name in self.settings or {}:
            if name not in known:
                raise InputError(f'There is no setting "{name}".{suggestion(name, known)}')
        own = {k: v for k, v in self.get_params().items() if k in known and v is not None}
        stated = (self.settings or {}) | own
        hints = get_type_hints(kind)
        return kind(**{k: read_setting(k, v, hints[k]) for k, v in stated.items()})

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

    def _fit(
        self, frame: pd.DataFrame, outcome: Flags, labels: Outcome | None, patients: Indices | None
    ) -> Cohort:
        method, rules = self._method(), self._rules()
        check_savable(method, self.method)
        table = frame_table(frame, _names(frame))
        if unnamed := [i for i, column in enumerate(table.columns) if not column.name]:
            raise table.error(f"column {unnamed[0]} has no name. Name it, or drop it.")
        if patients is None and (
            identifier := find_repeating_id(table, table.columns, rules.types)
        ):
            patients = number_patients(table, identifier)
        features = infer_features(table, table.columns, rules, patients, screen=has_names(frame))
        cohort = Cohort(
            "table", features.schema, features.values, outcome, "y", (), groups=patients
        )
        fitted = fit_model(
            method, cohort, rules.missing_codes, self._seed(), Context(self.accelerator)
        )
        self._adopt(
            replace(
                fitted,
                outcome=labels,
                decimal=self.decimal,
                inputs=_names(frame),
                named=has_names(frame),
                left_out=features.left_out,
            )
        )
        self.notes_ = list(features.notes)
        return cohort

    def _adopt(self, saved: SavedModel) -> None:
        self.saved_ = saved
        self.schema_ = saved.schema
        self.left_out_ = dict(saved.left_out)
        self.n_features_in_ = len(saved.inputs)
        self.__dict__.pop("feature_names_in_", None)
        if saved.named:
            self.feature_names_in_ = np.array(saved.inputs, object)

    def _match(self, X: Any, warn: bool = True) -> tuple[pd.DataFrame, Table, Patients]:
        """By name where both the model and X have names; otherwise by position."""
        check_is_fitted(self)
        frame, saved = as_frame(X, self), self.saved_
        by_name = saved.named and has_names(frame)
        if not by_name and frame.shape[1] != len(saved.inputs):
            raise InputError(
                f"X has {frame.shape[1]} features, but {type(self).__name__} is expecting "
                f"{len(saved.inputs)} features as input."
            )
        table = frame_table(frame, _names(frame) if by_name else saved.inputs)
        accept = [self.accept] if isinstance(self.accept, str) else self.accept or []
        patients = read_patients(saved, table, self._rules(), accept)
        for note in patients.notes if warn else ():
            warnings.warn(note, DataWarning, stacklevel=3)
        return frame, table, patients


def _names(frame: pd.DataFrame) -> tuple[str, ...]:
    if has_names(frame):
        return tuple(map(str, frame.columns))
    return tuple(f"x{position}" for position in range(frame.shape[1]))


class TableClassifier(ClassifierMixin, TableEstimator):
    """An estimator that also gives the risk of a two-valued outcome."""

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Learn from a DataFrame or an array X, with gaps, and its rows' outcomes y.

        Rows that share a value of `groups` are one patient, and stay together in training.
        """
        frame = as_frame(X, self)
        classes, outcome = read_labels(y, len(frame))
        labels = Outcome(str(getattr(y, "name", None) or "y"), *map(plain_label, classes))
        cohort = self._fit(frame, outcome, labels, read_groups(groups, len(frame)))
        self.classes_ = classes
        self.notes_ += scarcity_notes(outcome)
        self.likely_leaks_ = likely_leaks(cohort.schema, cohort.values, outcome)
        return self

    def predict_proba(self, X: Any) -> Values:
        """Each row's probability of each outcome, as (rows, 2), in the order of `classes_`."""
        *_, patients = self._match(X)
        risk = self.saved_.risk(patients.values)
        return np.column_stack([1 - risk, risk])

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
        assert saved.outcome is not None
        labels = [saved.outcome.negative, saved.outcome.positive]
        self.classes_ = np.array(labels, object if str in map(type, labels) else None)
