"""Reading the columns that say who, where and when: outcome, patient, site, time and score."""

from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from cgain.schema import MIN_CELL, OTHER, Grouping, Indices, Values
from cgain.tables.categories import (
    count_patients,
    find_categories,
    read_levels,
    spelling_matters,
)
from cgain.tables.cells import Cells, read_cells
from cgain.tables.dates import read_days
from cgain.tables.match import read_column
from cgain.tables.plan.answers import Answer
from cgain.tables.plan.codes import ask_about_codes, find_codes, sorted_values
from cgain.tables.plan.entries import DATE_TYPES, Entry, Plan
from cgain.tables.plan.findings import Findings
from cgain.tables.plan.groups import Groups
from cgain.tables.plan.options import Options
from cgain.tables.plan.outcome import by_row
from cgain.tables.plan.questions import OpenQuestions
from cgain.tables.plan.screening import DATE, FREE_TEXT, reason_to_leave_out
from cgain.tables.plan.shapes import has_leading_zeros, is_mostly_words
from cgain.tables.plan.stating import apply_options
from cgain.tables.table import Table
from cgain.tables.text import number_text
from cgain.tables.wording import COMMAND

_MOST_NUMBERED_GROUPS = 10


def cells_of(table: Table, name: str, options: Options, entry: Entry | None = None) -> Cells:
    """A column by name, read as its `entry` and then the options say."""
    column = table.find(name)
    entry = apply_options(table, {column: entry or Entry(column.name)}, options)[column]
    return Cells(table, column, entry, options.decimal)


def read_labels(
    table: Table, name: str, labels: tuple[str, str], options: Options, entry: Entry | None = None
) -> Values:
    """0 for the first of the labels, 1 for the second and NaN for a gap, for each row."""
    cells = cells_of(table, name, options, entry)
    if (other := np.isnan(read_levels(cells, labels)) & ~cells.gap).any():
        finding = f'is neither "{labels[0]}" nor "{labels[1]}", the outcomes that the model learnt.'
        raise cells.error(other, finding, *cells.as_gaps(other))
    return by_row(cells, labels)


def patient_groups(
    table: Table, plan: Plan, outcome: Values | None = None, id: str | None = None
) -> Indices | None:
    """Equal for one patient's rows and for copies, in a new table; None if every row is alone.

    It asks nothing: where a column may be an identifier, it is taken for one.
    """
    entries = {column: Entry(column.name) for column in table.columns}
    for entry in plan.entries:
        entries |= {c: entry for c in table.matches(entry.name) if entry.role != "drop"}
    if id is not None:
        entries[table.find(id)] = Entry(id, "patient")
    columns = [c for c in read_cells(table, entries) if c.entry.role != "outcome"]
    candidates = [c for c in columns if c.entry.role is None and not _is_date_or_text(c)]
    labels = None if outcome is None else outcome == 1
    groups = Groups(Findings(COMMAND))
    groups.join_identifiers(candidates, columns, labels)
    groups.join_copies([cells for cells in columns if cells.entry.column], [], labels)
    return groups.rows


def _is_date_or_text(cells: Cells) -> bool:
    found = reason_to_leave_out(cells) if cells.counts.any() else None
    return found is not None and found[0] in (DATE, FREE_TEXT)


def score_of(cells: Cells) -> Values:
    """Each row's number; NaN for a gap."""
    if cells.is_yes_or_no:
        return read_levels(cells, ("no", "yes"))[cells.by_row]
    numbers = cells.numbers()
    if codes := find_codes(cells, *sorted_values(cells, numbers)):
        raise OpenQuestions(cells.table.source, [replace(ask_about_codes(cells, codes), safe="")])
    return numbers[cells.by_row]


def subgroups_of(cells: Cells, patients: Indices | None) -> Grouping:
    """By a column's categories or, if it holds measurements, by their quarters."""
    are_codes = cells.entry.type == "categorical" or has_leading_zeros(cells)
    few = np.count_nonzero(cells.counts) <= _MOST_NUMBERED_GROUPS
    if few or are_codes or is_mostly_words(cells):
        return categories_of(cells, patients)
    numbers = score_of(cells)
    quartiles = np.nanquantile(numbers, [0.25, 0.5, 0.75])
    spread = quartiles[2] - quartiles[0] or np.nanstd(numbers)
    cuts = np.unique(quartiles.round(-int(np.floor(np.log10(spread / 2)))))
    text = [number_text(cut) for cut in cuts]
    between = (f"{low} to <{high}" for low, high in pairwise(text))
    bands = np.where(np.isnan(numbers), np.nan, np.searchsorted(cuts, numbers, "right"))
    return _pooled(cells.name, (f"<{text[0]}", *between, f">={text[-1]}"), bands, patients)


def categories_of(cells: Cells, patients: Indices | None) -> Grouping:
    """By a column's categories, with those of few patients pooled."""
    if cells.entry.exact is None and spelling_matters(find_categories(cells)):
        cells = cells.stating(exact=True)
    labels = tuple(category.spelling for category in find_categories(cells))
    column = cells.entry.column
    if column and (column.ticked or cells.entry.blank is not None) and column.levels:
        return _pooled(cells.name, column.levels, read_column(cells, column).values, patients)
    return _pooled(cells.name, labels, read_levels(cells, labels)[cells.by_row], patients)


def _pooled(
    name: str, labels: tuple[str, ...], levels: Values, patients: Indices | None
) -> Grouping:
    """A label that few patients share is not kept."""
    sharing = count_patients(levels, patients, len(labels))
    common = sharing >= MIN_CELL
    places = np.append(np.where(common, common.cumsum() - 1, common.sum()), -1)
    kept = [*compress(labels, common), *([OTHER] if sharing[~common].any() else [])]
    return Grouping(name, tuple(kept), places[np.nan_to_num(levels, nan=-1).astype(np.int64)])


def times_of(cells: Cells) -> Grouping:
    """Of a column with no gaps: dates, or plain numbers such as years."""
    order = cells.entry.type
    try:
        days = read_days(cells, day_first=order == "day-first" if order in DATE_TYPES else None)
    except OpenQuestions as error:
        answers = tuple(Answer(f"the {k.split('-')[0]} is first", "type", k) for k in DATE_TYPES)
        finding = "could have the day or the month first."
        question = replace(error.questions[0], finding=finding, answers=answers)
        raise OpenQuestions(error.source, [question]) from None
    unread = np.zeros(len(cells.gap), bool)
    unread[cells.by_row[~np.isfinite(days)]] = True
    if (unread := unread & ~cells.gap).any():
        raise cells.error(unread, "is neither a date nor a number.", *cells.as_gaps(unread))
    distinct, codes = np.unique(days, return_inverse=True)
    numbers = cells.readings.likeliest(cells.decimal)
    if np.isin(distinct, numbers).all():
        return Grouping(cells.name, tuple(map(number_text, distinct)), codes)
    moments = (distinct * 86_400).round().astype("datetime64[s]")
    labels = np.datetime_as_string(moments, unit="s" if (distinct % 1).any() else "D")
    return Grouping(cells.name, tuple(np.char.replace(labels, "T", " ").tolist()), codes)
