"""A table of labelled patients, with a saved model's risk for each."""

from dataclasses import dataclass, replace

import numpy as np

from cgain.data.cohort import Grouping
from cgain.report.statistics.existing import Score, read_score
from cgain.saved.apply import Patients
from cgain.saved.model import SavedModel
from cgain.saved.profile import rows_digest
from cgain.schema import Indices, Values
from cgain.store.run import Predictions
from cgain.validation.labelled import Labelled


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows that have an outcome, in an order that does not depend on the table's."""

    saved: SavedModel  # turned round if need be, so that it gives the risk of `event`
    source: str
    event: str  # the outcome in words, such as '"died" is "yes"'
    values: Values  # as the model saw them
    predictions: Predictions
    scores: list[Score]
    subgroups: list[Grouping]
    digest: str
    steps: list[tuple[str, int]]
    notes: tuple[str, ...]  # on how the table was read

    @property
    def seen(self) -> str:
        """Where the model has met these very rows: in "training", in "recalibration", or ""."""
        if self.digest == self.saved.profile.digest:
            return "training"
        met = any(self.digest == each.digest for each in self.saved.recalibrations)
        return "recalibration" if met else ""

    @property
    def simulated(self) -> bool:
        """Whether the model learnt from simulated patients."""
        return self.saved.profile.simulated


def score_sample(saved: SavedModel, patients: Patients, labelled: Labelled) -> Sample:
    """Apply the model to the rows that have an outcome."""
    saved = saved.turned_round() if labelled.turned else saved
    rows = np.flatnonzero(~np.isnan(labelled.outcome))
    outcome = labelled.outcome[rows] == 1
    read = patients.matched.values[rows]
    measured = ~np.isnan(read).all(axis=1)
    digest = rows_digest(read[measured], outcome[measured] ^ saved.turned)
    risk = np.asarray(saved.risk(patients.values[rows]), float)
    # Resamples and folds go by position, so the rows are put in an order of their own.
    keys = [*labelled.scores.values(), *(by.codes for by in labelled.subgroups)]
    order = np.lexsort([*(key[rows] for key in keys), outcome, risk])
    rows, outcome, risk = rows[order], outcome[order], risk[order]
    patient = _renumbered(rows if labelled.patient is None else labelled.patient[rows])
    cautioned = np.count_nonzero(np.array(patients.cautions(), bool)[rows])
    return Sample(
        saved,
        labelled.source,
        labelled.event,
        patients.values[rows],
        Predictions(outcome, np.zeros_like(patient), patient, risk[None]),
        [read_score(name, values[rows], outcome) for name, values in labelled.scores.items()],
        [replace(by, codes=by.codes[rows]) for by in labelled.subgroups],
        digest,
        [
            ("In the table", len(labelled.outcome)),
            ("With an outcome, and so scored", len(rows)),
            ("Of those, with a caution beside the risk", int(cautioned)),
        ],
        patients.notes,
    )


def _renumbered(patient: Indices) -> Indices:
    """From 0, in order of appearance."""
    _, first, number = np.unique(patient, return_index=True, return_inverse=True)
    return first.argsort().argsort()[number]
