"""What a table says of its rows besides the features: outcome, patient, scores and subgroups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cgain.data.cohort import Grouping
from cgain.data.sources import roles
from cgain.saved.model import Outcome, SavedModel
from cgain.schema import Indices, Values
from cgain.tables.categories import find_categories, level_positions
from cgain.tables.cells import Cells
from cgain.tables.plan.answers import Answer
from cgain.tables.plan.entries import Entry
from cgain.tables.plan.names import names_patients
from cgain.tables.plan.options import Options
from cgain.tables.plan.outcome import commonest_two, read_outcome
from cgain.tables.plan.questions import OpenQuestions, Question
from cgain.tables.table import Table
from cgain.tables.text import looks_numeric
from cgain.tables.wording import listed

MODEL = "model"  # its name among the predictors


@dataclass(frozen=True, eq=False)
class Labelled:
    """Each array has a value for each row of the table."""

    source: str
    event: str  # in words, such as '"died" is "yes"'
    outcome: Values  # 1, 0 or NaN
    turned: bool  # the event is the model's negative outcome
    patient: Indices | None
    scores: Mapping[str, Values]
    subgroups: Sequence[Grouping]


def read_labelled(saved: SavedModel, table: Table, target: str, options: Options) -> Labelled:
    """A column that the model has met is read as it was then. Both outcomes must occur."""
    assert saved.outcome is not None
    known = {column: e for e in saved.plan.entries for column in table.matches(e.name)}
    labels = table.find(target)
    scores = dict.fromkeys(map(table.find, options.score))
    subgroups = dict.fromkeys(map(table.find, options.by))
    if labels in (*scores, *subgroups) or (labels in known and known[labels].column):
        raise table.error(f'"{labels.name}" is the outcome, and can have no other role.')
    if any(column.name == MODEL for column in scores):
        raise table.error(f'a score cannot be named "{MODEL}", as the model is. Rename it.')
    cells = {
        column: roles.cells_of(table, column.name, options, known.get(column))
        for column in (labels, *scores, *subgroups)
    }
    outcome, positive, turned = _read_outcome(cells[labels], saved.outcome, options.positive)
    # These columns' values repeat by their nature, so none of them is taken for an identifier.
    taken = [Entry(c.name, "site") for c in cells if c not in known or known[c].role == "drop"]
    plan = replace(saved.plan, entries=(*saved.plan.entries, *taken))
    patients = roles.patient_groups(table, plan, outcome, options.id)
    for column in subgroups:
        if names_patients(column.name, holds_words=False) and not cells[column].is_yes_or_no:
            raise table.error(f'"{column.name}" tells patients apart, so it defines no subgroups.')
    return Labelled(
        table.source,
        f'"{labels.name}" is "{positive}"',
        outcome,
        turned,
        patients,
        {column.name: roles.score_of(cells[column]) for column in scores},
        [roles.subgroups_of(cells[column], patients) for column in subgroups],
    )


def _read_outcome(cells: Cells, learnt: Outcome, stated: str | None) -> tuple[Values, str, bool]:
    """Each row's outcome, the event's spelling, and whether the model predicts the other value."""
    labels, found = learnt.labels, find_categories(cells)
    place = learnt.place_of(stated, cells.table.source)
    if learnt.stated and place == 0 and not looks_numeric(labels[0]):  # 0 and 1 may be swapped
        raise cells.table.error(
            f'the model gives the risk of "{labels[1]}", so "{stated}" cannot stand for its event.'
        )
    if cells.entry.blank is not None and cells.blank.any():  # a blank is one of the outcomes
        outcome, (_, positive) = read_outcome(cells, stated or labels[1])
        return outcome, positive, not learnt.stated and place == 0
    if len(found) < 2:
        held = f'is only ever "{found[0].spelling}"' if found else "is blank in every row"
        raise cells.table.error(
            f'the outcome "{cells.name}" {held}. Patients with each outcome are needed.'
        )
    needed = labels if stated is None else (stated,)
    positions = level_positions(needed)
    if len({positions[each.key] for each in found if each.key in positions}) < len(needed):
        rarer_first = commonest_two(cells)[::-1]
        answers = (Answer(f'"{s}" stands for "{labels[1]}"', "positive", s) for s in rarer_first)
        finding = f"holds {listed(rarer_first)}, but was expected to hold {listed(needed)}."
        raise OpenQuestions(cells.table.source, [Question(cells.name, finding, tuple(answers))])
    if stated is None:
        gaps = Options(missing_codes=[f"{cells.name}={code}" for code in cells.entry.missing])
        return roles.read_labels(cells.table, cells.name, labels, gaps), labels[1], False
    outcome, (_, positive) = read_outcome(cells, stated)
    return outcome, positive, not learnt.stated and place == 0
