"""Plain settings into dataclasses, with mistakes named as the user wrote them."""

from dataclasses import fields
from typing import Any, TypeVar, get_origin, get_type_hints

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from cgain.config.loader import first_lines
from cgain.errors import InputError, suggestion

Settings = TypeVar("Settings")


def names_of(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]


def unknown_setting(key: str, known: list[str]) -> InputError:
    hint = suggestion(key, known) or f" The settings are {', '.join(known)}."
    return InputError(f'there is no setting "{key}".{hint}')


def typed(kind: type[Settings], values: dict[str, Any], prefix: str = "") -> Settings:
    config = OmegaConf.structured(kind)
    hints = get_type_hints(kind)
    for name, value in values.items():
        if name not in names_of(kind):
            raise unknown_setting(prefix + name, [prefix + known for known in names_of(kind)])
        if get_origin(hints[name]) is list and not isinstance(value, list):
            value = [value]
        try:
            config[name] = value
        except OmegaConfBaseException as error:
            raise InputError(f"{prefix}{name}={value}: {first_lines(error)}.") from None
    try:
        return OmegaConf.to_object(config)  # type: ignore[return-value]
    except InputError as error:
        raise InputError(f"{prefix}{error}") from None
    except OmegaConfBaseException as error:
        raise InputError(f"{prefix}{error.key}: {first_lines(error)}.") from None
