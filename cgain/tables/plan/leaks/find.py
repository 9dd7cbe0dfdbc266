"""All the rules for suspects in turn, and the strongest predictors for the analyst to judge."""

from collections.abc import Mapping

import numpy as np

from cgain.schema import Flags, Indices, Schema, Values
from cgain.tables.plan.leaks import alone, company, pairs
from cgain.tables.plan.leaks.sample import LeakSample

_FEWEST_OF_A_CLASS = 5


def find_leaks(
    schema: Schema,
    values: Values,
    outcome: Flags,
    patients: Indices | None = None,
    *,
    dates: Mapping[str, Values] | None = None,
) -> dict[str, str]:
    """The features that seem to come from after the outcome, in order, each with its evidence.

    `dates` holds, as days, the columns that were left out as dates. They serve only as evidence.
    Evidence is a clause that quotes no cell and no count. No rule finds every such column.
    """
    if not _can_judge(schema, outcome):
        return {}
    sample = LeakSample(schema, values, outcome, patients, dates or {})
    found: dict[int, str] = {}

    def add(suspects: alone.Suspects) -> None:
        for place, evidence in suspects:
            found.setdefault(int(place), evidence)

    def free() -> Flags:
        return ~np.isin(np.arange(len(sample.names)), list(found))

    add(alone.by_values(sample.association, sample.is_measured, sample.is_duration))
    add(alone.by_names(sample))
    add(pairs.by_dates(sample))
    add(pairs.by_differences(sample, free()))
    for rule in company.RULES if found else ():
        suspects = rule(sample, np.array(list(found)))
        add(suspect for suspect in suspects if sample.meanings[suspect[0]] != "earlier")
    add(pairs.by_crossing(sample, free()))
    return {sample.names[place]: found[place] for place in sorted(found) if place < len(schema)}


def strongest_predictors(
    schema: Schema, values: Values, outcome: Flags, count: int = 5
) -> dict[str, float]:
    """The features whose values or gaps alone give the highest AUROC, with it, the best first."""
    if not _can_judge(schema, outcome):
        return {}
    strength = LeakSample(schema, values, outcome, None, {}).association.strength
    best = np.argsort(-strength, kind="stable")[:count]
    return {schema[place].name: float(strength[place]) for place in best}


def _can_judge(schema: Schema, outcome: Flags) -> bool:
    return bool(schema) and np.bincount(outcome, minlength=2).min() >= _FEWEST_OF_A_CLASS
