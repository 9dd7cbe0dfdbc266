"""Opening the model files of version 0.1.0."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from cgain.saved.profile import ColumnProfile, Profile, Spread
from cgain.schema import Column
from cgain.sealed import Arrays, part_of
from cgain.tables.plan.entries import Plan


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
    plan = Plan.from_format_1(schema, record["missing_codes"], record["inputs"], record["left_out"])
    profile = asdict(Profile(tuple(columns)))
    return record | {"plan": plan.to_json(), "profile": profile, "recalibrations": []}


def _spread(low: float, mean: float, high: float) -> Spread:
    largest = max(-low, high)
    median = max(abs(mean), largest / 100 if low >= 0 else largest / 10)
    return Spread(low, high, max(low, 0), median, (median * largest) ** 0.5, largest, low < 0)
