"""Opening the model files of version 0.1.0."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any

from cgain.saved.profile import ColumnProfile, Profile, Spread
from cgain.schema import Column, Schema
from cgain.sealed import Arrays, part_of
from cgain.tables.plan.entries import Entry, Plan
from cgain.tables.text import fold, tidy


def checksum(record: dict[str, Any], arrays: Arrays) -> str:
    """As that format computed it."""
    digest = hashlib.sha256(json.dumps(record, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(json.dumps([name, array.dtype.name, array.shape]).encode())
        digest.update(array.tobytes())
    return digest.hexdigest()


def migrate(record: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
    """The record of format 2. Each number's range and mean are all that its profile can hold."""
    columns, encoder = [ColumnProfile()] * len(record["schema"]), part_of(arrays, "encoder")
    for index, low, high in zip(encoder["column"], encoder["low"], encoder["high"], strict=False):
        mean = float(encoder["typical"][index])
        columns[index] = ColumnProfile(mean=mean, spread=_spread(float(low), mean, float(high)))
    schema = tuple(
        Column(**column | {key: tuple(column[key]) for key in ("levels", "grades")})
        for column in record["schema"]
    )
    plan = plan_from(schema, record["missing_codes"], record["inputs"], record["left_out"])
    profile = asdict(Profile(tuple(columns)))
    return record | {"plan": plan.to_json(), "profile": profile, "recalibrations": []}


def plan_from(
    schema: Schema,
    missing_codes: Sequence[str],
    inputs: Iterable[str],
    left_out: Iterable[tuple[str, str]],
) -> Plan:
    """That format kept these in the place of a plan."""
    entries = {name: Entry(name, "drop", evidence=why) for name, why in left_out}
    for entry in Plan.of(schema).entries:
        entries[entry.name] = replace(entry, missing=_codes_for(entry.name, missing_codes))
    places = {tidy(name): place for place, name in enumerate(inputs)}
    return Plan(tuple(sorted(entries.values(), key=lambda e: places.get(e.name, 0))), format=1)


def _codes_for(column: str, statements: Sequence[str]) -> tuple[str, ...]:
    parts = (statement.rpartition("=") for statement in statements)
    return tuple(
        code if fold(name) == fold(column) else name + equals + code
        for name, equals, code in parts
        if fold(name) == fold(column) or not any(map(str.isalnum, name))
    )


def _spread(low: float, mean: float, high: float) -> Spread:
    largest = max(-low, high)
    median = max(abs(mean), largest / 100 if low >= 0 else largest / 10)
    return Spread(low, high, max(low, 0), median, (median * largest) ** 0.5, largest, low < 0)
