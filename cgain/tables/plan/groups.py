"""The rows that must stay on one side of every split: one patient's, and copies."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cgain.schema import Flags, Indices
from cgain.tables.cells import Cells
from cgain.tables.plan.copies import FEW_ROWS, find_copies, find_near_copies
from cgain.tables.plan.findings import Findings
from cgain.tables.plan.linking import merge
from cgain.tables.plan.neighbours import find_near_twins
from cgain.tables.plan.patients import find_identifiers, number_patients
from cgain.tables.plan.resemblance import row_codes
from cgain.tables.plan.shapes import usual_size
from cgain.tables.wording import counted, listed

_TOGETHER = "stay on one side of every split."
_LARGEST_SHARE = 0.25


@dataclass
class Groups:
    """`rows` are equal within a group, or None while every row is alone."""

    findings: Findings
    rows: Indices | None = None
    identifiers: dict[Cells, str] = field(default_factory=dict)  # with the evidence for each

    def join_identifiers(
        self, candidates: Sequence[Cells], columns: Sequence[Cells], outcome: Flags | None
    ) -> None:
        """By the columns that are stated to be identifiers, and by candidates that behave so."""
        for cells in columns:
            if cells.entry.role == "patient":
                self._join_by(cells, cells.entry.evidence, stated=True)
        suspects = find_identifiers(candidates, columns, outcome)
        for suspect in sorted(suspects, key=lambda suspect: suspect.verdict != "patient"):
            if suspect.verdict != "patient":
                if self.rows is not None:
                    continue
                if suspect.cells.entry.role == "drop":  # small groups cost nothing, so do not ask
                    if usual_size(suspect.cells.counts) <= FEW_ROWS:
                        self._join(number_patients(suspect.cells))
                        note = f'Rows that share "{suspect.cells.name}" {_TOGETHER}'
                        self.findings.notes.append(note)
                    continue
                self.findings.ask(suspect.question())
            self._join_by(suspect.cells, f"the patient's identifier: {suspect.evidence}")

    def _join_by(self, cells: Cells, evidence: str, *, stated: bool = False) -> None:
        self.identifiers[cells] = evidence
        if self._join(number_patients(cells), at_any_cost=stated or self.rows is None):
            patients = counted(self._count(), "patient")
            note = f'"{cells.name}" tells {patients} apart. Each patient\'s rows {_TOGETHER}'
            self.findings.notes.append(note)

    def join_copies(
        self, features: Sequence[Cells], others: Sequence[Cells], outcome: Flags | None
    ) -> None:
        """`others` are left out of the model, but can show that equal rows are no accident."""
        codes = {cells.name: row_codes(cells) for cells in features}
        tried = [[*codes.values()], [*codes.values(), *map(row_codes, others)] if others else []]
        if copies := sum(self._join(find_copies(each, outcome)) for each in tried if each):
            self.findings.notes.append(f"Copies of other rows: {copies:,}. Equal rows {_TOGETHER}")
        if outcome is None or (self.identifiers and self.rows is not None):
            return
        if near := find_near_copies(codes, outcome, self.rows):
            names, rows = near
            if self._join(rows):
                self.findings.notes.append(
                    f"Rows that are equal in {listed(names)} share their outcome, as one "
                    f"patient's would. They {_TOGETHER}"
                )
        if self._join(find_near_twins(features, outcome)):
            self.findings.notes.append(
                "Some rows are nearly equal and share their outcome, as one patient's visits "
                f"would. They {_TOGETHER} If a column names the patient, state it as the id."
            )

    def _join(self, rows: Indices | None, *, at_any_cost: bool = False) -> int:
        """How many groups fewer there now are."""
        if rows is None or (joined := merge(self.rows, rows)) is None:
            return 0
        _, joined, sizes = np.unique(joined, return_inverse=True, return_counts=True)
        fewer = (self._count() or len(rows)) - len(sizes)
        # Groupings that cross would chain most rows into one group, which no split could use.
        largest = 2 if self.rows is None else np.unique_counts(self.rows).counts.max()
        if not fewer or (
            sizes.max() > max(largest, _LARGEST_SHARE * len(rows)) and not at_any_cost
        ):
            return 0
        self.rows = joined
        return fewer

    def _count(self) -> int:
        return 0 if self.rows is None else len(np.unique(self.rows))
