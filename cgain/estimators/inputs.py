"""The arguments that scikit-learn hands over, checked and put in the forms that cgain reads."""

from collections.abc import Mapping, Sized
from numbers import Integral
from typing import Any, get_args, get_origin

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import type_of_target

from cgain.errors import InputError, require
from cgain.saved.model import Label
from cgain.schema import Flags, Indices, Values
from cgain.tables.categories import level_positions
from cgain.tables.plan.outcome import evident_positive
from cgain.tables.table import cell_text
from cgain.tables.text import category_key


def as_frame(X: Any, estimator: object) -> pd.DataFrame:
    """X as a DataFrame, from an array, another library's frame, dicts, or a frame's row."""
    if _is_row(X):
        X = X.to_frame().T.infer_objects()
    elif isinstance(X, Mapping) and not issparse(X):  # one patient, or each column's cells
        X = pd.DataFrame(dict(X) if any(map(pd.api.types.is_list_like, X.values())) else [X])
    elif _is_records(X):
        X = pd.DataFrame(X)
    elif not isinstance(X, pd.DataFrame) and hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if isinstance(X, pd.DataFrame):
        if X.empty:
            raise InputError(f"X has no cells: its shape is {X.shape}.")
        return X
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(object), np.nan)
    array = check_array(X, dtype=None, ensure_all_finite=False, estimator=estimator)
    if array.dtype == object and not any(isinstance(cell, str) for cell in array.flat):
        array = np.where(pd.isna(array), np.nan, array).astype(float)
    return pd.DataFrame(array, copy=False)


def has_names(X: Any) -> bool:
    """Whether X names its columns, if only by numbers or tuples."""
    is_frame = isinstance(X, pd.DataFrame) or hasattr(X, "to_pandas")
    return is_frame or isinstance(X, Mapping) or _is_records(X) or _is_row(X)


def _is_row(X: Any) -> bool:
    return isinstance(X, pd.Series) and X.index.inferred_type == "string"


def _is_records(X: Any) -> bool:
    return isinstance(X, list) and bool(X) and all(isinstance(row, Mapping) for row in X)


def check_order(name: str, given: Any, X: Any) -> None:
    """Rows are paired by position, which is wrong if their labels say otherwise."""
    if not isinstance(X, pd.DataFrame) or not isinstance(given, pd.Series | pd.DataFrame):
        return
    if len(given) == len(X) and not given.index.equals(X.index) and X.index.isin(given.index).all():
        raise InputError(
            f"{name} has the index of X in another order. Pass {name}.loc[X.index] to pair them by "
            f"label, or {name}.to_numpy() to pair them by position."
        )


def read_positive(classes: NDArray[Any], stated: Any) -> int | None:
    """The place of the event among the classes; None if nothing says which it is."""
    labels = (cell_text(plain_label(classes[0])), cell_text(plain_label(classes[1])))
    if stated is None:
        return evident_positive(labels)
    text = cell_text(plain_label(stated))
    place = (
        labels.index(text) if text in labels else level_positions(labels).get(category_key(text))
    )
    require(place is not None, "positive", stated, f"{labels[0]!r} or {labels[1]!r}")
    return place


def read_classes(y: Any, rows: int) -> tuple[NDArray[Any], Flags]:
    """The two classes in order, and whether each row is of the second."""
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    labels = y.to_numpy(object) if _is_nullable(y) else column_or_1d(np.asarray(y), warn=True)
    check_length("y", labels, rows)
    if (unknown := pd.isna(labels)).any():
        raise InputError(f"y contains NaN, first in row {unknown.argmax()}. Leave those rows out.")
    codes, classes = pd.factorize(labels, sort=True)
    if classes.dtype == object and len(set(map(type, classes))) == 1:
        classes = classes if isinstance(classes[0], str) else np.array(classes.tolist())
    if classes.dtype.kind == "f" and np.isinf(classes).any():
        raise InputError("y contains infinity.")
    if len(classes) < 2:
        raise InputError("y has only one class, and two are needed.")
    if len(classes) > 2:
        continuous = classes.dtype.kind == "f" and type_of_target(classes) == "continuous"
        several = f"y has {len(classes)} classes, such as {classes[:3].tolist()}"
        cause = "Unknown label type: continuous" if continuous else several
        raise InputError(f"Only binary classification is supported. {cause}.")
    return classes, codes == 1


def read_groups(groups: Any, rows: int) -> Indices | None:
    """A number for each row's patient. A row with no group is a patient of its own."""
    if groups is None:
        return None
    codes, distinct = pd.factorize(column_or_1d(np.asarray(groups)))
    check_length("groups", codes, rows)
    return np.where(codes < 0, len(distinct) + np.arange(rows), codes)


def read_weights(sample_weight: Any, outcome: Flags) -> Values:
    """Scaled to add up to Kish's effective number of rows, which the penalties take as evidence."""
    if sample_weight is None:
        return np.ones(len(outcome))
    if isinstance(sample_weight, str):
        raise InputError(
            "sample_weight takes an array with a number for each row, not a column's name. "
            "Pass the column itself."
        )
    try:
        weight = np.asarray(sample_weight, float)
    except (TypeError, ValueError):
        raise InputError("sample_weight must hold numbers, with no gaps.") from None
    if weight.ndim > 1:
        raise InputError(f"sample_weight must be one column, not of shape {weight.shape}.")
    weight = weight if weight.ndim else np.full(len(outcome), weight)
    check_length("sample_weight", weight, len(outcome))
    if (bad := ~np.isfinite(weight) | (weight < 0)).any():
        found = f"row {bad.argmax()} has {weight[bad.argmax()]}"
        raise InputError(f"sample_weight must be finite and 0 or more, but {found}.")
    if not weight[outcome].any() or not weight[~outcome].any():
        raise InputError("sample_weight is zero for every row of a class, and two are needed.")
    weight = weight / weight.max()
    return weight * (weight.sum() / (weight @ weight))


def read_seed(random_state: Any) -> int:
    """A whole number, from anything that scikit-learn takes as `random_state`."""
    if isinstance(random_state, Integral):
        require(int(random_state) >= 0, "random_state", random_state, "0 or more")
        return int(random_state)
    if random_state is None:  # not from NumPy's global generator, which is the caller's
        return int(np.random.default_rng().integers(2**31))
    return int(check_random_state(random_state).randint(2**31 - 1))


def read_setting(name: str, value: Any, hint: Any) -> Any:
    """In Python's own types, whatever a search hands over. One value serves as a list of one."""
    array, kinds = np.asarray(value), get_args(hint) or (hint,)
    if value is not None and float in kinds:
        require(array.dtype.kind in "iuf", name, value, "a number")
    elif value is not None and int in kinds and array.size:
        require(array.dtype.kind in "iu", name, value, "a whole number")
    return (np.atleast_1d(array) if get_origin(hint) is list else array).tolist()


def plain_label(label: Any) -> Label:
    """As JSON can hold it."""
    label = label.item() if isinstance(label, np.generic) else label
    return label if isinstance(label, bool | int | float | str) else str(label)


def _is_nullable(y: Any) -> bool:
    return isinstance(y, pd.Series) and not isinstance(y.dtype, np.dtype)


def check_length(name: str, array: Sized, rows: int) -> None:
    """Raises InputError unless it has a value for each row of X."""
    if len(array) != rows:
        raise InputError(f"X has {rows} rows, but {name} has {len(array)}.")
