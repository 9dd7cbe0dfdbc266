"""A saved model: one safetensors file, with JSON in its metadata. No pickle, no patient rows."""

import json
from dataclasses import asdict
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from cgain.atomic import write_atomically
from cgain.errors import InputError
from cgain.methods.cross_fitting import CrossFittedModel
from cgain.methods.registry import METHODS
from cgain.saved import format_1
from cgain.saved.model import Outcome, Recalibration, SavedModel
from cgain.saved.profile import Profile
from cgain.sealed import Arrays, checksum, json_array
from cgain.tables.plan.entries import Plan

FORMAT = 2
_KEY = "cgain"
_LIBRARIES = ("cgain", "numpy", "safetensors", "scikit-learn", "torch")


def save_model(saved: SavedModel, path: Path) -> None:
    """Write it in the present format, whole or not at all."""
    from importlib.metadata import version

    if path.is_dir():
        raise InputError(f"{path}: it is a folder, and a model is saved as one file.")
    description, arrays = saved.model.state()
    arrays = {name: np.array(array, order="C") for name, array in arrays.items()}
    record = {
        "format": FORMAT,
        "libraries": {name: version(name) for name in _LIBRARIES},
        "method": saved.method,
        "settings": saved.settings,
        "seed": saved.seed,
        "plan": saved.plan.to_json(),
        "outcome": saved.outcome and asdict(saved.outcome),
        "decimal": saved.decimal,
        "inputs": saved.inputs,
        "named": saved.named,
        "profile": asdict(saved.profile),
        "recalibrations": [asdict(line) for line in saved.recalibrations],
        "model": description,
    }
    record = json.loads(json.dumps(record, default=lambda value: value.tolist()))
    record["sha256"] = _checksum(record, arrays)
    write_atomically(path, save(arrays, {_KEY: json.dumps(record)}))


def load_model(path: Path) -> SavedModel:
    """The model in a file of any format so far. Raises InputError if it is damaged or newer."""
    record, arrays = _read(path)
    if record["format"] > FORMAT:
        raise InputError(
            f"{path}: the model is in format {record['format']}, from a newer cgain; this one "
            f"reads format {FORMAT}. Upgrade cgain."
        )
    if record.pop("sha256", None) != _checksum(record, arrays):
        raise _damaged(path, "its checksum does not match")
    if record["format"] == 1:
        record = format_1.migrate(record, arrays)
    method = METHODS.get(record["method"])
    if method is None or method.saved_as is None:
        raise InputError(f'{path}: this cgain has no method "{record["method"]}". Upgrade cgain.')
    plan = Plan.from_json(record["plan"])
    kind, state = resolve_name(method.saved_as), (plan.schema, record["model"], arrays)
    model: Any = (
        CrossFittedModel.restore(kind, *state)
        if "cross_fitted" in record["model"]
        else kind.restore(*state)
    )
    return SavedModel(
        method=record["method"],
        settings=record["settings"],
        seed=record["seed"],
        model=model,
        plan=plan,
        profile=Profile.from_json(record["profile"]),
        recalibrations=tuple(Recalibration(**line) for line in record["recalibrations"]),
        outcome=record["outcome"] and Outcome(**record["outcome"]),
        decimal=record["decimal"],
        inputs=tuple(record["inputs"]),
        named=record["named"],
    )


def is_model_file(path: Path) -> bool:
    """By its start alone, so that a damaged model counts too."""
    with path.open("rb") as file:
        return f'"__metadata__":{{"{_KEY}"'.encode() in file.read(64)


def _read(path: Path) -> tuple[dict[str, Any], Arrays]:
    if not path.is_file():
        cause = "it is a folder, not a saved model" if path.is_dir() else "there is no such file"
        raise InputError(f"{path}: {cause}.")
    if not is_model_file(path):
        raise InputError(f"{path}: it is not a model that cgain saved, or it is damaged.")
    try:
        with safe_open(path, "numpy") as file:
            record = json.loads(file.metadata()[_KEY])
            record["format"] = int(record["format"])
            names = file.keys()
            return record, {name: file.get_tensor(name) for name in names}
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise _damaged(path, "it is cut short or altered") from error


def _damaged(path: Path, evidence: str) -> InputError:
    return InputError(f"{path}: the model is damaged: {evidence}. Copy it again, or fit it again.")


def _checksum(record: dict[str, Any], arrays: Arrays) -> str:
    if record["format"] == 1:
        return format_1.checksum(record, arrays)
    return checksum(arrays | {"record": json_array(record)}).hex()
