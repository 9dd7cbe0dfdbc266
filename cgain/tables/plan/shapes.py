"""What a column's cells look like: measurements, codes, or lists."""

import numpy as np

from cgain.schema import MIN_CELL, Flags, Indices, Values
from cgain.tables.cells import Cells
from cgain.tables.numbers import matching

MANY = 20  # distinct values, beyond which a column of codes is no longer a handful of groups

_BOOKKEEPERS_NEGATIVE = r"^(\([\d.,]+\)|[\d.,]+-)$"
_WITH_UNIT = r"^([$€£] ?[\d.,]+|[<>]?-?[\d.,]+ ?[^\d\s.,+-][^\d]{0,9})$"


def is_mostly_words(cells: Cells) -> bool:
    """Whether over half of the filled cells are no numbers."""
    return bool(cells.is_word.any()) and cells.share(cells.is_word) > 0.5


def has_leading_zeros(cells: Cells) -> bool:
    """Codes are padded to one length; 07 among hours or ages is still a number."""
    if not cells.distinct.padded.any() or whole_numbers(cells) is None:
        return False
    text = cells.text.filter(~cells.gap)
    return bool(matching(text, r"^0\d\d+$").any() and matching(text, r"^\d+$").all())


def whole_numbers(cells: Cells) -> Values | None:
    """The distinct values in order of appearance, if they are all whole numbers."""
    numbers = cells.readings.likeliest(cells.decimal)[~cells.gap]
    if not len(numbers) or not np.isfinite(numbers).all() or (numbers % 1).any():
        return None
    return numbers


def digits_of_code(numbers: Values) -> int:
    """How many digits they all have, or 0. A count that is rounded to tens is no code."""
    low, high = (len(str(int(end))) for end in (numbers.min(), numbers.max()))
    is_code = low == high and numbers.min() > 0 and np.mean(numbers % 10 == 0) < 0.5
    return low if is_code else 0


def is_too_distinct(numbers: Values, filled: int) -> bool:
    """Measurements that lie this close together would often be equal, too."""
    neighbours = np.count_nonzero(np.diff(np.sort(numbers)) == 1)
    return bool(neighbours >= MANY - 1 and filled - len(numbers) < neighbours / 10)


def usual_size(counts: Indices) -> int:
    """Nine rows in ten share their value with no more rows than this."""
    sizes = np.sort(counts)
    return int(sizes[np.searchsorted(sizes.cumsum(), 0.9 * sizes.sum())])


def with_units(cells: Cells) -> Flags | None:
    """The cells such as 70 kg, if the column is mostly those."""
    if np.count_nonzero(cells.is_word) <= MANY or not is_mostly_words(cells):
        return None
    flagged = matching(cells.text, _WITH_UNIT) & cells.is_word
    return flagged if flagged.sum() > max(MANY, 0.9 * cells.is_word.sum()) else None


def holds_numbers(cells: Cells) -> bool:
    """Whether any words in the column are strays among numbers."""
    if not cells.is_word.any():
        return True
    if cells.is_yes_or_no:
        return False
    plain = cells.readings.is_number & ~cells.readings.bound & ~cells.gap
    if len(plain) < 5:
        return cells.share(plain) >= 0.5 and not _has_lettered_codes(cells)
    negatives = matching(cells.text, _BOOKKEEPERS_NEGATIVE).sum()
    most_values = plain.sum() + negatives >= max(5, cells.is_word.sum() - negatives)
    return bool(cells.share(plain) >= 0.5 or most_values) and not _has_lettered_codes(cells)


def _has_lettered_codes(cells: Cells) -> bool:
    """Such as V45.1 among diagnoses that are otherwise all digits."""
    lettered = matching(cells.text, r"^[a-z]\d[\d.]*$")
    return bool(lettered[cells.is_word].all() and cells.counts[lettered].sum() >= MIN_CELL)


def ticked_lists(cells: Cells) -> Flags | None:
    """The cells such as 1,3, if every cell could list the ticked boxes of a form, in order."""
    if not cells.readings.is_number.any() or not (cells.readings.needs_comma | cells.is_word).any():
        return None
    if not (matching(cells.text, r"^[1-9]\d?(, ?[1-9]\d?)*$") | cells.gap).all():
        return None
    several = matching(cells.text, ",") & ~cells.gap
    lists = (list(map(int, text.split(","))) for text in cells.text.filter(several).to_pylist())
    return several if several.any() and all(each == sorted({*each}) for each in lists) else None


def opposite_bounds(cells: Cells) -> Flags | None:
    """The cells such as <65, where others say >=65."""
    if not (bound := cells.readings.bound & ~cells.gap).any():
        return None
    below, numbers = bound & matching(cells.text, "^[<≤]"), cells.readings.likeliest(cells.decimal)
    below &= np.isin(numbers, numbers[bound & ~below])
    return below if below.any() else None


def are_bands(cells: Cells) -> bool:
    """Such as <65 and >=65, or 0, 1, 2 and >2, which as numbers would run together."""
    bound = cells.readings.bound & ~cells.gap
    if not bound.any() or np.count_nonzero(cells.counts) > MANY:
        return False
    numbers = cells.readings.likeliest(cells.decimal)
    collide = any(np.count_nonzero(numbers[~cells.gap] == each) > 1 for each in numbers[bound])
    return (collide or cells.share(bound) == 1) and cells.share(cells.counts >= MIN_CELL) > 0.9


def two_spellings(cells: Cells) -> Flags | None:
    """The cells such as 250.10 beside 250.1, where both are common and the values are sparse."""
    common = (cells.counts >= MIN_CELL) & cells.readings.needs_point
    if cells.column.is_number or common.sum() < 2:
        return None
    numbers, counts = np.unique(cells.readings.point[common], return_counts=True)
    if not (twice := numbers[counts > 1]).size or cells.is_word.any():
        return None
    values = np.unique(cells.readings.point[~cells.gap])
    if len(values) > MANY and np.ptp(values) < len(values) / 4:
        return None
    flagged = common & np.isin(cells.readings.point, twice) & matching(cells.text, r"\.\d+0$")
    return flagged if flagged.any() else None
