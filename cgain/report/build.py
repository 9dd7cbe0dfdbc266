"""From a results folder to report.html, tables/ and figures/."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cgain.atomic import write_atomically
from cgain.errors import InputError
from cgain.report.chapters import Chapter, Item, write_chapter
from cgain.report.figures.canvas import Picture, house_style
from cgain.report.formats import to_csv, to_latex, to_markdown
from cgain.report.imputations import check_features
from cgain.report.page import render_page
from cgain.report.score_tables import unfinished_table
from cgain.report.study import sort_into_studies
from cgain.report.table import Table
from cgain.store.folder import Store
from cgain.store.run import Contents

PAGE = "report.html"
MANIFEST = ".report-files"


def write_report(folder: Path, features: list[str] | None = None) -> Path:
    """Write the report of a results folder, finished or not, into it; return the page's path."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder.")
    return write_contents(Store(folder).read(), folder, features or [])


def write_contents(contents: Contents, folder: Path, features: Sequence[str] = ()) -> Path:
    if not (studies := sort_into_studies(contents)):
        raise InputError(f"{folder}: there are no results here. Give the `out` folder of a run.")
    try:
        check_features(studies, features)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from None
    with house_style():
        chapters = [write_chapter(study, features, studies[:i]) for i, study in enumerate(studies)]
    unfinished = unfinished_table(studies)
    files = dict(_files(chapters, unfinished))
    files[PAGE] = render_page(chapters, unfinished).encode()
    for name, content in files.items():
        write_atomically(folder / name, content)
    _remove_stale(folder, list(files))
    return folder / PAGE


def _files(chapters: Sequence[Chapter], unfinished: Table | None) -> Iterator[tuple[str, bytes]]:
    items: list[Item | None] = [unfinished]
    for chapter in chapters:
        items += [item for section in chapter.sections.values() for item in section]
        for panel in chapter.patient_panels:
            yield from _picture_files("figures/patients", panel)
    for item in items:
        if isinstance(item, Picture):
            yield from _picture_files("figures", item)
        elif isinstance(item, Table):
            yield f"tables/{item.name}.md", to_markdown(item).encode()
            yield f"tables/{item.name}.tex", to_latex(item).encode()
            yield f"tables/{item.name}.csv", to_csv(item).encode("utf-8-sig")  # for Excel's sake


def _picture_files(subfolder: str, picture: Picture) -> Iterator[tuple[str, bytes]]:
    yield f"{subfolder}/{picture.name}.png", picture.png
    yield f"{subfolder}/{picture.name}.pdf", picture.pdf


def _remove_stale(folder: Path, written: list[str]) -> None:
    """Remove what an earlier report wrote and this one did not. Users' own files stay."""
    manifest = folder / MANIFEST
    earlier = manifest.read_text("utf-8", "replace").splitlines() if manifest.exists() else []
    stale = set(earlier) - set(written)
    for path in [*folder.glob("tables/*"), *folder.glob("figures/**/*")]:
        if path.relative_to(folder).as_posix() in stale:
            path.unlink()
    write_atomically(manifest, "\n".join(written).encode())
