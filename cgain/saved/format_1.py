"""Opening the model files of version 0.1.0."""

import hashlib
import json
from typing import Any

from cgain.sealed import Arrays


def checksum(record: dict[str, Any], arrays: Arrays) -> str:
    """As that format computed it."""
    digest = hashlib.sha256(json.dumps(record, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(json.dumps([name, array.dtype.name, array.shape]).encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
