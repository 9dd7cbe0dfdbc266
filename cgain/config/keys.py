"""Telling which settings some overrides concern, without loading Hydra."""

from collections.abc import Iterable


def overrides_of(overrides: Iterable[str], *starts: str) -> list[str]:
    """The overrides that begin in one of these ways, such as "model." or "seeds=", after any +."""
    return [override for override in overrides if override.lstrip("+").startswith(starts)]
