"""Numbers and settings, in words."""

import math
from typing import Any

SIMULATED = "Simulated data, not real patients."
UNDEFINED = "undefined"


def number(value: float, decimals: int = 1) -> str:
    """With a true minus sign, and "undefined" for NaN or infinity."""
    return f"{value:z.{decimals}f}".replace("-", "−") if math.isfinite(value) else UNDEFINED


def percent(rate: float) -> str:
    """Such as "20%" for 0.2."""
    return f"{100 * rate:g}%"


def setting(key: str, value: Any) -> str:
    """As an override spells it, but with a hash cut short."""
    return f"{key}={str(value)[:8] if key == 'data_hash' else value}"
