"""What the columns of a table are, and how their cells are held as numbers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Kind = Literal["numeric", "binary", "categorical"]

# (rows, columns), NaN for a gap. A numeric cell is in its own units; a binary or categorical
# cell is the position of its value in `Column.levels`.
Values = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.int64]

# What fewer patients share could point to one of them. It is never a level, and never counted.
MIN_CELL = 5
OTHER = "(other)"  # the label that rarer values share


@dataclass(frozen=True)
class Column:
    """One feature: its name, its kind, and the values that it can take."""

    name: str
    kind: Kind = "numeric"
    levels: tuple[str, ...] = ()
    decimals: int | None = None  # the places to which a numeric column was recorded, if known
    grades: tuple[int, ...] = ()  # all its values, if they are a few whole numbers
    ticked: bool = False  # only its second level is ever written, and a blank means the first


Schema = tuple[Column, ...]


@dataclass(frozen=True, eq=False)
class Grouping:
    """A column that sorts rows into groups, such as hospitals."""

    name: str
    labels: tuple[str, ...]
    codes: Indices  # each row's position in `labels`; -1 for a gap
