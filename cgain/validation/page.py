"""A validation's page: its tables and figures, in order."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cgain.report.rendering.canvas import canvas, legend_entry, line_style, short, to_picture
from cgain.report.rendering.clinical import (
    FOREST,
    draw_calibration,
    draw_decision,
    draw_risks,
    forest,
)
from cgain.report.rendering.histogram import SPARSE
from cgain.report.rendering.page import Chapter, Item, Page, Paragraph, Picture
from cgain.report.statistics.existing import Score, matching_cut_off
from cgain.report.statistics.smooth import SmoothCurve, smooth_calibration
from cgain.report.statistics.thresholds import at_threshold
from cgain.report.wording import clinical_tables as tables
from cgain.report.wording.model import about_model
from cgain.store.run import Predictions
from cgain.validation import summary
from cgain.validation.assessment import Assessment, Part
from cgain.validation.tables import measures_table, shift_table, steps_table

KICKER = "Validation report"
CURVES = (
    "Left, the share with the outcome at each predicted risk, with its 95% band: on the diagonal, "
    "the risks are right. Below it, how the model's risks are spread in each outcome; the "
    f"last bar takes any higher ones. {SPARSE} Right, alerts help at thresholds where their net "
    "benefit is above treating everyone and no one."
)
STATISTICS = (
    "Intervals hold the model fixed, and take a patient's rows as one unit. Those of the measures "
    "and their differences are percentile intervals from a bootstrap; those of shares are "
    "Wilson's. Each stands alone, so among many subgroups one in twenty misses by chance. The "
    "calibration curve is a logistic regression on a restricted cubic spline of the risk's log "
    "odds, and stops short of the most extreme risks."
)


def validation_page(found: Assessment) -> Page:
    """Call it within `house_style`."""
    sample, overall = found.sample, found.overall
    thresholds = tables.threshold_table({p: {"": each} for p, each in overall.alerts.items()})
    series = [("Model", sample.predictions, found.curve)]
    sections: dict[str, list[Item | None]] = {
        "Discrimination and calibration": [
            measures_table(found),
            _curves("curves", "Calibration and net benefit", series, sample.simulated),
        ],
        "Thresholds": [thresholds],
        "Existing scores": [
            item for place, s in enumerate(sample.scores, 1) for item in _score(found, s, place)
        ],
        "Subgroups": [
            item
            for place, (name, parts) in enumerate(found.subgroups.items(), 1)
            for item in _subgroups(found, name, parts, f"by-{place}")
        ],
        "Patients": [
            steps_table(found),
            tables.sample_size_table(found.needs, len(found.patients), "validate"),
            shift_table(found.shifts, sample),
        ],
        "Methods": [
            about_model(sample.saved),
            Paragraph(STATISTICS, "Statistics"),
        ],
    }
    headline, paragraphs = summary.headline(found), summary.paragraphs(found)
    chapter = Chapter(Path(sample.source).name, headline, paragraphs, sections, sample.simulated)
    footer = "The measures are also in metrics.csv."
    return Page("Validation of a risk model", KICKER, [chapter], footer=footer)


def _curves(
    name: str,
    title: str,
    series: list[tuple[str, Predictions, SmoothCurve | None]],
    simulated: bool,
) -> Picture:
    figure, (calibration, decision, risks, spare) = canvas(3.9, 2, 2, height_ratios=(3.2, 1))
    spare.remove()
    decision.set_subplotspec(decision.get_gridspec()[:, 1])  # type: ignore[index]
    labels, predictions, curves = zip(*series, strict=True)
    styles = [line_style(2 * place, marker="") for place in range(len(series))]
    reach = draw_calibration(calibration, list(zip(curves, styles, strict=True)), bands=2)
    draw_risks(risks, predictions[0], reach)
    everyone = draw_decision(decision, list(zip(predictions, styles, strict=True)))
    legend = [legend_entry(short(label), **s) for label, s in zip(labels, styles, strict=True)]
    return to_picture(figure, name, title, CURVES, [*legend, everyone], simulated=simulated)


def _score(found: Assessment, score: Score, place: int) -> Iterator[Item]:
    if not (paired := found.overall.pairs.get(score.name)):
        return
    stem, (model, rival) = f"score-{place}", score.beside(found.sample.predictions)
    yield replace(tables.score_table({"": paired}, score), name=stem)
    alerts = {}
    for threshold in found.overall.alerts:
        label, cut_off = score.name, None
        if not score.is_risk:
            cut_off = matching_cut_off(rival.risk[0], float((model.risk >= threshold).mean()))
            label += f" ≤ {-cut_off:zg}" if score.reversed else f" ≥ {cut_off:zg}"
        ours, theirs = at_threshold(model, threshold), at_threshold(rival, threshold, cut_off)
        alerts[threshold] = {"The model": ours, label: theirs}
    table = tables.threshold_table(alerts, "Alerts by")
    if not score.is_risk:
        table.notes.append(
            "The score's cut-off is the one that alerts about as often as the model."
        )
    title = f'Alerts of the model and of "{score.name}", on the same rows'
    yield replace(table, name=f"{stem}-thresholds", title=title)
    if score.is_risk:
        series = [(n, p, smooth_calibration(p)) for n, p in (("Model", model), (score.name, rival))]
        title = f'Calibration and net benefit beside "{score.name}"'
        yield _curves(f"{stem}-curves", title, series, found.sample.simulated)


def _subgroups(found: Assessment, name: str, parts: list[Part], stem: str) -> Iterator[Item]:
    if len(parts) < 2:
        return
    groups, overall = [part.group for part in parts], found.overall.group.measures
    figure, simulated = forest(groups, overall), found.sample.simulated
    yield to_picture(figure, stem, f'By "{name}"', FOREST, simulated=simulated)
    yield replace(tables.group_table(name, groups, overall), name=stem)
    if thresholds := list(parts[0].alerts):
        alerts = {p: {part.group.label: part.alerts[p] for part in parts} for p in thresholds}
        table = tables.threshold_table(alerts, name)
        yield replace(table, name=f"{stem}-thresholds", title=f'Alerts by "{name}"')
    for place, score in enumerate(found.sample.scores, 1):
        if pairs := {p.group.label: p.pairs[score.name] for p in parts if score.name in p.pairs}:
            for label, paired in pairs.items():  # the other differences are in metrics.csv
                pairs[label] = replace(paired, difference={"auroc": paired.difference["auroc"]})
            table = tables.score_table(pairs, score, name)
            yield replace(table, name=f"{stem}-score-{place}", title=f'{table.title}, by "{name}"')
