"""Dates and times as numbers of days."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgain.schema import Values
from cgain.tables.cells import Cells

# Separators are made hyphens first.
_YEAR_FIRST = ("%Y-%m-%d", "%Y-%m", "%Y%m%d")
_NAMED_MONTH = ("%d-%b-%Y", "%d-%b-%y", "%d%b%Y", "%d%b%y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y")
_PLAIN = (*_YEAR_FIRST, *_NAMED_MONTH, "%b-%Y", "%B-%Y", "%b-%y")
_DAY_FIRST, _MONTH_FIRST = ("%d-%m-%Y", "%d-%m-%y"), ("%m-%d-%Y", "%m-%d-%y")
_CLOCK = (
    r"^(?P<date>.*?)(?:[ t,:]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?"
    r"[.\d]* ?(?P<half>[ap]m)?.*)?$"
)


def read_days(cells: Cells, *, day_first: bool | None = None) -> Values:
    """Each row's days since 1970, by the local clock; NaN for a gap or a cell that is no date.

    Plain numbers, such as years or day numbers, stay as they are. Where the cells do not show
    whether the day or the month comes first, `day_first` settles it; without it, that is an error.
    """
    if 2 * cells.counts[cells.is_word].sum() <= cells.counts.sum():
        numbers = np.where(cells.gap, np.nan, np.fmin(cells.readings.point, cells.readings.comma))
        are_yyyymmdd = (numbers > 1800_00_00) & (numbers < 2300_00_00)
        if 2 * cells.counts[are_yyyymmdd].sum() <= cells.counts.sum():
            return numbers[cells.by_row]
    parts = pc.extract_regex(cells.text, _CLOCK)
    dates = pc.replace_substring_regex(parts.field("date"), r"\.0$", "")
    dates = pc.replace_substring_regex(dates, r"[-/., ]+", "-").dictionary_encode()
    plain, dmy, mdy = (
        np.where(cells.gap, np.nan, _parse(dates.dictionary, formats)[dates.indices.to_numpy()])
        for formats in (_PLAIN, _DAY_FIRST, _MONTH_FIRST)
    )
    only_dmy, only_mdy = (np.isnan(a[~np.isnan(b)]).any() for a, b in ((mdy, dmy), (dmy, mdy)))
    ambiguous = abs(dmy - mdy) > 0
    if only_dmy != only_mdy:
        day_first = bool(only_dmy)
    elif day_first is None and ambiguous.any():
        cause = "could have the day or the month first. Write dates as in 2024-03-31."
        raise cells.error(ambiguous, cause)
    days = np.where(ambiguous, dmy if day_first else mdy, np.fmin.reduce([plain, dmy, mdy]))
    return (days + _part_of_day(parts))[cells.by_row]


def _parse(dates: pa.Array, formats: tuple[str, ...]) -> Values:
    import pandas as pd

    text, days = dates.to_numpy(zero_copy_only=False), np.full(len(dates), np.nan)
    for written in formats:
        unread = np.isnan(days)
        read = pd.to_datetime(text[unread], format=written, errors="coerce").to_numpy()
        days[unread] = (read - np.datetime64(0, "D")) / np.timedelta64(1, "D")
    return days


def _part_of_day(parts: pa.StructArray) -> Values:
    hour, minute, second = (
        pc.utf8_lpad(parts.field(name), 1, "0").cast(pa.float64()).to_numpy()
        for name in ("hour", "minute", "second")
    )
    half = parts.field("half").to_numpy(zero_copy_only=False)
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "pm"))
    return (hour + minute / 60 + second / 3600) / 24
