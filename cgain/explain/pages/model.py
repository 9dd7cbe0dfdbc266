"""The page on the model as a whole. It shows only means over many patients."""

import numpy as np

from cgain.explain import words
from cgain.explain.contributions import used_columns
from cgain.explain.curves import curve
from cgain.explain.explanation import Explanation, explain_rows
from cgain.explain.pages.figures import curves_figure, importance_figure
from cgain.explain.shapley import MOST_EXACT
from cgain.explain.trials import unknown_patient
from cgain.methods.registry import METHODS
from cgain.report.rendering.page import Chapter, Item, Page, Paragraph
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.wording.model import about_model
from cgain.saved.draws import generator_of
from cgain.schema import MIN_CELL, Values
from cgain.tables.wording import counted, joined

KICKER = "Explanation report"
FEWEST_PATIENTS = 30  # with fewer, a mean would say too much of each, and little of the model
SIMULATED_CELLS, SIMULATED_ROWS = 8000, (15, 200)
NAMED, CURVES, BARS, LISTED = 3, 9, 20, 60
FEW = f"A dash stands for fewer than {MIN_CELL} patients."
CONTRIBUTIONS = (
    "They are Shapley values: a feature's mean effect on the risk, over every order in which the "
    "features could become known. One that is not yet known is a gap that says nothing."
)
GAPS = (
    "A gap can say something, as when nobody saw a reason to order the test. A value of that test "
    "then also says that it was ordered. Both reflect the habits of the place where the model was "
    "trained, and may not hold elsewhere."
)
NO_GAPS = "No gap contributes here: to this model, a gap is the same as not knowing."
WORTH = (
    "A test's worth is the standard deviation of the expected risk over the results that the "
    "patient might get. Only the result counts, not that the test was ordered."
)


def model_page(found: Explanation, patients: int, source: str) -> Page:
    """`patients` is how many the rows of `found` belong to. Call it within `house_style`."""
    saved, simulated = found.saved, found.saved.profile.simulated
    distinct = len({row.tobytes() for row in found.values[:10_000]})
    opening = [f"It is shown on the {counted(len(found.values), 'row')} of {source}."]
    sections: dict[str, list[Item | None]] = {}
    headline = f"Showing the model as a whole takes at least {FEWEST_PATIENTS} patients."
    if few := min(patients, distinct) < FEWEST_PATIENTS:
        opening = ["The file has too few patients to show the model on without exposing them."]
    if few and not found.unanswered:
        found, simulated = _on_simulated_patients(found), True
        opening[0] += f" It is shown on {len(found.values)} that the model itself made up."
    credit: list[str] = []
    if not (few and found.unanswered):
        (headline, *credit), sections = _overview(found, simulated)
    paragraphs = [
        *credit,
        f"The model gives the risk that {words.outcome_text(saved)}. Its baseline, for a patient "
        f"of whom nothing is known, is {words.risk_text(found.baseline)}. {opening[0]}",
        words.unanswered(found) if found.unanswered else _ranges_text(found),
        words.RESEARCH,
    ]
    sections["Methods"] = _methods(found)
    chapter = Chapter(METHODS[saved.method].label, headline, paragraphs, sections, simulated)
    footer = (
        "This page holds no patient's row. patients.csv, contributions.csv, tests.csv and any "
        "sheets do: keep them as safe as the input."
    )
    return Page("How the model reaches its risks", KICKER, [chapter], footer=footer)


