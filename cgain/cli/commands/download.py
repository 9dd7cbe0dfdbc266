"""Download the PhysioNet 2019 sepsis data."""

import argparse
import sys
from pathlib import Path

from cgain.cli.progress import progress_bar
from cgain.errors import require

MAX_WORKERS = 256


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", choices=["sepsis"])
    parser.add_argument("folder", type=Path, metavar="DIR", help="running again resumes")
    parser.add_argument(
        "--endpoint",
        metavar="URL",
        help="an S3 mirror of the bucket (default: AWS_ENDPOINT_URL if set, else Amazon S3)",
    )
    parser.add_argument("--workers", type=int, default=32, help="files at once (default: 32)")


def run(arguments: argparse.Namespace) -> int:
    from cgain.data.sources.download import download_sepsis

    folder, workers = arguments.folder.expanduser(), arguments.workers
    require(1 <= workers <= MAX_WORKERS, "--workers", workers, f"from 1 to {MAX_WORKERS}")
    with progress_bar("Patient files") as progress:
        download = download_sepsis(
            folder, arguments.endpoint, workers, lambda done, total: progress(done / total)
        )
    print(f"Fetched {download.fetched:,} files." if download.fetched else "Nothing to fetch.")
    if download.published:
        print(f"{folder} holds the PhysioNet 2019 data, and matches the published fingerprints.")
    else:
        print(
            f"Warning: {folder} has all of the mirror's files, but they are not the whole "
            "published data: the fingerprints differ.",
            file=sys.stderr,
        )
    return 0
