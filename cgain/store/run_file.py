"""A finished run as one safetensors file."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from cgain.errors import InputError
from cgain.store.run import Plan, Predictions, Run

FORMAT = 1


class DamagedError(Exception):
    pass


def encode(run: Run) -> bytes:
    record = vars(run) | {"plan": asdict(run.plan), "predictions": list(run.predictions)}
    arrays = {
        f"{part}.{name}": np.ascontiguousarray(array)
        for part, predictions in run.predictions.items()
        for name, array in vars(predictions).items()
    }
    arrays["format"] = np.array([FORMAT])
    arrays["record"] = np.frombuffer(json.dumps(record).encode(), np.uint8)
    return safetensors.numpy.save(arrays | {"sha256": _checksum(arrays)})


def decode(content: bytes, name: str) -> Run:
    try:
        arrays = safetensors.numpy.load(content)
        intact = np.array_equal(arrays.pop("sha256"), _checksum(arrays))
    except (safetensors.SafetensorError, KeyError) as error:
        raise DamagedError from error
    if not intact:
        raise DamagedError
    if arrays["format"][0] > FORMAT:
        raise InputError(f"{name} was written by a newer cgain. Upgrade, or use another folder.")
    record = json.loads(arrays["record"].tobytes())
    predictions = {
        part: Predictions(*(arrays[f"{part}.{name}"] for name in Predictions.__annotations__))
        for part in record["predictions"]
    }
    return Run(**record | {"plan": Plan(**record["plan"]), "predictions": predictions})


def _checksum(arrays: dict[str, NDArray[Any]]) -> NDArray[np.uint8]:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.tobytes())
    return np.frombuffer(digest.digest(), np.uint8)
