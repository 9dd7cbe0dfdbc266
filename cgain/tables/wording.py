"""How a message spells the option that settles a matter, in each interface."""

import json
import shlex
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Wording:
    interface: Literal["command", "config", "python"]

    def option(self, name: str, value: str) -> str:
        """For `target`, `positive`, `id`, `decimal` and `sheet`."""
        if self.interface == "command":
            return f"--{name} {shlex.quote(value)}"
        if self.interface == "config":
            return shlex.quote(f"data.{name}={value}")
        return f"{name}={value!r}"

    def drop(self, column: str) -> str:
        if self.interface == "command":
            return self.option("drop", column)
        if self.interface == "config":
            return _list_override("drop", column)
        return f"X.drop(columns={column!r})"

    def missing(self, code: str) -> str:
        if self.interface == "command":
            return f"--missing{'=' if code.startswith('-') else ' '}{shlex.quote(code)}"
        if self.interface == "config":
            return _list_override("missing_codes", code)
        return f"missing_codes=[{code!r}]"

    def type(self, column: str, kind: str) -> str:
        if self.interface == "command":
            return self.option("type", f"{column}={kind}")
        if self.interface == "python":
            return f"types={{{column!r}: {kind!r}}}"
        return self.option(f"types.{column}", kind)


COMMAND, CONFIG, PYTHON = Wording("command"), Wording("config"), Wording("python")


def _list_override(name: str, item: str) -> str:
    return shlex.quote(f"data.{name}=[{json.dumps(item, ensure_ascii=False)}]")


def printable(text: str) -> str:
    """A user's text without the characters that would steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def excerpt(text: str) -> str:
    return printable(text if len(text) <= 40 else text[:39] + "…")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
