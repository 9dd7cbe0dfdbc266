"""Numbers as people write them: either decimal mark, grouped digits, bounds and percents."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgain.schema import Flags, Values

_PLAIN = r"^-?\d+(\.\d+)?$"
_GROUPED = r"^-?[1-9]\d{0,2}\.\d{3}$"  # its point might group digits
_BOUND = r"^([<>]=?|≤|≥) ?"


def matching(text: pa.Array, pattern: str) -> Flags:
    """The cells in which the regular expression is found."""
    return pc.match_substring_regex(text, pattern).to_numpy(zero_copy_only=False)


@dataclass(frozen=True, eq=False)
class Readings:
    """What each cell is worth under each decimal mark; NaN where it is then no number."""

    point: Values
    comma: Values
    bound: Flags  # such as <0.01
    percent: Flags  # such as 95%, which is 0.95 as in a workbook

    def __getitem__(self, part: slice) -> "Readings":
        return Readings(self.point[part], self.comma[part], self.bound[part], self.percent[part])

    @property
    def is_number(self) -> Flags:
        """Under either mark."""
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    @property
    def needs_point(self) -> Flags:
        """Such as 1.5, which is a number only if the mark is a point."""
        return np.isnan(self.comma) & ~np.isnan(self.point)

    @property
    def needs_comma(self) -> Flags:
        """Such as 1,5, which is a number only if the mark is a comma."""
        return np.isnan(self.point) & ~np.isnan(self.comma)

    @property
    def ambiguous(self) -> Flags:
        """Such as 1,234."""
        return (self.point < self.comma) | (self.point > self.comma)

    def likeliest(self, mark: str | None = None) -> Values:
        """Under this mark where that gives a number, and otherwise under the other."""
        first, second = (self.comma, self.point) if mark == "," else (self.point, self.comma)
        return np.where(np.isnan(first), second, first)


def read_numbers(text: pa.Array) -> Readings:
    """`text` is trimmed and in lower case."""
    point, comma = np.full((2, len(text)), np.nan)
    bound, percent = np.zeros((2, len(text)), bool)
    plain = matching(text, _PLAIN)  # most of a large table, and so read in one pass
    usual, others = text.filter(plain), text.filter(~plain)
    point[plain] = numbers = usual.cast(pa.float64()).to_numpy()
    has_point = pc.match_substring(usual, ".").to_numpy(zero_copy_only=False)
    grouped = np.where(matching(usual, _GROUPED), (numbers.clip(-1e3, 1e3) * 1000).round(), np.nan)
    comma[plain] = np.where(has_point, grouped, numbers)
    bound[~plain], percent[~plain] = matching(others, _BOUND), matching(others, "%$")
    if bound.any():
        others = pc.replace_substring_regex(others, _BOUND, "")
    if percent.any():
        others = pc.replace_substring_regex(others, " ?%$", "e-2")
    point[~plain], comma[~plain] = _read(others, ".", ","), _read(others, ",", ".")
    return Readings(point, comma, bound, percent)


def _read(text: pa.Array, mark: str, other: str) -> Values:
    grouping = (other, " ", "'", "’")
    whole = rf"(\d+|[1-9]\d{{0,2}}([{''.join(grouping)}]\d{{3}})+)"
    valid = matching(text, rf"^[+-]?(({whole}(\{mark}\d*)?|\{mark}\d+)(e[+-]?\d+)?|inf|infinity)$")
    plain = text.filter(valid)
    if matching(plain, r"[^0-9.e+-]" if mark == "." else r"[^0-9e+-]").any():
        for separator in grouping:
            plain = pc.replace_substring(plain, separator, "")
        plain = pc.replace_substring(plain, mark, ".")
    numbers = np.full(len(text), np.nan)
    numbers[valid] = plain.cast(pa.float64()).to_numpy()
    return numbers
