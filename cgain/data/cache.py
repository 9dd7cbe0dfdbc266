"""Arrays that are slow to compute, kept on disk between jobs and runs.

The cache only ever saves time: an entry that is damaged is computed again, and a folder that cannot
be written is done without.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from cgain.atomic import replacing
from cgain.sealed import Arrays, DamagedError, checksum, json_array, seal, unseal

MAX_BYTES = 2**30
_SUFFIX = ".cgain-cache"


def cache_folder() -> Path:
    """`CGAIN_CACHE` if it is set; otherwise the system's place for a user's caches."""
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
                with replacing(path, locked=True) as scratch:
                    scratch.unlink(missing_ok=True)
                    scratch.touch(0o600)  # the folder may be one that others can read
                    scratch.write_bytes(seal(arrays))
                _evict_least_used(path.parent)
        return arrays


def _digest(inputs: Iterable[object]) -> str:
    arrays = (item if isinstance(item, np.ndarray) else json_array(item) for item in inputs)
    return checksum({str(place): array for place, array in enumerate(arrays)}).hex()[:32]


def _read(path: Path) -> Arrays | None:
    arrays = None
    with suppress(OSError, DamagedError):
        arrays = unseal(path.read_bytes())
        os.utime(path)  # marks it as recently used
    return arrays


def _evict_least_used(folder: Path) -> None:
    entries = {path: path.stat() for path in folder.glob(f"*{_SUFFIX}")}
    total = 0
    for path in sorted(entries, key=lambda path: -entries[path].st_mtime_ns):
        total += entries[path].st_size
        if total > MAX_BYTES:
            path.unlink(missing_ok=True)
