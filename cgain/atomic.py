"""Writing a file so that readers see the old one or the new one, never a part."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path, *, locked: bool = False) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place and mode if the block succeeds.

    A caller that has `locked` other writers out always gets the same scratch path, so what a killed
    process left there is cleared by the next attempt.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name if locked else uuid.uuid4().hex}.partial")
    try:
        if path.exists():  # it may be private, so its successor is never open to others
            scratch.touch(0o600)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(FileNotFoundError, PermissionError):  # some shares have no modes
            shutil.copymode(path, scratch)
        scratch.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(scratch)):
            error.filename = str(path)  # the name that the user knows
        raise
    finally:
        scratch.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes, *, locked: bool = False) -> None:
    """`content` as the whole of a file."""
    with replacing(path, locked=locked) as scratch:
        scratch.write_bytes(content)
