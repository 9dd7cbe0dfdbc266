"""Numbers and lists, in words."""

import math
from collections.abc import Sequence
from typing import Any

SIMULATED = "Simulated data, not real patients."
UNDEFINED = "undefined"


def number(value: float, decimals: int = 1) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−") if math.isfinite(value) else UNDEFINED


def percent(rate: float) -> str:
    return f"{100 * rate:g}%"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def setting(key: str, value: Any) -> str:
    return f"{key}={str(value)[:8] if key == 'data_hash' else value}"
