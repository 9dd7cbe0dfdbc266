"""A page, with its tables and figures as files beside it."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from cgain.atomic import write_atomically
from cgain.report.rendering.formats import to_csv, to_markdown
from cgain.report.rendering.latex import to_latex
from cgain.report.rendering.ownership import MANIFEST, PAGE, check_folder, written_before
from cgain.report.rendering.page import Page, Picture, to_html
from cgain.report.rendering.table import TextTable


def write_page(folder: Path, page: Page, others: Mapping[str, bytes] | None = None) -> Path:
    """Write report.html, tables/, figures/ and any `others`; return the page's path."""
    files = dict(others or {})
    sections = (section for chapter in page.chapters for section in chapter.items.values())
    for item in [*page.notices, *(item for section in sections for item in section)]:
        if isinstance(item, Picture):
            files |= picture_files(item)
        elif isinstance(item, TextTable):
            files[f"tables/{item.name}.md"] = to_markdown(item).encode()
            files[f"tables/{item.name}.tex"] = to_latex(item).encode()
            files[f"tables/{item.name}.csv"] = to_csv(item).encode("utf-8-sig")  # for Excel's sake
    files[PAGE] = to_html(page).encode()
    check_folder(folder, names=files, kicker=page.kicker)
    earlier = written_before(folder)
    # Listed first, so that a page that was cut short does not take its own files for a stranger's.
    _list_files(folder, earlier | files.keys())
    for name, content in files.items():
        write_atomically(folder / name, content)
    stale = earlier - files.keys()
    for path in [*folder.glob("*"), *folder.glob("tables/*"), *folder.glob("figures/**/*")]:
        if path.relative_to(folder).as_posix() in stale and path.is_file():
            path.unlink()
    _list_files(folder, files)
    return folder / PAGE


def picture_files(picture: Picture, subfolder: str = "figures") -> dict[str, bytes]:
    """Its PNG and its PDF, by their paths within the page's folder."""
    stem = f"{subfolder}/{picture.name}"
    return {f"{stem}.png": picture.png, f"{stem}.pdf": picture.pdf}


def _list_files(folder: Path, names: Iterable[str]) -> None:
    write_atomically(folder / MANIFEST, "\n".join(sorted(names)).encode())
