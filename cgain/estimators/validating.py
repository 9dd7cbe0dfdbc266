"""Validating a fitted classifier on other patients, and recalibrating it to them."""

from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from cgain.errors import InputError
from cgain.estimators.inputs import check_order, plain_label, read_groups
from cgain.tables.frames import frame_table
from cgain.tables.plan.questions import OpenQuestions
from cgain.tables.table import Table, cell_text
from cgain.tables.wording import PYTHON

if TYPE_CHECKING:
    from cgain.validation.result import Validation
    from cgain.validation.sample import Sample


class ValidationMixin:
    """What `cgain validate` and `cgain recalibrate` do, for a fitted classifier."""

    def validate(
        self,
        X: Any,
        y: Any,
        *,
        score: Any = None,
        by: Any = None,
        thresholds: Any = (),
        groups: Any = None,
        positive: Any = None,
    ) -> "Validation":
        """Measure the model on labelled patients from another time or place.

        Parameters
        ----------
        X, y
            The patients and their outcomes. Rows with no outcome are left out.
        score, by : a column's name, a named Series, or a list of them, optional
            Existing scores to compare with, and columns whose subgroups are judged too.
        thresholds : float or list of float, optional
            Risks at which to alert. By default, a few near the share of events.
        groups : array, optional
            Rows that share a value are one patient. By default, X is searched for an identifier.
        positive : optional
            The value of y that stands for the model's event, if it is not spelt as in training.

        Returns
        -------
        Validation
            Print it for the findings. It has `metrics`, a DataFrame, and `save(folder)`.
        """
        from cgain.validation.result import Validation

        sample = _sample(self, X, y, groups, positive, score=score, by=by)
        return Validation(sample, np.ravel(thresholds).tolist())

    def recalibrate(self, X: Any, y: Any, *, groups: Any = None, positive: Any = None) -> Self:
        """A copy of the model, with its risks adapted to these patients. See `validate`.

        The log odds get an intercept and, with 100 patients of each outcome, a slope. Print the
        copy's `recalibration_` for these, and for the gain out of fold.
        """
        from cgain.validation.recalibration import recalibrate

        adapted: Any = copy(self)
        adapted.saved_, adapted.recalibration_ = recalibrate(_sample(self, X, y, groups, positive))
        return adapted


def _sample(model: Any, X: Any, y: Any, groups: Any, positive: Any, **judging: Any) -> "Sample":
    """X as one table with y and any Series, read as the commands read a file."""
    from cgain.validation.labelled import read_labelled
    from cgain.validation.sample import score_sample

    _, table, patients = model._match(X)
    options = model._options(table)
    if positive is not None:
        options.positive = cell_text(plain_label(positive))
    target = str(model.saved_.outcome.name)
    if target in (column.name for column in model.saved_.schema):  # an unnamed y, and a feature "y"
        target = f"{target} (the outcome)"
    table = _with_column(table, target, y, X)
    for kind, given in judging.items():
        for place, each in enumerate(given if isinstance(given, list | tuple) else [given], 1):
            if np.ndim(each):
                name = str(getattr(each, "name", None) or f"{kind} {place}")
                table, each = _with_column(table, name, each, X), name
            if each is not None:
                getattr(options, kind).append(str(each))
    try:
        labelled = read_labelled(model.saved_, table, target, options)
    except OpenQuestions as error:
        raise replace(error, wording=PYTHON) from None
    if groups is not None:
        check_order("groups", groups, X)
        labelled = replace(labelled, patient=read_groups(groups, len(table)))
    return score_sample(model.saved_, patients, labelled)


def _with_column(table: Table, name: str, cells: Any, X: Any) -> Table:
    """The table with one more column, in place of any by that name."""
    check_order(name, cells, X)
    if np.shape(cells) not in ((len(table),), (len(table), 1)):
        raise InputError(f'X has {len(table)} rows, but "{name}" has the shape {np.shape(cells)}.')
    cells = cells if isinstance(cells, pd.Series | pd.DataFrame) else np.asarray(cells)
    added = frame_table(pd.DataFrame(cells), [name]).columns[0]
    others = (column for column in table.columns if column.name != added.name)
    return replace(table, columns=(*others, added))
