"""Which files in a folder a page may replace: those that an earlier one of its kind wrote."""

from collections.abc import Collection, Iterable
from pathlib import Path

from cgain.errors import InputError

PAGE = "report.html"
MANIFEST = ".report-files"


def written_before(folder: Path) -> set[str]:
    """The files of the page that is there now, relative to the folder."""
    manifest = folder / MANIFEST
    return set(manifest.read_text("utf-8", "replace").splitlines()) if manifest.is_file() else set()


def check_folder(
    folder: Path, inputs: Iterable[Path | str] = (), names: Collection[str] = (), kicker: str = ""
) -> None:
    """Refuse a folder in which writing a page would destroy something else.

    Args:
        folder: Where the page is to go.
        inputs: The files that the command reads.
        names: The files to be written beside the page.
        kicker: The page's `kicker`, which tells its kind. Without it, any page of cgain's may go.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. The report needs a folder.")
    own, page = written_before(folder), folder / PAGE
    check_inputs([folder / name for name in (PAGE, *names, *own)], inputs)
    if page.exists() and f"{kicker} · cgain</p>".encode() not in page.read_bytes():
        raise not_ours(page)
    if own or not page.exists():  # else a copy of our folder has lost its hidden list
        for name in names:
            if name not in (PAGE, *own) and (folder / name).exists():
                raise not_ours(folder / name)


def check_inputs(outputs: Iterable[Path], inputs: Iterable[Path | str]) -> None:
    """Refuse to write over an input, under whatever name or link it was given."""
    read = [Path(path) for path in inputs if Path(path).exists()]
    for path in outputs:
        if path.exists() and any(map(path.samefile, read)):
            raise InputError(f"{path} is an input, which is never overwritten. Write elsewhere.")


def not_ours(path: Path) -> InputError:
    """The refusal to overwrite a file that this kind of page did not write."""
    return InputError(
        f"{path} was not written by this command, and would be overwritten. "
        "Move it, or use another folder."
    )
