"""The estimators' `sample`: multiple imputation."""

from typing import Any

import numpy as np
import pandas as pd

from cgain.blocks import blocks
from cgain.errors import InputError
from cgain.estimators.inputs import check_length, check_order, read_seed
from cgain.saved.draws import multiple_imputations
from cgain.saved.model import Outcome
from cgain.schema import Values
from cgain.tables.frames import fill_series


class SamplingMixin:
    """Gives a `TableEstimator` its `sample`."""

    def sample(self: Any, X: Any, y: Any = None, draws: int = 20, random_state: Any = 0) -> list:
        """Copies of X, each with its gaps drawn anew, to analyse apart and pool by Rubin's rules.

        Only `ClassifierGAINPlus` and `PlusImputer` can draw. For an analysis, fit the model on
        the table that is analysed, and give y.

        Parameters
        ----------
        X : DataFrame or array
            Rows with gaps.
        y : array-like, optional
            The rows' outcomes, which then guide the draws; a row whose outcome is NaN is not
            guided. Guided draws carry the outcome, so never score a prediction on them.
        draws : int, default 20
            How many copies.
        random_state : int, RandomState or None, default 0
            The seed. A row's draws do not depend on the other rows or their order, except that
            identical rows are drawn independently.

        Returns
        -------
        list
            DataFrames with X's columns and index if X is a DataFrame, and otherwise arrays.
        """
        frame, table, patients = self._match(X)
        saved, matched = self.saved_, patients.matched
        outcome = None if y is None else _read_outcome(y, X, len(frame), saved.outcome)
        seed = read_seed(random_state)
        full = np.vstack(list(multiple_imputations(saved, patients, outcome, draws, seed)))
        # All copies are filled at once, as pandas takes long over each column.
        copies = frame.iloc[np.tile(np.arange(len(frame)), draws)].reset_index(drop=True)
        for position in matched.gaps.any(0).nonzero()[0]:
            source, gaps = matched.sources[position], np.tile(matched.gaps[:, position], draws)
            place, column = table.columns.index(source), saved.schema[position]
            series = fill_series(copies.iloc[:, place], source, column, gaps, full[:, position])
            copies.isetitem(place, series)
        if not hasattr(X, "columns"):
            return np.split(copies.to_numpy(), draws)
        return [copies.iloc[own].set_axis(frame.index) for own in blocks(len(copies), len(frame))]


def _read_outcome(y: Any, X: Any, rows: int, outcome: Outcome | None) -> Values:
    if outcome is None:
        raise InputError(
            "This model was fitted without an outcome, so y cannot guide it. Fit "
            "ClassifierGAINPlus, or make the outcome a column of X."
        )
    labels = pd.Series(np.asarray(y, object).ravel())
    check_length("y", labels, rows)
    check_order("y", y, X)
    positive, known = labels.isin([outcome.positive]), labels.notna()
    if (other := known & ~positive & ~labels.isin([outcome.negative])).any():
        raise InputError(
            f"y holds {labels[other].iloc[0]!r}, but the model learnt the outcomes "
            f"{outcome.negative!r} and {outcome.positive!r}."
        )
    return np.where(known, positive, np.nan)
