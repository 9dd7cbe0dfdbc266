"""The check of a results folder before a sweep writes to it."""

from collections.abc import Sequence
from pathlib import Path

from cgain.report.rendering.ownership import check_folder, check_inputs, not_ours
from cgain.store.variants import IDENTITY

KICKER = "Supplementary results"


def check_results_folder(
    folder: Path, inputs: Sequence[Path | str] = (), page: bool = True
) -> None:
    """Refuse to overwrite an input, or a results.csv or page that is not a sweep's own."""
    results, header = folder / "results.csv", ",".join(IDENTITY).encode()
    check_inputs([results], inputs)
    if results.is_file() and not (folder / "runs").is_dir() and header not in results.read_bytes():
        raise not_ours(results)
    if page:
        check_folder(folder, inputs, kicker=KICKER)
