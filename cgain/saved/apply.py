"""New rows, matched to a saved model and checked, for the commands and the estimators alike."""

from dataclasses import replace

from cgain.saved.model import SavedModel
from cgain.tables.match import Matched, match_schema
from cgain.tables.rules import Rules
from cgain.tables.table import Table


def read_patients(saved: SavedModel, table: Table, rules: Rules) -> Matched:
    """The table's cells as the model's features. `rules` add to those that it was fitted with."""
    codes = (*saved.missing_codes, *rules.missing_codes)
    matched = match_schema(table, saved.schema, replace(rules, missing_codes=codes))
    return replace(matched, notes=(*table.notes, *matched.notes, *_range_notes(saved, matched)))


def _range_notes(saved: SavedModel, matched: Matched) -> list[str]:
    """Columns that may be in other units than those that the model learnt."""
    encoder, notes = saved.model.encoder, []
    for index, low, high in zip(encoder.column, encoder.low, encoder.high, strict=False):
        cells, known = matched.values[:, index], (~matched.gaps[:, index]).sum()
        if (outside := ((cells < low) | (cells > high)).sum()) > known / 4:
            notes.append(
                f'"{saved.schema[index].name}": {outside:,} of {known:,} values lie outside '
                f"{low:g} to {high:g}, the range that the model learnt. Are the units the same?"
            )
    return notes
