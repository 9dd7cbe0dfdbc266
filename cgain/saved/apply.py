"""New rows, matched to a saved model and checked, for the commands and the estimators alike."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from cgain.saved import cautions
from cgain.saved.cautions import Cautions
from cgain.saved.model import SavedModel
from cgain.saved.plausibility import is_code, is_extreme, is_slip
from cgain.saved.profile import ColumnProfile
from cgain.saved.shifts import has_drifted, now_routine, other_spellings, other_units
from cgain.schema import Column, Flags, Values
from cgain.tables.distinct import column_batches
from cgain.tables.match import Matched, match_plan
from cgain.tables.plan.options import Options
from cgain.tables.table import Table
from cgain.tables.wording import COMMAND, Wording
from cgain.threads import in_threads

ALWAYS_KNOWN = 0.005  # a column with fewer gaps than this has taught the model nothing about them


@dataclass(frozen=True, eq=False)
class Patients:
    """New rows, ready for a model."""

    matched: Matched  # the cells as they were read
    values: Values  # what the model should see: a cell that is not believed is a gap
    findings: Cautions
    notes: tuple[str, ...]  # on the table as a whole

    def cautions(self) -> list[str]:
        """For each row, why its risk deserves less trust; empty for most."""
        return cautions.by_row(self.findings, len(self.values))

    def with_gaps_from(self, filled: Values) -> Values:
        """The cells as they were read, believed or not, and `filled` in their gaps."""
        return np.where(np.isnan(self.matched.values), filled, self.matched.values)


def read_patients(
    saved: SavedModel,
    table: Table,
    options: Options,
    accept: Sequence[str] = (),
    wording: Wording = COMMAND,
) -> Patients:
    """The table's cells as the model's features. `options` add to its plan.

    Raises InputError for columns in other units or spellings, unless they are named in `accept`.
    """
    matched = match_plan(table, saved.plan, options, wording)
    accepted = [column for name in accept for column in table.matches(name) or [table.find(name)]]

    def check(index: int) -> tuple[str | None, dict[str, Flags]]:
        """The evidence on which the column is refused, if any, and its cautions."""
        cells, profile = matched.values[:, index], saved.profile.columns[index]
        is_accepted, vouched = matched.sources[index] in accepted, matched.vouched.get(index, False)
        shift, flags = _check(
            cells, matched.unknown[:, index], schema[index], profile, vouched, is_accepted
        )
        is_refused = shift and not is_accepted and not now_routine(cells, profile)
        return shift if is_refused else None, {k: rows for k, rows in flags.items() if rows.any()}

    schema, values, refused = saved.schema, matched.values, {}
    checked = in_threads(lambda own: [*map(check, own)], column_batches(len(schema), len(table)))
    findings: Cautions = defaultdict(dict)
    for index, (shift, flags) in enumerate(chain(*checked)):
        if shift:
            refused[schema[index].name] = shift
        for kind, rows in flags.items():
            findings[kind][schema[index].name] = rows
        if cautions.NOT_BELIEVED in flags:
            values = values.copy("K") if values is matched.values else values
            values[flags[cautions.NOT_BELIEVED], index] = np.nan
    if refused:
        raise table.error(_refusal(refused, wording))
    if (empty := np.asarray(np.isnan(values).all(axis=1))).any():
        findings[cautions.NOTHING_KNOWN][""] = empty
        usual = findings[cautions.UNUSUAL_GAP]
        usual.update({name: rows & ~empty for name, rows in usual.items()})
    return Patients(
        matched, values, findings, (*table.notes, *matched.notes, *cautions.notes(findings))
    )


def _check(
    cells: Values,
    unknown: Flags,
    column: Column,
    profile: ColumnProfile,
    vouched: Flags | bool,
    is_accepted: bool,
) -> tuple[str | None, dict[str, Flags]]:
    """The evidence that the column has shifted, if any, and its rows that need each caution."""
    gaps, shift = np.isnan(cells), None
    flags = {cautions.UNKNOWN_VALUE: unknown}
    if profile.gaps is not None and profile.gaps < ALWAYS_KNOWN:
        flags[cautions.UNUSUAL_GAP] = gaps & ~unknown
    if spread := profile.spread:
        doubted = is_code(cells, spread, bool(column.grades)) & np.logical_not(vouched)
        cells = np.where(doubted, np.nan, cells)
        if not (shift := other_units(cells, spread)) and not is_accepted:
            doubted |= is_slip(cells, spread) & np.logical_not(vouched)
        flags[cautions.NOT_BELIEVED] = doubted
        flags[cautions.EXTREME] = is_extreme(cells, spread) & ~doubted
        if has_drifted(cells, spread):
            flags[cautions.SHIFTED] = ~gaps
    if (
        column.ticked
        and profile.shares
        and profile.shares[1] * len(cells) > 20
        and not (cells == 1).any()
    ):
        flags[cautions.SHIFTED] = ~gaps
    if column.grades:
        unknown = ~np.isnan(cells) & ~np.isin(cells, column.grades)
    if shift := shift or other_spellings(cells, unknown, column, profile):
        flags[cautions.SHIFTED] = ~gaps
        flags.pop(cautions.EXTREME, None)
    return shift, flags


def _refusal(refused: dict[str, str], wording: Wording) -> str:
    lines = "".join(f'\n  "{name}": {evidence}.' for name, evidence in refused.items())
    if wording.interface == "python":
        answer = f"model.set_params(accept={list(refused)!r})"
    else:
        answer = " ".join(wording.option("accept", name) for name in refused)
    return (
        "some columns seem to be in other units or spellings than the model learnt, which would "
        f"make its risks wrong.{lines}\nConvert them or, if these patients truly differ so, "
        f"use {answer}"
    )
