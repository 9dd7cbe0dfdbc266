"""What the estimators share: reading X, filling its gaps, and saving."""

import warnings
from dataclasses import asdict, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self, get_type_hints

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from cgain.errors import (
    DataWarning,
    InputError,
    check_known,
)
from cgain.estimators.filling import filled_frame, in_the_form_of
from cgain.estimators.inputs import (
    as_frame,
    check_order,
    has_names,
    read_groups,
    read_seed,
    read_setting,
)
from cgain.estimators.parameters import estimator
from cgain.estimators.reading import read_cohort
from cgain.estimators.sampling import SamplingMixin
from cgain.methods.registry import METHODS
from cgain.saved.apply import Patients, read_patients
from cgain.saved.fit import check_savable, fit_model
from cgain.saved.model import Outcome, SavedModel
from cgain.saved.model_file import save_model
from cgain.schema import Flags, Values
from cgain.tables.frames import frame_table
from cgain.tables.plan.options import Options
from cgain.tables.plan.plan_file import stated_plan
from cgain.tables.table import Table, cell_text
from cgain.tables.wording import PYTHON
from cgain.training.context import Context


@estimator
class TableEstimator(SamplingMixin, OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """What every estimator does: it reads a table with gaps, fills them, and saves itself."""

    method = ""  # its name in the registry
    __metadata_request__fit: ClassVar = {"groups": True}  # if scikit-learn routes metadata

    epochs: int | None = None
    batch_size: int | None = None
    learning_rates: list[float] | None = None
    settings: dict[str, Any] | None = None
    columns: Any = None
    positive: Any = None
    types: dict[str, str] | None = None
    missing_codes: list[Any] | None = None
    decimal: str | None = None
    accept: list[str] | None = None
    accelerator: str = "auto"
    random_state: Any = None

    def transform(self, X: Any) -> Any:
        """Fill the gaps in X, and leave its other cells as they are.

        The result is an array of floats if that can hold it. It is a DataFrame if X is one with
        text, categories or identifiers.
        """
        frame, table, patients = self._match(X)
        saved, matched = self.saved_, patients.matched
        if (imputed := saved.model.impute(patients.values)) is None:
            raise InputError(f"{saved.method} fills no gaps.")
        full = patients.with_gaps_from(imputed)
        filled = filled_frame(saved, frame, table, matched, full)
        if hasattr(self, "feature_names_in_"):
            filled = filled.set_axis(self.feature_names_in_, axis=1)
        return in_the_form_of(X, filled, saved, has_names(X))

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
            columns=saved.plan,
            positive=saved.outcome.positive if saved.outcome and saved.outcome.stated else None,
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
        check_known("method", self.method, METHODS)
        kind: Any = METHODS[self.method]
        known = [field.name for field in fields(kind)]
        for name in self.settings or {}:
            check_known("setting", name, known)
        own = {k: v for k, v in self.get_params().items() if k in known and v is not None}
        stated = (self.settings or {}) | own
        hints = get_type_hints(kind)
        return kind(**{k: read_setting(k, v, hints[k]) for k, v in stated.items()})

    def _options(self, table: Table | None = None) -> Options:
        """For a new `table`: less the columns that it lacks, and with the fitted decimal mark."""
        stated = [] if self.missing_codes is None else self.missing_codes
        codes = [cell_text(code) for code in ([stated] if np.isscalar(stated) else stated)]
        types = {str(name): kind for name, kind in (self.types or {}).items()}
        decimal = self.decimal
        if table is not None:
            decimal = decimal or self.saved_.decimal
            absent = [name for name in self.saved_.inputs if not table.matches(name)]
            types = {name: kind for name, kind in types.items() if table.matches(name)}
            codes = [code for code in codes if code.rpartition("=")[0] not in absent]
        return Options(types=types, missing_codes=codes, decimal=decimal)

    def _fit(
        self,
        X: Any,
        frame: pd.DataFrame,
        outcome: Flags | None,
        labels: Outcome | None,
        groups: Any,
        weight: Values | None = None,
    ) -> None:
        method, stated, options = self._method(), stated_plan(self.columns), self._options()
        check_savable(method, self.method)
        check_order("groups", groups, X)
        options.decimal = options.decimal or stated.file.get("decimal")
        named, patients = has_names(X), read_groups(groups, len(frame))
        names = tuple(f"{name}" if named else f"x{name}" for name in frame.columns)
        kept = np.arange(len(frame)) if weight is None else np.flatnonzero(weight)
        if len(kept) < len(frame):  # rows of no weight must not even shape the plan
            rows: tuple[Any, ...] = frame.iloc, outcome, patients, weight
            frame, outcome, patients, weight = (None if a is None else a[kept] for a in rows)
        table = replace(frame_table(frame, names), row_numbers=kept)
        cohort = read_cohort(table, stated, options, outcome, patients, screen=named)
        seed, context = read_seed(self.random_state), Context(self.accelerator)
        fitted = fit_model(method, cohort, seed, context, weight=weight)
        self._adopt(
            replace(fitted, outcome=labels, decimal=options.decimal, inputs=names, named=named)
        )
        if not any(isinstance(name, str) for name in frame.columns):  # as scikit-learn has it
            self.__dict__.pop("feature_names_in_", None)
        self.notes_, self.strongest_ = list(cohort.notes), cohort.strongest

    def _adopt(self, saved: SavedModel) -> None:
        self.saved_ = saved
        self.plan_, self.schema_ = saved.plan, saved.schema
        self.left_out_ = dict(saved.plan.left_out)
        self.likely_leaks_ = {e.name: e.suspicion for e in saved.plan.entries if e.suspicion}
        self.n_features_in_ = len(saved.inputs)
        self.__dict__.pop("feature_names_in_", None)
        if saved.named:
            self.feature_names_in_ = np.array(saved.inputs, object)

    def _match(self, X: Any, warn: bool = True) -> tuple[pd.DataFrame, Table, Patients]:
        """By name where both the model and X have names; otherwise by position."""
        check_is_fitted(self)
        frame, saved = as_frame(X, self), self.saved_
        names = tuple(map(str, frame.columns))
        # A DataFrame that was made from an array has numbers for names, and so has none of ours.
        has_ours = str in map(type, frame.columns) or not set(names).isdisjoint(saved.inputs)
        by_name = saved.named and has_names(X) and has_ours
        if not by_name and frame.shape[1] != len(saved.inputs):
            raise InputError(
                f"X has {frame.shape[1]} features, but {type(self).__name__} is expecting "
                f"{len(saved.inputs)} features as input."
            )
        table = frame_table(frame, names if by_name else saved.inputs)
        accept = [self.accept] if isinstance(self.accept, str) else self.accept or []
        patients = read_patients(saved, table, self._options(table), accept, PYTHON)
        for note in patients.notes if warn else ():
            warnings.warn(note, DataWarning, stacklevel=3)
        return frame, table, patients
