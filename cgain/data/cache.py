"""Arrays that are slow to compute, kept on disk between jobs and runs.

An entry is a SHA-256 followed by an .npz file. The cache only ever saves time: an entry that is
damaged is computed again, and a folder that cannot be written is done without.
"""

import hashlib
import io
import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from cgain.atomic import write_atomically

Arrays = dict[str, Any]

MAX_BYTES = 2**30
_SUFFIX = ".cgain-cache"
_CHECKSUM_BYTES = 32


def cache_folder() -> Path:
    chosen = os.environ.get("CGAIN_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("cgain")


def cached(kind: str, inputs: Iterable[object], compute: Callable[[], Arrays]) -> Arrays:
    """`compute()`, or its stored result. `inputs` is all it depends on, its version included."""
    path = cache_folder() / f"{kind}-{_digest(inputs)}{_SUFFIX}"
    if (arrays := _read(path)) is not None:
        return arrays
    from filelock import FileLock

    with ExitStack() as held:
        # A second process waits here and then finds the entry. The system frees the lock of a
        # process that dies. Without a lock the work may be done twice, but is still right.
        with suppress(OSError, NotImplementedError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(FileLock(path.with_suffix(".lock")))
        if (arrays := _read(path)) is None:
            arrays = compute()
            with suppress(OSError):
                _write(path, arrays)
                _evict_least_used(path.parent)
        return arrays


def _digest(inputs: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for item in inputs:
        if isinstance(item, np.ndarray):
            digest.update(repr((item.dtype, item.shape)).encode())
            digest.update(item.tobytes())
        else:
            digest.update(repr(item).encode() + b"\0")
    return digest.hexdigest()[:32]


def _read(path: Path) -> Arrays | None:
    try:
        with path.open("rb") as entry:
            checksum, content = entry.read(_CHECKSUM_BYTES), entry.read()
    except OSError:
        return None
    if hashlib.sha256(content).digest() != checksum:
        return None
    with suppress(OSError):
        os.utime(path)  # marks it as recently used
    return dict(np.load(io.BytesIO(content)))


def _write(path: Path, arrays: Arrays) -> None:
    content = io.BytesIO()
    np.savez(content, **arrays)
    entry = hashlib.sha256(content.getbuffer()).digest() + content.getvalue()
    write_atomically(path, entry, locked=True)


def _evict_least_used(folder: Path) -> None:
    entries = {path: path.stat() for path in folder.glob(f"*{_SUFFIX}")}
    total = 0
    for path in sorted(entries, key=lambda path: -entries[path].st_mtime_ns):
        total += entries[path].st_size
        if total > MAX_BYTES:
            path.unlink(missing_ok=True)
