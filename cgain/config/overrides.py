"""`key=value` arguments into the axes of a grid.

Paths, column names and identifiers are taken as typed. Hydra's grammar would break on brackets and
accents, expand `${...}`, and turn 007 into 7.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from cgain.config.loader import Configs, first_lines
from cgain.errors import InputError

Axes = dict[str, list[Any]]

TEXT = ("out", "data.path", "data.target", "data.positive", "data.id", "data.decimal", "data.sheet")
TEXT_LISTS = ("data.drop", "data.missing_codes", "keep_patients")
TEXT_TABLE = "data.types"


def is_text(key: str) -> bool:
    return key in (*TEXT, *TEXT_LISTS, TEXT_TABLE) or key.startswith(f"{TEXT_TABLE}.")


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
        elif is_text(key):
            axes[key] = _text_values(key, text, multirun)
        else:
            axes[key] = _typed_values(key, text, configs)
            if len(axes[key]) > 1 and not multirun:
                raise InputError(f"{argument} has several values. Add -m to sweep over them.")
    return axes, for_hydra


def _typed_values(key: str, text: str, configs: Configs) -> list[Any]:
    try:
        override = OverridesParser.create(configs.loader).parse_override(f"{key}={text}")
        if not override.is_sweep_override():
            return [override.value()]
        values = [getattr(value, "text", value) for value in override.sweep_iterator()]
    except HydraException as error:
        raise InputError(f"{key}={text} cannot be read: {first_lines(error)}") from None
    if not values:
        raise InputError(f"{key}={text} holds no value.")
    # range(0.2, 0.5, 0.05) must name the same runs as 0.2,0.25,0.3 does.
    return [float(f"{value:.12g}") if isinstance(value, float) else value for value in values]


def _text_values(key: str, text: str, multirun: bool) -> list[Any]:
    if key == TEXT_TABLE or (key in TEXT_LISTS and text.startswith("[")):
        expected = dict if key == TEXT_TABLE else list
        try:
            value = yaml.load(text, yaml.BaseLoader)  # every scalar stays text
        except yaml.YAMLError:
            value = None
        if not isinstance(value, expected):
            example = "{age: numeric}" if expected is dict else "[a, 'b, c']"
            raise InputError(f"{key}={text} cannot be read. Write it as {key}={example}.")
        return [value]
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    elif key == "data.path" and multirun and not Path(text).exists():
        parts = text.split(",")
        if all(Path(part).exists() for part in parts):
            return list(parts)
    if not text:
        raise InputError(f"{key}= needs a value.")
    return [[text] if key in TEXT_LISTS else text]
