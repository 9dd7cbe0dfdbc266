"""How a message spells the option that settles a matter, in each interface."""

import json
import re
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
            return shlex.quote(f"data.{name}={_in_quotes(value)}")
        return f"{name}={value!r}"

    def drop(self, column: str) -> str:
        if self.interface == "command":
            return self.option("drop", column)
        if self.interface == "config":
            return shlex.quote(f"data.drop=[{_in_quotes(column)}]")
        return f"X.drop(columns={column!r})"

    def missing(self, code: str) -> str:
        if self.interface == "command":
            return f"--missing{'=' if code.startswith('-') else ' '}{shlex.quote(code)}"
        if self.interface == "config":
            return shlex.quote(f"data.missing_codes=[{_in_quotes(code)}]")
        return f"missing_codes=[{code!r}]"

    def type(self, column: str, kind: str) -> str:
        if self.interface == "command":
            return self.option("type", f"{column}={kind}")
        if self.interface == "python":
            return f"types={{{column!r}: {kind!r}}}"
        if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]*", column):
            return f"+data.types.{column}={kind}"
        return f"`types: {{{json.dumps(column, ensure_ascii=False)}: {kind}}}` in a data config"


COMMAND, CONFIG, PYTHON = Wording("command"), Wording("config"), Wording("python")


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'


def printable(text: str) -> str:
    """A user's text without the characters that would steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def excerpt(text: str) -> str:
    return printable(text if len(text) <= 40 else text[:39] + "…")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
