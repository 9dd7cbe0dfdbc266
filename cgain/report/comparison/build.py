"""From a results folder to report.html, tables/ and figures/."""

from collections.abc import Sequence
from pathlib import Path

from cgain.errors import InputError
from cgain.report.comparison.chapters import write_chapter
from cgain.report.comparison.figures.densities import patient_figures
from cgain.report.comparison.imputations import check_features
from cgain.report.comparison.published import MODELS
from cgain.report.comparison.study import Arm, sort_into_studies
from cgain.report.comparison.tables.scores import unfinished_table
from cgain.report.rendering.canvas import house_style
from cgain.report.rendering.files import picture_files, write_page
from cgain.report.rendering.page import Page, Paragraph
from cgain.store.folder import Store

FOOTER = f"“The paper” is the one that introduced {Arm(MODELS[0]).label}."


def write_report(folder: Path, features: Sequence[str] = ()) -> Path:
    """Write the report of a results folder, finished or not, into it; return the page's path."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder.")
    if not (studies := sort_into_studies(Store(folder).read())):
        raise InputError(f"{folder}: there are no results here. Give the `out` folder of a run.")
    try:
        check_features(studies, features)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from None
    chapters, private = [], dict[str, bytes]()
    with house_style():
        for place, study in enumerate(studies):
            panels = list(patient_figures(study, features))
            chapters.append(write_chapter(study, features, studies[:place], panels))
            for panel in panels:
                private |= picture_files(panel, "figures/patients")
    notice = unfinished_table(studies) or Paragraph("Every planned run finished.")
    title = "Risk prediction with missing values"
    page = Page(title, "Supplementary results", chapters, [notice], FOOTER)
    return write_page(folder, page, private)
