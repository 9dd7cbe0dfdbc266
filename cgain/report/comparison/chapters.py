"""What the page says about one study, in order."""

from collections.abc import Sequence

from cgain.report.comparison.answer import answer
from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.figures.clinical import curves_figure
from cgain.report.comparison.figures.densities import densities_figure, error_figure
from cgain.report.comparison.figures.gaps import gaps_figure
from cgain.report.comparison.figures.scores import gains_figure, leak_figure, scores_figure
from cgain.report.comparison.gains import gains_table
from cgain.report.comparison.imputations import error_table, summaries
from cgain.report.comparison.methods_text import commands, methods_paragraphs, settings_table
from cgain.report.comparison.study import Study
from cgain.report.comparison.tables import intervals
from cgain.report.comparison.tables.cohort import characteristics_table, selection_table
from cgain.report.comparison.tables.scores import score_tables
from cgain.report.rendering.page import Chapter, Command, Item, Paragraph, Picture


def write_chapter(
    study: Study,
    features: Sequence[str],
    earlier: Sequence[Study],
    patient_panels: Sequence[Picture],
) -> Chapter:
    repeat: list[Item] = [Paragraph("To repeat these runs:"), *map(Command, commands(study))]
    if not study.runs:
        return Chapter(
            study.title, "No run has finished.", [], {"Methods": repeat}, study.simulated
        )
    evidence = Evidence(study)
    parts = study.parts[::-1]  # real patients first
    sections: dict[str, list[Item | None]] = {
        "Cohort": [selection_table(study), *_cohort(study, earlier)],
        "Scores": [
            *score_tables(study),
            scores_figure(evidence),
            gains_figure(study),
            gains_table(study),
        ],
        "The leak": [leak_figure(evidence)],
        "Uncertainty": [
            *(intervals.ranking_table(evidence, part) for part in parts),
            intervals.differences_table(evidence),
            *(intervals.discrimination_table(evidence, part) for part in parts),
        ],
        "Calibration and clinical use": [
            *(curves_figure(study, part) for part in parts),
            *(intervals.calibration_table(evidence, part) for part in parts),
        ],
        "Imputations": [
            densities_figure(study, features),
            error_figure(study),
            error_table(study) or Paragraph(_why_no_error(study)),
            _patients_note(study, patient_panels),
        ],
        "Methods": [
            *(Paragraph(text, topic) for topic, text in methods_paragraphs(evidence)),
            *repeat,
            settings_table(study),
        ],
    }
    return Chapter(study.title, *answer(evidence), sections, study.simulated)


def _cohort(study: Study, earlier: Sequence[Study]) -> list[Item | None]:
    for other in earlier:
        if other.runs and other.settings["data_hash"] == study.settings["data_hash"]:
            return [Paragraph(f"The patients and their gaps are described under {other.title}.")]
    return [characteristics_table(study), gaps_figure(study)]


def _why_no_error(study: Study) -> str:
    if any(study.rates):
        return "Too few measured cells were hidden and filled to give an imputation error."
    return "Imputation error needs cells whose true values are known: set missing.rate above 0."


def _patients_note(study: Study, panels: Sequence[Picture]) -> Paragraph | None:
    if panels:
        return Paragraph("Panels for named patients are kept off this page, in figures/patients.")
    if any(seed.get("patients") for run in study.runs.values() for seed in summaries(run)):
        return Paragraph("No panel was drawn for the named patients: none has a gap in a test row.")
    return None
