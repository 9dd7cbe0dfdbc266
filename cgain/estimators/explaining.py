"""The classifiers' answers to why, how sure, and what next."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from cgain.errors import DataWarning
from cgain.explain.contributions import baseline, contributions
from cgain.explain.orders import covered, read_orders
from cgain.explain.ranges import measurable, ranges
from cgain.explain.worths import worths
from cgain.saved.apply import Patients
from cgain.saved.model import SavedModel
from cgain.schema import Values
from cgain.tables.table import Table, is_blank


class ExplainingMixin:
    """Gives a `TableClassifier` its `predict_risk`, `explain`, `predict_interval` and `rank_tests`.

    Their answers concern the risk of the positive outcome, and depend on neither the run nor the
    other rows. They are associations in a model, not causes or advice.
    """

    @property
    def baseline_(self: Any) -> float:
        """The risk of a patient of whom nothing is known."""
        check_is_fitted(self)
        return baseline(_naming_the_event(self.saved_))

    def predict_risk(self: Any, X: Any) -> Values:
        """Each row's probability of the positive outcome, wherever that stands in `classes_`."""
        *_, patients = self._match(X)
        return _naming_the_event(self.saved_).risk(patients.values)

    def explain(self: Any, X: Any) -> pd.DataFrame:
        """Each cell's contribution to its row's risk: `baseline_` and a row's sum make that risk.

        They are Shapley values, exact for up to ten features. Where X has a gap, the contribution
        is what the gap itself says, as when a test was not thought necessary.

        Parameters
        ----------
        X : DataFrame or array
            Rows with gaps.

        Returns
        -------
        DataFrame
            With X's index and columns. A column that is no feature holds zeros.
        """
        frame, table, patients = self._match(X)
        found = np.zeros(frame.shape)
        found[:, _places(table, patients)] = contributions(
            _naming_the_event(self.saved_), patients.values
        )
        return pd.DataFrame(found, frame.index, frame.columns)

    def predict_interval(self: Any, X: Any, level: float = 0.9, orderable: Any = None) -> Values:
        """Where each row's risk may land once its gaps are measured.

        It is not a confidence interval: it leaves out the model's own error, and has no width for
        a row with no gaps. Only `ClassifierGAINPlus` can give it.

        Parameters
        ----------
        X : DataFrame or array
            Rows with gaps.
        level : float, default 0.9
            The share of the possible results for which the risk lands in the range.
        orderable : list of str, optional
            The columns that can be measured; by default, all. Gaps in others stay open.

        Returns
        -------
        ndarray
            The low and high ends, as (rows, 2). They always enclose the present risk.
        """
        *_, patients = self._match(X)
        orders = read_orders(self.schema_, _names(self, orderable))
        gaps = measurable(patients) & covered(orders, len(self.schema_))
        return ranges(_naming_the_event(self.saved_), patients.values, gaps, level)

    def rank_tests(
        self: Any,
        X: Any,
        orderable: Any = None,
        panels: Mapping[str, Any] | None = None,
        costs: Mapping[Any, float] | None = None,
    ) -> pd.DataFrame:
        """Each gap's worth: the standard deviation of the expected risk over its possible results.

        The other gaps stay open. Only the result counts, and not that the test was ordered. Only
        `ClassifierGAINPlus` can give it.

        Parameters
        ----------
        X : DataFrame or array
            Rows with gaps.
        orderable : list of str, optional
            The columns that can be ordered alone; by default, all that are in no panel.
        panels : dict, optional
            Columns that one test gives together, such as ``{"gas": ["pH", "PaO2"]}``. A gap gets
            the worth of the best test that would close it.
        costs : dict, optional
            Of panels and columns, such as ``{"gas": 3}``; the others cost 1. Worths are divided
            by them.

        Returns
        -------
        DataFrame
            With X's index and columns: NaN for an observed cell, and 0 for a gap that cannot be
            ordered or that the model does not use.
        """
        frame, table, patients = self._match(X)
        orders = read_orders(
            self.schema_,
            _names(self, orderable),
            {str(name): _names(self, members) or [] for name, members in (panels or {}).items()},
            {_name(self, name): cost for name, cost in (costs or {}).items()},
        )
        moves = worths(self.saved_, patients.values, measurable(patients), orders)
        best = np.zeros(patients.values.shape)
        for order, own in zip(orders, moves.T, strict=True):
            best[:, order.columns] = np.fmax(best[:, order.columns], own[:, None] / order.cost)
        found = np.where([is_blank(column.data) for column in table.columns], 0, np.nan).T
        found[:, _places(table, patients)] = np.where(patients.matched.gaps, best, np.nan)
        return pd.DataFrame(found, frame.index, frame.columns)


def _naming_the_event(saved: SavedModel) -> SavedModel:
    """With no stated event, answers follow the last column of `predict_proba`, and say so."""
    if saved.outcome and not saved.outcome.stated:
        warnings.warn(
            f"This is the risk of {saved.outcome.positive!r}. If the event is the other value, "
            f"fit with positive={saved.outcome.negative!r}.",
            DataWarning,
            stacklevel=3,
        )
    return saved


def _places(table: Table, patients: Patients) -> list[int]:
    """Each feature's place among X's columns."""
    places = {column: place for place, column in enumerate(table.columns)}
    return [places[source] for source in patients.matched.sources]


def _names(model: Any, stated: Any) -> list[str] | None:
    if stated is None:
        return None
    several = isinstance(stated, Iterable) and not isinstance(stated, str)
    return [_name(model, each) for each in (stated if several else [stated])]


def _name(model: Any, stated: Any) -> str:
    """An array's columns go by position."""
    return str(stated) if model.saved_.named or isinstance(stated, str) else f"x{stated}"
