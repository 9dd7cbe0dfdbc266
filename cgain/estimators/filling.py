"""X with its gaps filled, in the form that it came in."""

from typing import Any

import pandas as pd

from cgain.saved.model import SavedModel
from cgain.schema import Values
from cgain.tables.frames import fill_series
from cgain.tables.match import Matched
from cgain.tables.plan.names import names_dates
from cgain.tables.plan.screening import NO_VALUES
from cgain.tables.table import Table
from cgain.tables.text import tidy


def filled_frame(
    saved: SavedModel, frame: pd.DataFrame, table: Table, matched: Matched, full: Values
) -> pd.DataFrame:
    """The model's inputs, in its order. Those that are no features are copied."""
    features = {column.name: position for position, column in enumerate(saved.schema)}
    places = {column: place for place, column in enumerate(table.columns)}
    schema, reasons = saved.schema, dict(saved.plan.left_out)
    columns = []
    for name in saved.inputs:
        source = table.find(name)
        series = frame.iloc[:, places[source]]
        if (position := features.get(tidy(name))) is not None:
            column, gaps = schema[position], matched.gaps[:, position]
            series = fill_series(series, source, column, gaps, full[:, position])
        elif reasons.get(tidy(name)) == NO_VALUES and _is_a_test_never_done(series, name):
            series = series.fillna(0)  # a pipeline's next step may refuse gaps
        columns.append(series.reset_index(drop=True))
    labels = [frame.columns[places[table.find(name)]] for name in saved.inputs]
    return pd.concat(columns, axis=1).set_axis(labels, axis=1).set_axis(frame.index)


def _is_a_test_never_done(series: pd.Series, name: str) -> bool:
    return pd.api.types.is_numeric_dtype(series) and not names_dates(name)


def in_the_form_of(X: Any, filled: pd.DataFrame, saved: SavedModel, is_frame: bool) -> Any:
    """An array of floats if that loses nothing; otherwise a DataFrame if X is one."""
    left_out = dict(saved.plan.left_out)
    copied = [place for place, name in enumerate(saved.inputs) if tidy(name) in left_out]
    is_polars = type(X).__module__.startswith("polars")
    if is_polars:  # as pandas, whole numbers with gaps have become floats
        kept = X.select(str(filled.columns[place]) for place in copied).get_columns()
        floats = all(column.dtype.is_float() for column in kept)
    else:
        floats = all(pd.api.types.is_float_dtype(filled.dtypes.iloc[place]) for place in copied)
    if all(map(pd.api.types.is_numeric_dtype, filled.dtypes)) and (floats or not is_frame):
        return filled.to_numpy(float, na_value=float("nan"), copy=True)
    if is_polars:
        return type(X)(filled).with_columns(c for c in kept if not c.dtype.is_float())
    return filled if is_frame else filled.to_numpy(object)
