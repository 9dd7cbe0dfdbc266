"""An answer to a question on a table, and how it is spelt in a command, a sweep or Python."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cgain.tables.plan.options import OPTIONS, Options, flag_words
from cgain.tables.wording import Wording, shell_command

_OF_THE_TABLE = ("positive", "decimal")
_PARAMETERS = (*_OF_THE_TABLE, "type", "missing")  # that an estimator has besides `columns`


@dataclass(frozen=True)
class Answer:
    """One way to settle a question, as what it would state."""

    when: str  # it is the right one, as in "it marks a gap"
    key: str  # a field of the column's entry, or an option of the whole table
    value: str | bool | tuple[str, ...]


Given = Sequence[tuple[str, Answer]]  # each with its column's name


def spell(given: Given, wording: Wording) -> str:
    """What to add for these answers."""
    if wording.interface != "python":
        return shell_command(answered([], given, wording, Options()))
    columns: dict[str, dict[str, Any]] = {}
    own = [(column, answer) for column, answer in given if answer.key in _PARAMETERS]
    for column, answer in given:
        if answer.key not in _PARAMETERS:
            value = list(answer.value) if isinstance(answer.value, tuple) else answer.value
            columns.setdefault(column, {})[answer.key] = value
    parameters = _as_options(own)
    parameters |= {"columns": columns} if columns else {}
    return ", ".join(f"{name}={value!r}" for name, value in parameters.items())


def answered(command: Sequence[str], given: Given, wording: Wording, old: Options) -> list[str]:
    """The words of `command`, with the options that give these answers on top of `old`."""
    new = _as_options(given)
    words = list(command)
    for name, stated in new.items():
        if wording.interface == "command":
            words += flag_words(name, stated)
            continue
        # A `data.` key replaces what was stated before, so it must repeat it.
        earlier = [word for word in words if word.lstrip("+").startswith(f"data.{name}=")]
        if isinstance(stated, list):
            stated = [*getattr(old, name), *stated]
        elif isinstance(stated, dict):
            stated = getattr(old, name) | stated
        text = stated if isinstance(stated, str) else _flow(stated)
        words = [*(word for word in words if word not in earlier), f"data.{name}={text}"]
    return words


def _as_options(given: Given) -> dict[str, Any]:
    stated: dict[str, Any] = {}
    for column, answer in given:
        if answer.key in _OF_THE_TABLE:
            stated[answer.key] = answer.value
            continue
        name = next(
            name
            for name, option in OPTIONS.items()
            if option.key == answer.key and option.value in (None, answer.value)
        )
        values = answer.value if isinstance(answer.value, tuple) else (answer.value,)
        items = [column if OPTIONS[name].value else f"{column}={value}" for value in values]
        unstated = getattr(Options(), name)
        if isinstance(unstated, list):
            stated.setdefault(name, []).extend(items)
        elif isinstance(unstated, dict):
            stated.setdefault(name, {})[column] = answer.value
        elif name not in stated:
            stated[name] = column
        else:  # a second identifier
            stated.setdefault("drop", []).append(column)
    return stated


def _flow(stated: Any) -> str:
    """As YAML. A plain word needs no quotes, which every shell treats differently."""
    if isinstance(stated, list):
        return f"[{','.join(map(_flow, stated))}]"
    if isinstance(stated, dict):
        return "{" + ", ".join(f"{_flow(k)}: {_flow(v)}" for k, v in stated.items()) + "}"
    if isinstance(stated, bool):
        return str(stated).lower()
    if stated.isidentifier():
        return stated
    if os.name == "nt":  # there, the shell's own quotes are the double ones
        return "'" + stated.replace("'", "''") + "'"
    return json.dumps(stated, ensure_ascii=False)
