"""A finished run as one safetensors file."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from cgain.errors import InputError
from cgain.sealed import json_array, seal, unseal
from cgain.store.run import Plan, Predictions, Run

FORMAT = 2


def encode(run: Run) -> bytes:
    record = vars(run) | {"plan": asdict(run.plan), "predictions": list(run.predictions)}
    arrays = {
        f"{part}.{name}": array
        for part, predictions in run.predictions.items()
        for name, array in vars(predictions).items()
    }
    return seal(arrays | {"format": np.array([FORMAT]), "record": json_array(record)})


def decode(content: bytes, name: str) -> Run:
    """Raises DamagedError unless the content is whole."""
    arrays = unseal(content)
    if arrays["format"][0] > FORMAT:
        raise InputError(f"{name} was written by a newer cgain. Upgrade, or use another folder.")
    record = json.loads(arrays["record"].tobytes())
    predictions = {
        part: Predictions(*(arrays[f"{part}.{name}"] for name in Predictions.__annotations__))
        for part in record["predictions"]
    }
    plan = decode_plan(record["plan"], arrays["format"][0])
    return Run(**record | {"plan": plan, "predictions": predictions})


def decode_plan(record: dict[str, Any], written_in: int) -> Plan:
    """With its settings under today's names. It keeps its key until a sweep meets its data."""
    settings = dict(record["settings"])
    if written_in == 1:  # it named a class by its path, in which a shipped method had a module
        *module, name = settings.pop("model.class").split(".")
        shipped = module[:2] == ["cgain", "methods"]
        settings |= {"model.method": module[2]} if shipped else {"model.class": name}
    return Plan(record["key"], settings, record["seeds"], record["command"])
