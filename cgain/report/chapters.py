"""What the page says about one study, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cgain.report import interval_tables
from cgain.report.answer import Answer, answer
from cgain.report.cohort_tables import characteristics_table, selection_table
from cgain.report.evidence import Evidence
from cgain.report.figures.canvas import Picture
from cgain.report.figures.clinical import curves_figure
from cgain.report.figures.densities import densities_figure, error_figure, patient_figures
from cgain.report.figures.gaps import gaps_figure
from cgain.report.figures.scores import gains_figure, leak_figure, scores_figure
from cgain.report.gains import gains_table
from cgain.report.imputations import error_table
from cgain.report.methods_text import commands, methods_paragraphs, settings_table
from cgain.report.score_tables import score_tables
from cgain.report.study import Study
from cgain.report.table import Table


@dataclass(frozen=True)
class Paragraph:
    text: str
    topic: str = ""


@dataclass(frozen=True)
class Command:
    text: str


Item = Table | Picture | Paragraph | Command


@dataclass(frozen=True, eq=False)
class Chapter:
    study: Study
    answer: Answer
    sections: dict[str, list[Item]]
    patient_panels: list[Picture] = field(default_factory=list)  # never part of the page


def write_chapter(study: Study, features: Sequence[str], earlier: Sequence[Study]) -> Chapter:
    repeat: list[Item] = [Paragraph("To repeat these runs:"), *map(Command, commands(study))]
    if not study.runs:
        return Chapter(study, Answer("No run has finished.", []), {"Methods": repeat})
    evidence = Evidence(study)
    parts = study.parts[::-1]  # real patients first
    patient_panels = list(patient_figures(study, features))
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
            *(interval_tables.ranking_table(evidence, part) for part in parts),
            interval_tables.differences_table(evidence),
            *(interval_tables.discrimination_table(evidence, part) for part in parts),
        ],
        "Calibration and clinical use": [
            *(curves_figure(study, part) for part in parts),
            *(interval_tables.calibration_table(evidence, part) for part in parts),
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
    kept = {title: list(filter(None, items)) for title, items in sections.items() if any(items)}
    return Chapter(study, answer(evidence), kept, patient_panels)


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
    if any(
        seed and seed.get("patients") for run in study.runs.values() for seed in run.imputations
    ):
        return Paragraph("No panel was drawn for the named patients: none has a gap in a test row.")
    return None
