"""From a results folder to report.html, tables/ and figures/."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cgain.errors import InputError
from cgain.report.comparison.answer import Verdict, verdict
from cgain.report.comparison.chapters import empty_chapter, write_chapter
from cgain.report.comparison.evidence import Evidence
from cgain.report.comparison.figures.patients import patient_figures
from cgain.report.comparison.folder import KICKER
from cgain.report.comparison.imputations import check_features
from cgain.report.comparison.published import MODELS
from cgain.report.comparison.sorting import sort_into_studies
from cgain.report.comparison.study import Arm
from cgain.report.comparison.tables.headline import unfinished_table
from cgain.report.rendering.canvas import house_style
from cgain.report.rendering.files import picture_files, write_page
from cgain.report.rendering.ownership import check_folder
from cgain.report.rendering.page import Page, Paragraph
from cgain.store.folder import Store

FOOTER = f"“The paper” is the one that introduced {Arm(MODELS[0]).label}."


@dataclass(frozen=True)
class Report:
    """The page's path, and which method won the study that the last sweep added to."""

    page: Path
    verdict: Verdict | None


def build_report(folder: Path, features: Sequence[str] = ()) -> Report:
    """Write the report of a results folder, finished or not, into it."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder.")
    contents = Store(folder).read()
    if not (studies := sort_into_studies(contents)):
        raise InputError(f"{folder}: there are no results here. Give the `out` folder of a run.")
    try:
        check_features(studies, features)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from None
    check_folder(folder, kicker=KICKER)
    evidence = {study: Evidence(study) for study in studies if study.runs}
    chapters, private = [], dict[str, bytes]()
    with house_style():
        for study in studies:
            panels = list(patient_figures(study, features))
            for panel in panels:
                private |= picture_files(panel, "figures/patients")
            if study.runs:
                chapters.append(write_chapter(evidence[study], features, studies, bool(panels)))
            else:
                chapters.append(empty_chapter(study))
    notice = unfinished_table(studies) or Paragraph("Every planned run finished.")
    footer = FOOTER if any(study.follows_paper for study in studies) else ""
    page = Page("Risk prediction with missing values", KICKER, chapters, [notice], footer)
    first = evidence.get(max(studies, key=lambda study: len(study.keys & contents.latest)))
    return Report(write_page(folder, page, private), verdict(first) if first else None)
