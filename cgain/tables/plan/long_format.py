"""Recognising a table with a row for each test, where one for each patient is needed."""

import numpy as np

from cgain.schema import Indices, Schema, Values
from cgain.tables.plan.answers import Answer
from cgain.tables.plan.names import names_values
from cgain.tables.plan.questions import Question

_MOST_THAT_VARY = 5  # such as the test, its code, its value, its unit and its time
_MOST_TESTS = 1000


def ask_about_long_format(
    schema: Schema, values: Values, patients: Indices | None
) -> Question | None:
    """A question if one column seems to name a test, and another to hold its result."""
    if patients is None:
        varying = list(range(len(schema)))
    else:
        order = np.argsort(patients, kind="stable")
        pairs = np.flatnonzero(np.diff(patients[order]) == 0)[:5000]
        differ = abs(values[order[pairs]] - values[order[pairs + 1]]) > 0
        varying = list(np.flatnonzero(differ.sum(0) > len(pairs) / 4))
    if len(varying) > _MOST_THAT_VARY:
        return None
    for value in (place for place in varying if schema[place].kind == "numeric"):
        is_named = names_values(schema[value].name)
        for test in (place for place in varying if place != value):
            is_text = schema[test].kind != "numeric"
            explained = _explained(values[:, test], values[:, value])
            is_scaled = 0.7 < explained < 0.999
            if is_text + is_named + is_scaled + (patients is not None) >= 3:
                return Question(
                    schema[test].name,
                    f'seems to name a test, and "{schema[value].name}" to hold its result. That '
                    "is the long format, and cgain needs a row for each patient and a column for "
                    "each test. Pivot the table, as with a spreadsheet's pivot table, pandas' "
                    "pivot or R's pivot_wider.",
                    (Answer("each row is a whole observation after all", "keep", True),),
                    safe="Each row is read as an observation.",
                )
    return None


def _explained(tests: Values, results: Values) -> float:
    """The share of the results' variance, in ranks, that lies between the tests."""
    known = ~np.isnan(tests + results)
    names, test = np.unique(tests[known], return_inverse=True)
    if not 2 <= len(names) <= min(_MOST_TESTS, known.sum() / 10):
        return 0
    ranks = np.searchsorted(np.sort(results[known]), results[known]).astype(float)
    means = np.bincount(test, ranks) / np.bincount(test)
    return float(means[test].var() / ranks.var()) if ranks.var() else 0
