"""Fetching the PhysioNet 2019 training sets from their open S3 bucket."""

import hashlib
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cgain.atomic import write_atomically
from cgain.data.sources.sepsis_format import UNFINISHED, is_patient_file
from cgain.errors import InputError

BUCKET = "physionet-open"
PREFIX = "challenge-2019/1.0.0/training/"
# find training_setA -name '*.psv' | LC_ALL=C sort | xargs sha256sum | sha256sum
FINGERPRINTS = {
    "training_setA": "ef8e0184be4b5bd28b7e0a1642fdcd9c8b04cf10b5dd4bd666156a71ab05697d",
    "training_setB": "ca9da41aa7154b5b02f4818de98fc157c03599a475abca5f63bffddacff96ca4",
}
ATTEMPTS = 3
_RESUME = "Run the same command again to resume."


class DownloadError(OSError):
    """The bucket could not be reached, or did not give what it should."""


@dataclass(frozen=True)
class Download:
    """How a download ended."""

    fetched: int  # files fetched this time
    published: bool  # whether the folder now holds exactly the published data


@dataclass(frozen=True)
class Remote:
    """One file, as the bucket lists it."""

    name: str  # below PREFIX, and below the local folder
    size: int
    md5: str | None  # a multipart upload's ETag is no MD5

    def matches(self, content: bytes) -> bool:
        """Whether these bytes have its size, and its MD5 if that is known."""
        md5 = hashlib.md5(content, usedforsecurity=False).hexdigest()
        return len(content) == self.size and self.md5 in (None, md5)


def download_sepsis(
    folder: Path,
    endpoint: str | None = None,
    workers: int = 32,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Download:
    """Fetch the files that `folder` lacks or holds damaged. A whole folder needs no network."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file. Name a folder to download into.")
    if not _differing_sets(folder):
        _mark_finished(folder)
        return Download(fetched=0, published=True)
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        client = _connect(endpoint, workers)
        remotes = [remote for name in FINGERPRINTS for remote in _list(client, name)]
        wanted = [remote for remote in remotes if not _is_present(folder, remote)]
        for name in FINGERPRINTS if wanted else ():
            write_atomically(folder / name / UNFINISHED, b"")
        pool = ThreadPoolExecutor(workers)
        try:
            jobs = [pool.submit(_fetch, client, remote, folder) for remote in wanted]
            for done, job in enumerate(as_completed(jobs), len(remotes) - len(wanted) + 1):
                job.result()
                on_progress(done, len(remotes))
        finally:
            pool.shutdown(cancel_futures=True)
    except (BotoCoreError, ClientError) as error:
        raise DownloadError(f"s3://{BUCKET}: {str(error).rstrip('.')}. {_RESUME}") from error
    _mark_finished(folder)

    differing = _differing_sets(folder)
    if differing and not _is_mirror(client):  # a mirror may hold a part on purpose
        raise DownloadError(
            f"{folder / differing[0]}: its fingerprint is not the published one. It holds other "
            ".psv files besides the bucket's, or the bucket has changed. Try an empty folder."
        )
    return Download(fetched=len(wanted), published=not differing)


def fingerprint(folder: Path, name: str) -> str:
    """The SHA-256 of what sha256sum prints for a set's files, in order."""
    listing = hashlib.sha256()
    for file in sorted(path.name for path in (folder / name).glob("*.psv")):
        if is_patient_file(file):
            digest = hashlib.sha256((folder / name / file).read_bytes()).hexdigest()
            listing.update(f"{digest}  {name}/{file}\n".encode())
    return listing.hexdigest()


def _differing_sets(folder: Path) -> list[str]:
    return [name for name, known in FINGERPRINTS.items() if fingerprint(folder, name) != known]


def _mark_finished(folder: Path) -> None:
    for name in FINGERPRINTS:
        if (marker := folder / name / UNFINISHED).exists():
            marker.unlink()


def _connect(endpoint: str | None, workers: int) -> Any:
    import boto3
    from botocore import UNSIGNED
    from botocore.config import Config

    config = Config(
        signature_version=UNSIGNED,  # so no credentials are looked for
        defaults_mode="standard",  # "auto", in a user's profile, would ask the metadata service
        region_name="us-east-1",
        connect_timeout=15,
        max_pool_connections=workers,
        retries={"mode": "standard"},
    )
    try:
        return boto3.Session().client("s3", endpoint_url=endpoint, config=config)
    except ValueError as error:
        raise InputError(f"{error}. An endpoint looks like https://host:port.") from error


def _is_mirror(client: Any) -> bool:
    return not str(urlsplit(client.meta.endpoint_url).hostname).endswith(".amazonaws.com")


def _list(client: Any, name: str) -> Iterator[Remote]:
    pages = client.get_paginator("list_objects_v2").paginate(
        Bucket=BUCKET, Prefix=f"{PREFIX}{name}/"
    )
    found = False
    for page in pages:
        for entry in page.get("Contents", ()):
            # Only patients' files, and no key that could name a place outside the folder.
            if key := re.fullmatch(rf"{re.escape(PREFIX)}({name}/p\d+\.psv)", entry["Key"]):
                md5 = re.fullmatch(r'"?([0-9a-f]{32})"?', entry.get("ETag", ""))
                found = True
                yield Remote(key[1], entry["Size"], md5[1] if md5 else None)
    if not found:
        raise DownloadError(f"s3://{BUCKET}/{PREFIX}{name}/: there are no patient files there.")


def _is_present(folder: Path, remote: Remote) -> bool:
    path = folder / remote.name
    return remote.md5 is not None and path.is_file() and remote.matches(path.read_bytes())


def _fetch(client: Any, remote: Remote, folder: Path) -> None:
    from botocore.exceptions import BotoCoreError

    for _ in range(ATTEMPTS):
        body = client.get_object(Bucket=BUCKET, Key=PREFIX + remote.name)["Body"]
        try:
            content = body.read()
        except BotoCoreError:  # boto3 retries a request, but not a body that breaks off
            continue
        if remote.matches(content):
            write_atomically(folder / remote.name, content)
            return
    raise DownloadError(f"{remote.name}: it failed its checksum {ATTEMPTS} times. {_RESUME}")
