"""Plain settings into dataclasses, with mistakes named as the user wrote them."""

from dataclasses import fields, replace
from typing import Any, get_origin, get_type_hints

from omegaconf import OmegaConf

from cgain.config.loader import explained
from cgain.errors import InputError, check_known

TEXT_TYPES = (str | None, list[str], dict[str, str])


def names_of(kind: Any) -> list[str]:
    """A dataclass's fields, in order."""
    return [field.name for field in fields(kind)]


def typed(kind: Any, values: dict[str, Any], prefix: str = "") -> Any:
    """`values` are resolved, so text goes round OmegaConf, which would read `${` and `???`."""
    config, hints, text = OmegaConf.structured(kind), get_type_hints(kind), {}
    for name, value in values.items():
        check_known("setting", prefix + name, [prefix + known for known in names_of(kind)])
        if get_origin(hints[name]) is list and not isinstance(value, list):
            value = [value]
        if hints[name] in (str, *TEXT_TYPES) and any(mark in str(value) for mark in ("${", "???")):
            text[name] = value
            continue
        with explained(f"{prefix}{name}={value}: "):
            config[name] = value
    try:
        with explained():
            settings: Any = OmegaConf.to_object(config)
        return replace(settings, **text) if text else settings
    except InputError as error:
        raise InputError(f"{prefix}{error}") from None