def _on_simulated_patients(found: Explanation) -> Explanation:
    """Draws from the model, with gaps as common as in training."""
    saved, width = found.saved, found.values.shape[1]
    rows = int(np.clip(SIMULATED_CELLS // width, *SIMULATED_ROWS))
    values = generator_of(saved).sample(unknown_patient(saved), rows)[:, 0]
    rates = [column.gaps or 0 for column in saved.profile.columns]
    gaps = np.random.default_rng(0).random(values.shape) < rates
    return explain_rows(saved, np.where(gaps, np.nan, values), gaps, found.orders, found.level)


def _overview(
    found: Explanation, simulated: bool
) -> tuple[list[str], dict[str, list[Item | None]]]:
    """The headline and a paragraph that qualifies it, and the sections."""
    saved, gaps, used = found.saved, np.isnan(found.values), used_columns(found.saved)
    parts = np.stack([~gaps, gaps], 2)
    sizes = np.einsum("rc,rcp->cp", np.abs(found.contributions), parts) / len(gaps)
    sizes[parts.sum(0) < MIN_CELL] = np.nan
    order = used[np.argsort(-np.nansum(sizes[used], 1), kind="stable")]
    names = [saved.schema[column].name for column in order]
    curves = [curve(saved, found.values, column) for column in order[:CURVES]]
    sections: dict[str, list[Item | None]] = {
        "What the risk rests on": [
            importance_figure(names[:BARS], sizes[order[:BARS]], simulated),
            Paragraph(GAPS if (found.contributions * gaps).any() else NO_GAPS, "Gaps"),
        ],
        "How the risk runs": [curves_figure(saved, curves, simulated)],
        "Tests": [_tests_table(found)],
        "All features": [_importance_table(names, sizes[order])],
    }
    steepest = sorted(curves, key=lambda own: -np.ptp([*own.risks, own.gap]))[:NAMED]
    movers = joined([saved.schema[own.column].name for own in steepest])
    return [
        f"Of the leading features, the risk moves most with {movers}.",
        f"That is with one feature changed at a time. The largest contributions come from "
        f"{joined(names[:NAMED])}. Features that carry the same information share the credit, so "
        "one may contribute much and yet move the risk little by itself.",
    ], sections


def _importance_table(names: list[str], sizes: Values) -> TextTable:
    rows = [
        Row([name, *("–" if np.isnan(size) else words.points(size) for size in own)])
        for name, own in zip(names[:LISTED], sizes, strict=False)
    ]
    notes = [FEW]
    if len(names) > LISTED:
        notes.append(
            f"The other {len(names) - LISTED:,} matter less, and are in contributions.csv."
        )
    columns = headings("Feature", "Where it has a value", "Where it has a gap")
    title = "Mean size of each contribution, in percentage points"
    return TextTable("importance", title, columns, rows, notes)


def _tests_table(found: Explanation) -> TextTable | None:
    lacking = (~np.isnan(found.worths)).sum(0)
    first = np.bincount(found.next_tests + 1, minlength=len(found.orders) + 1)[1:]
    means, rows = np.nansum(found.worths, 0) / np.maximum(lacking, 1), []
    for place in np.lexsort([-means, -first * (first >= MIN_CELL)]):
        if lacking[place] >= MIN_CELL:
            order, chosen = found.orders[place], first[place]
            cells = [order.name, f"{lacking[place]:,}", words.points(means[place])]
            cells.append(f"{chosen:,}" if chosen >= MIN_CELL else "–")
            rows.append(Row([*cells, f"{order.cost:g}"] if found.has_costs else cells))
    columns = headings("Test", "Rows that lack it", "Its mean worth (points)", "Rows with it first")
    if found.has_costs:
        columns += headings("Cost")
    title = "The tests that most often come first"
    notes = [WORTH, FEW, words.ANY_GAP] if found.orders_everything else [WORTH, FEW]
    return TextTable("tests", title, columns, rows[:BARS], notes) if rows else None


def _ranges_text(found: Explanation) -> str:
    widths = np.diff(found.ranges)[~np.isnan(found.worths).all(1)]
    text = (
        f"A patient's range is where the risk lands, {100 * found.level:g} times in 100, once the "
        "gaps that can be ordered are measured."
    )
    if len(widths) >= FEWEST_PATIENTS:
        text += (
            f" Among rows with such gaps, its mean width is {words.points(widths.mean())} points."
        )
    return f"{text} {words.NOT_CONFIDENCE}"


def _methods(found: Explanation) -> list[Item | None]:
    saved = found.saved
    accuracy = "They are estimated from a fixed sample of those orders, so small ones are rough."
    if len(used_columns(saved)) <= MOST_EXACT:
        accuracy = "They are exact."
    return [
        about_model(saved),
        Paragraph(
            f"{CONTRIBUTIONS} {accuracy} With the baseline, they add up to the patient's risk.",
            "Contributions",
        ),
    ]
