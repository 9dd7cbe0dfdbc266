"""Columns into features between 0 and 1, and back."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cgain.blocks import blocks
from cgain.data.by_column import map_columns
from cgain.errors import InputError
from cgain.schema import Column, Indices, Schema, Values

Features = NDArray[np.float32]  # (rows, features), NaN for a gap
BLOCK = 16_384


def robust_range(observed: Values) -> tuple[float, float]:
    """The least and greatest value, pulled in where they lie far outside the central 98%."""
    least, greatest = observed.min(), observed.max()
    low = np.quantile(observed, 0.01, method="higher")
    high = np.quantile(observed, 0.99, method="lower")
    if high <= low:
        return least, greatest
    return max(least, low - (high - low)), min(greatest, high + (high - low))


@dataclass(frozen=True, eq=False)
class Encoder:
    """Min-max scaled numbers first, then one indicator for each binary column and each category.

    A column that is constant or empty in the training rows says nothing, and gets no feature.
    """

    column: Indices  # (features,) the column that each feature comes from
    low: Values  # (numeric features,)
    high: Values
    level: Values  # (other features,) the code that each indicates
    typical: Values  # (columns,) the mean, or the most frequent code

    @classmethod
    def fit(cls, schema: Schema, values: Values) -> Self:
        """From the training rows. Raises InputError if no column varies in them."""
        typical, ranges, codes = zip(*map_columns(_summary, schema, values), strict=True)
        numeric = [(index, low, high) for index, (low, high) in enumerate(ranges) if high > low]
        indicators = [(index, code) for index, own in enumerate(codes) for code in own]
        if not numeric and not indicators:
            raise InputError("no column varies in the training rows, so there is nothing to learn.")
        return cls(
            column=np.array([entry[0] for entry in (*numeric, *indicators)], np.int64),
            low=np.array([low for _, low, _ in numeric], np.float64),
            high=np.array([high for _, _, high in numeric], np.float64),
            level=np.array([code for _, code in indicators], np.float64),
            typical=np.array(typical, np.float64),
        )

    @property
    def width(self) -> int:
        """How many features there are."""
        return len(self.column)

    @property
    def numeric(self) -> int:
        """How many of the features, from the first, are numbers."""
        return len(self.low)

    def encode(self, values: Values) -> Features:
        """(rows, features). A number outside the training range is taken to lie at its end."""
        features = np.empty((len(values), self.width), np.float32)
        for block in blocks(len(values), BLOCK):  # bounds the float64 intermediates
            out = features[block]
            numbers, codes = np.hsplit(values[block, self.column], [self.numeric])
            out[:, : self.numeric] = ((numbers - self.low) / (self.high - self.low)).clip(0, 1)
            out[:, self.numeric :] = np.where(np.isnan(codes), np.nan, codes == self.level)
        return features

    def fill(self, values: Values, completed: Features) -> Values:
        """`values`, with each gap taken from `completed` as a valid value in its own units."""
        filled = np.tile(self.typical, (len(values), 1))
        numbers = self.low + completed[:, : self.numeric] * (self.high - self.low)
        filled[:, self.column[: self.numeric]] = numbers.clip(self.low, self.high)
        indicated = self.column[self.numeric :]
        for column in np.unique(indicated):
            own = np.flatnonzero(indicated == column)
            scores = completed[:, self.numeric + own]
            binary = len(own) == 1
            filled[:, column] = scores[:, 0] > 0.5 if binary else self.level[own][scores.argmax(1)]
        np.copyto(filled, values, where=~np.isnan(values))
        return filled

    def arrays(self) -> dict[str, NDArray[Any]]:
        """What `Encoder(**arrays)` restores."""
        return dict(vars(self))


def _summary(column: Column, cells: Values) -> tuple[float, tuple[float, float], list[float]]:
    """Its typical value, its range if it is a number, and the codes that get an indicator."""
    observed = cells[~np.isnan(cells)]
    if not observed.size:
        return 0, (0, 0), []
    if column.kind == "numeric":
        low, high = robust_range(np.sort(observed))  # quantiles are found sooner in order
        return np.clip(observed.clip(low, high).mean(), low, high), (low, high), []
    codes, counts = np.unique(observed, return_counts=True)
    indicated = codes[1:] if column.kind == "binary" or len(codes) == 1 else codes
    return codes[counts.argmax()], (0, 0), indicated.tolist()
