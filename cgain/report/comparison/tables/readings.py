"""Whether any reading of the paper, one change at a time, gives its method the paper's lead."""

from collections.abc import Iterable, Sequence
from typing import Any

from cgain.report.comparison.published import MODELS, PAPER_METRICS, Score
from cgain.report.comparison.study import Arm, Study
from cgain.report.comparison.tables.cells import NOT_COMPARABLE, paper_label, seed_note, write_score
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.wording.measures import MEASURES

SEPTIC = "split.septic"


def family(study: Study, studies: Sequence[Study]) -> list[Study]:
    """The studies that differ only in the real patients blended; none unless this is the first."""

    def rest(each: Study) -> tuple[Any, ...]:
        apart = {key: value for key, value in each.variant.items() if key != SEPTIC}
        return each.data, each.protocol, each.mechanism, apart

    members = [each for each in studies if each.runs and rest(each) == rest(study)]
    return members if members[:1] == [study] else []


def readings_tables(study: Study, studies: Sequence[Study]) -> list[TextTable]:
    """For each part, at the rate that the figures show; none unless there are several readings."""
    rate, members = study.focus, family(study, studies)
    if not study.follows_paper or not members:
        return []
    readings = {
        variant or "As built": (study, variant)
        for variant in sorted({arm.variant for arm in study.finished(rate) if arm.model in MODELS})
    }
    for other in sorted(members[1:], key=lambda each: each.settings[SEPTIC]):
        readings[f"{other.settings[SEPTIC]:,} real septic patients"] = other, ""
    sides = {label: _sides(each, variant, rate) for label, (each, variant) in readings.items()}
    runs = {label: (readings[label][0], arms) for label, arms in sides.items() if arms}
    return [_table(study, runs, part) for part in study.parts] if len(runs) > 1 else []


def _sides(study: Study, variant: str, rate: float) -> list[Arm]:
    """The paper's method, then its baselines: each with this change if it was run with it."""
    finished = study.finished(rate)
    options = ([Arm(model, variant), Arm(model)] for model in MODELS)
    ours, *baselines = (next((arm for arm in own if arm in finished), None) for own in options)
    return [ours, *filter(None, baselines)] if ours and any(baselines) else []


def _table(study: Study, runs: dict[str, tuple[Study, list[Arm]]], part: str) -> TextTable:
    rate, rows = study.focus, []
    for label, (own, arms) in runs.items():
        scores = ([own.score(arm, rate, m, part) for arm in arms] for m in PAPER_METRICS)
        rows.append(Row([label, *_cells(scores)]))
    if part == "test" and (MODELS[0], rate, "auroc") in study.published:
        theirs = ([study.published[model, rate, m] for model in MODELS] for m in PAPER_METRICS)
        rows.append(Row([paper_label(study), *_cells(theirs)], aside=True))
    columns = headings("Reading")
    for metric in PAPER_METRICS:
        columns += headings("Score", "Lead", group=MEASURES[metric].heading)
    notes = [
        f"The score is that of {Arm(MODELS[0]).label}, and the lead is over the best baseline that "
        "was run, with the same change where it applies.",
        seed_note(study),
        study.leak_note(part),
        NOT_COMPARABLE if study.simulated and rows[-1].aside else "",
    ]
    title = f"readings of the paper{study.hiding(rate)}"
    return study.table(TextTable("readings", title, columns, rows, notes), part)


def _cells(by_metric: Iterable[Sequence[Score | None]]) -> list[str]:
    cells = []
    for metric, scores in zip(PAPER_METRICS, by_metric, strict=True):
        ours, *baselines = filter(None, scores)
        lead = ours.mean - max(score.mean for score in baselines)
        cells += [write_score(ours, metric), MEASURES[metric].write(lead)]
    return cells
