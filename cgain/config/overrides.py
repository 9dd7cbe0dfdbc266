"""`key=value` arguments into the axes of a grid.

Paths, column names and identifiers are taken as typed. Hydra's grammar would break on brackets and
accents, expand `${...}`, and turn 007 into 7.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, get_origin, get_type_hints

import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser

from cgain.config.loader import Configs, explained
from cgain.config.typed import TEXT_TYPES
from cgain.data.settings import DataSettings
from cgain.errors import InputError

Axes = dict[str, list[Any]]

# The keys that hold a user's text, and whether as a str, a list or a dict.
TEXT = {"out": str, "keep_patients": list} | {
    f"data.{name}": str if hint == str | None else get_origin(hint)
    for name, hint in get_type_hints(DataSettings).items()
    if hint in TEXT_TYPES
}


def parse(arguments: Iterable[str], configs: Configs, multirun: bool) -> tuple[Axes, list[str]]:
    """Each key's values, and the overrides of Hydra's own settings."""
    axes: Axes = {}
    for_hydra: list[str] = []
    for argument in arguments:
        key, equals, text = argument.partition("=")
        key = key.lstrip("+")
        if not equals or not key:
            raise InputError(f'"{argument}" is not a setting. Write key=value, such as seeds=3.')
        if key == "hydra/launcher":
            for_hydra.insert(0, configs.choose(key, text))
        elif key.startswith(("hydra.", "hydra/")):
            for_hydra.append(argument)
        elif key in TEXT:
            axes[key] = escaped(_text_values(key, text, multirun))
        elif TEXT.get(table := ".".join(key.split(".")[:2])) is dict:  # data.types.COLUMN=TYPE
            entry = {key.removeprefix(f"{table}."): escaped(text)}
            axes[table] = [axes.get(table, [{}])[0] | entry]
        else:
            axes[key] = _typed_values(key, text, configs)
            if len(axes[key]) > 1 and not multirun:
                raise InputError(f"{argument} has several values. Add -m to sweep over them.")
    return axes, for_hydra


def escaped(value: Any) -> Any:
    """The value that interpolation turns into this one."""
    if isinstance(value, dict):
        return {key: escaped(each) for key, each in value.items()}
    if isinstance(value, list):
        return [escaped(each) for each in value]
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", value) if isinstance(value, str) else value


def _typed_values(key: str, text: str, configs: Configs) -> list[Any]:
    with explained(f"{key}={text} cannot be read: "):
        override = OverridesParser.create(configs.loader).parse_override(f"{key}={text}")
        if not override.is_sweep_override():
            return [override.value()]
        values = [getattr(value, "text", value) for value in override.sweep_iterator()]
    if not values:
        raise InputError(f"{key}={text} holds no value.")
    # range(0.2, 0.5, 0.05) must name the same runs as 0.2,0.25,0.3 does.
    return [float(f"{value:.12g}") if isinstance(value, float) else value for value in values]


def _text_values(key: str, text: str, multirun: bool) -> list[Any]:
    kind = TEXT[key]
    if kind is dict or (kind is list and text.startswith("[")):
        with suppress(yaml.YAMLError):
            if type(value := yaml.load(text, yaml.BaseLoader)) is kind:  # every scalar stays text
                return [value]
        example = "{age: numeric}" if kind is dict else "[a, 'b, c']"
        raise InputError(f"{key}={text} cannot be read. Write it as {key}={example}.")
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    elif key == "data.path" and multirun and not Path(text).exists():
        parts = text.split(",")
        if all(Path(part).exists() for part in parts):
            return list(parts)
    if not text:
        raise InputError(f"{key}= needs a value.")
    return [[text] if kind is list else text]
