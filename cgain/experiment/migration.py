"""Runs of format 1 under today's keys. Their data's hash can be renewed only from the data."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cgain.data.cohort import Cohort
from cgain.experiment.anonymous import shuffled
from cgain.store.folder import Store
from cgain.store.run import Run, key_of

COLUMN_FIELDS = ("name", "kind", "levels", "decimals", "grades", "ticked")


def adopt_old_runs(store: Store, cohort: Cohort, data_hash: str) -> None:
    """Move the runs of format 1 that were made on this cohort to its present hash."""

    def convert(run: Run) -> Run:  # its rows were in the table's order
        parts = {name: shuffled(part, cohort)[0] for name, part in run.predictions.items()}
        return replace(run, predictions=parts)

    runs = store.read().runs if store.runs.is_dir() else []
    old = [run for run in runs if run.plan.key != key_of(run.plan.settings)]
    for old_hash, run in {run.plan.settings["data_hash"]: run for run in old}.items():
        if old_hash in _old_hashes(cohort, run):
            store.rekey(old_hash, data_hash, convert)


def _old_hashes(cohort: Cohort, run: Run) -> Iterator[str]:
    """They covered the steps' wording, which the run has kept, ahead of its protocol's steps."""
    columns = [
        "Column(" + ", ".join(f"{name}={getattr(column, name)!r}" for name in COLUMN_FIELDS) + ")"
        for column in cohort.schema
    ]
    schema = f"({columns[0]},)" if len(columns) == 1 else f"({', '.join(columns)})"
    steps = tuple(map(tuple, run.cohort["steps"]))
    for count in range(1, len(steps) + 1):
        text = f"({schema}, {cohort.target!r}, {cohort.positive!r}, {steps[:count]!r})"
        digest = hashlib.sha256(text.encode())
        for array in (cohort.values, cohort.outcome, cohort.groups, cohort.hideable):
            digest.update(b"-" if array is None else np.ascontiguousarray(array).data)
        yield digest.hexdigest()[:16]
