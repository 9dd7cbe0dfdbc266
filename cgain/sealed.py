"""Named arrays as safetensors, under the one checksum that runs, models and the cache share."""

import hashlib
import json
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


class DamagedError(Exception):
    """The bytes are cut short or altered."""


def checksum(arrays: Arrays) -> bytes:
    """SHA-256 of each array in order of name: the text `NAME DTYPE SHAPE`, then its bytes."""
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.digest()


def json_array(record: Any) -> NDArray[np.uint8]:
    """A record as an array. `json.loads(array.tobytes())` gives it back."""
    return np.frombuffer(json.dumps(record).encode(), np.uint8)


def seal(arrays: Arrays) -> bytes:
    """The arrays, which hold numbers or flags, and their checksum."""
    arrays = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    return safetensors.numpy.save(arrays | {"sha256": np.frombuffer(checksum(arrays), np.uint8)})


def unseal(content: bytes) -> Arrays:
    """The arrays that were sealed. Raises DamagedError unless they are whole."""
    try:
        arrays = safetensors.numpy.load(content)
        stated = arrays.pop("sha256").tobytes()
    except (safetensors.SafetensorError, KeyError) as error:
        raise DamagedError from error
    if stated != checksum(arrays):
        raise DamagedError
    return arrays


def join_parts(parts: dict[str, Arrays]) -> Arrays:
    """Each part's arrays, named PART.NAME."""
    return {f"{part}.{name}": array for part, own in parts.items() for name, array in own.items()}


def part_of(arrays: Arrays, part: str) -> Arrays:
    """One part's arrays, under their own names."""
    named = ((name.partition("."), array) for name, array in arrays.items())
    return {name: array for (owner, _, name), array in named if owner == part}
