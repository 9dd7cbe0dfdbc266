"""A page, with its tables and figures as files beside it."""

from collections.abc import Mapping
from pathlib import Path

from cgain.atomic import write_atomically
from cgain.report.rendering.formats import to_csv, to_latex, to_markdown
from cgain.report.rendering.page import Page, Picture, to_html
from cgain.report.rendering.table import TextTable

PAGE = "report.html"
MANIFEST = ".report-files"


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
    for name, content in files.items():
        write_atomically(folder / name, content)
    _remove_stale(folder, list(files))
    return folder / PAGE


def picture_files(picture: Picture, subfolder: str = "figures") -> dict[str, bytes]:
    stem = f"{subfolder}/{picture.name}"
    return {f"{stem}.png": picture.png, f"{stem}.pdf": picture.pdf}


def _remove_stale(folder: Path, written: list[str]) -> None:
    """Remove what an earlier report wrote and this one did not. Users' own files stay."""
    manifest = folder / MANIFEST
    earlier = manifest.read_text("utf-8", "replace").splitlines() if manifest.exists() else []
    stale = set(earlier) - set(written)
    for path in [*folder.glob("tables/*"), *folder.glob("figures/**/*")]:
        if path.relative_to(folder).as_posix() in stale:
            path.unlink()
    write_atomically(manifest, "\n".join(written).encode())
