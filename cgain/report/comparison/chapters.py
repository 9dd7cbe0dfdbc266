"""What the page says about one study, in order."""

from collections.abc import Sequence

from cgain.report.comparison.answer import discrimination, verdict
from cgain.report.comparison.caveats import caveats, population, warnings
from cgain.report.comparison.clinical import threshold_tables, usefulness
from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.existing import against_existing
from cgain.report.comparison.figures.blending import blending_figure
from cgain.report.comparison.figures.clinical import curves_figure
from cgain.report.comparison.figures.densities import densities_figure
from cgain.report.comparison.figures.errors import error_figure
from cgain.report.comparison.figures.gains import gains_figure
from cgain.report.comparison.figures.gaps import gaps_figure
from cgain.report.comparison.figures.leak import leak_figure
from cgain.report.comparison.figures.scores import scores_figure
from cgain.report.comparison.groups import by_site, by_subgroup
from cgain.report.comparison.imputations import summaries
from cgain.report.comparison.methods_text import commands, methods_paragraphs
from cgain.report.comparison.sample_size import sample_size
from cgain.report.comparison.study import Study
from cgain.report.comparison.tables import intervals
from cgain.report.comparison.tables.cohort import characteristics_table, selection_table
from cgain.report.comparison.tables.columns import (
    NO_CHECK_FINDS_ALL,
    left_out_table,
    strongest_table,
    vouched_table,
)
from cgain.report.comparison.tables.errors import error_table
from cgain.report.comparison.tables.gains import gains_table
from cgain.report.comparison.tables.headline import score_tables
from cgain.report.comparison.tables.readings import readings_tables
from cgain.report.comparison.tables.settings import settings_table
from cgain.report.rendering.page import Chapter, Command, Item, Paragraph


def empty_chapter(study: Study) -> Chapter:
    """For a study with no finished run: only the commands that would repeat it."""
    sections = {"Methods": _repeat(study)}
    return Chapter(study.title, "No run has finished.", [], sections, study.simulated)


def write_chapter(
    evidence: Evidence, features: Sequence[str], studies: list[Study], panels: bool
) -> Chapter:
    """`panels` says whether any were drawn for named patients."""
    study = evidence.study
    enough, needs = sample_size(evidence)
    further = {
        "Sites": by_site(evidence),
        "Subgroups": by_subgroup(evidence),
        "Existing scores": against_existing(evidence),
    }
    parts = study.parts[::-1]  # real patients first
    sections: dict[str, list[Item | None]] = {
        **_patients(study, studies[: studies.index(study)]),
        "Scores": [
            *score_tables(study),
            scores_figure(evidence),
            gains_figure(study),
            gains_table(study),
        ],
        "The leak": [leak_figure(evidence), blending_figure(study, studies)],
        "Readings of the paper": [*readings_tables(study, studies)],
        "Uncertainty": [
            *(intervals.ranking_table(evidence, part) for part in parts),
            intervals.differences_table(evidence),
            *(intervals.discrimination_table(evidence, part) for part in parts),
        ],
        "Calibration and clinical use": [
            *(curves_figure(evidence, part) for part in parts),
            *(intervals.calibration_table(evidence, part) for part in parts),
            *threshold_tables(evidence),
        ],
        **{title: found.items for title, found in further.items()},
        "Sample size": [needs],
        "Imputations": [
            densities_figure(study, features),
            error_figure(study),
            error_table(study) or _why_no_error(study),
            _patients_note(study, panels),
        ],
        "Methods": [
            *(Paragraph(text, topic) for topic, text in methods_paragraphs(evidence)),
            *_repeat(study),
            settings_table(study),
        ],
    }
    paragraphs = [
        warnings(study),
        population(study),
        *discrimination(evidence),
        usefulness(evidence),
        *(" ".join(found.sentences) for found in further.values()),
        enough,
        caveats(study, evidence.main),
    ]
    headline = verdict(evidence).headline
    return Chapter(study.title, headline, list(filter(None, paragraphs)), sections, study.simulated)


def _repeat(study: Study) -> list[Item | None]:
    return [Paragraph("To repeat these runs:"), *map(Command, commands(study))]


def _patients(study: Study, earlier: Sequence[Study]) -> dict[str, list[Item | None]]:
    for other in earlier:
        if other.runs and other.data_hash == study.data_hash:
            above = Paragraph(f"The patients and their gaps are described under {other.title}.")
            return {"Cohort": [selection_table(study), above]}
    return {
        "Cohort": [selection_table(study), characteristics_table(study), gaps_figure(study)],
        "Columns": [
            Paragraph(NO_CHECK_FINDS_ALL) if study.data not in ("sepsis", "simulated") else None,
            strongest_table(study),
            vouched_table(study),
            left_out_table(study),
        ],
    }


def _why_no_error(study: Study) -> Paragraph | None:
    if not any(map(summaries, study.runs.values())):
        return None
    if any(study.rates):
        return Paragraph("Too few measured cells were hidden and filled to give their error.")
    return Paragraph("To measure the error of the imputations, set missing.rate above 0.")


def _patients_note(study: Study, panels: bool) -> Paragraph | None:
    if panels:
        return Paragraph("Panels for named patients are kept off this page, in figures/patients.")
    if any(seed.get("patients") for run in study.runs.values() for seed in summaries(run)):
        return Paragraph("No panel was drawn for the named patients: none has a gap in a test row.")
    return None
