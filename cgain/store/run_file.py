"""A finished run as one safetensors file."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from cgain.errors import InputError
from cgain.schema import Grouping
from cgain.sealed import join_parts, json_array, part_of, seal, unseal
from cgain.store.run import Predictions, Run, RunPlan

FORMAT = 2


def encode(run: Run) -> bytes:
    """Its arrays and its record, sealed with their checksum."""
    parts = {name: vars(predictions) for name, predictions in run.predictions.items()}
    arrays = join_parts(parts | {"existing": run.existing})

    def stored(role: str, grouping: Grouping) -> list[Any]:
        arrays[f"{role}.{grouping.name}"] = grouping.codes
        return [grouping.name, grouping.labels]

    record = vars(run) | {
        "plan": asdict(run.plan),
        "predictions": list(run.predictions),
        "existing": list(run.existing),
        "site": run.site and stored("site", run.site),
        "subgroups": [stored("subgroup", grouping) for grouping in run.subgroups],
    }
    return seal(arrays | {"format": np.array([FORMAT]), "record": json_array(record)})


def decode(content: bytes, name: str) -> Run:
    """Raises DamagedError unless the content is whole."""
    arrays = unseal(content)
    if arrays["format"][0] > FORMAT:
        raise InputError(f"{name} was written by a newer cgain. Upgrade, or use another folder.")
    record = json.loads(arrays["record"].tobytes())

    def grouping(role: str, name: str, labels: list[str]) -> Grouping:
        return Grouping(name, tuple(labels), arrays[f"{role}.{name}"])

    record |= {
        "plan": decode_plan(record["plan"], arrays["format"][0]),
        "predictions": {
            part: Predictions(**part_of(arrays, part)) for part in record["predictions"]
        },
        "existing": {name: arrays[f"existing.{name}"] for name in record.get("existing", [])},
        "site": record.get("site") and grouping("site", *record["site"]),
        "subgroups": [grouping("subgroup", *each) for each in record.get("subgroups", [])],
    }
    return Run(**record)


def decode_plan(record: dict[str, Any], written_in: int) -> RunPlan:
    """With its settings under today's names. It keeps its key until a sweep meets its data."""
    settings = dict(record["settings"])
    if written_in == 1:  # it named a class by its path, in which a shipped method had a module
        *module, name = settings.pop("model.class").split(".")
        shipped = module[:2] == ["cgain", "methods"]
        settings |= {"model.method": module[2]} if shipped else {"model.class": name}
        if {
            "model.beta",
            "model.hint_rate",
        } <= settings.keys():  # its Classifier-GAIN never detached
            settings["model.detach"] = False
        if (settings["data"], settings["protocol"]) == ("sepsis", "paper"):
            settings["split.septic"] = 2451
    return RunPlan(record["key"], settings, record["seeds"], record["command"])
