"""How a message spells commands, options and a user's own text."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Wording:
    """The interface that a message is for."""

    interface: Literal["command", "config", "python"]

    def option(self, name: str, value: str) -> str:
        """For an option that takes one value, such as `sheet`."""
        if self.interface == "command":
            return shell_command([f"--{name}", value])
        if self.interface == "config":
            return shell_command([f"data.{name}={value}"])
        return f"{name}={value!r}"


COMMAND, CONFIG, PYTHON = Wording("command"), Wording("config"), Wording("python")


def shell_command(words: Iterable[str], system: str = os.name) -> str:
    """Quoted for this system's shell. On Windows, cmd and PowerShell both take double quotes."""
    if system != "nt":
        return shlex.join(words)
    # list2cmdline quotes only for spaces, and the shells also act on such marks as < & and comma.
    return " ".join(
        word if re.fullmatch(r"[\w./:\\=-]+", word) else '"' + _quoted(" " + word)[2:]
        for word in words
    )


def _quoted(word: str) -> str:
    return subprocess.list2cmdline([word])


def printable(text: str) -> str:
    """A user's text without the characters that would steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def excerpt(text: str) -> str:
    """A user's text, printable and short enough for a message."""
    return printable(text if len(text) <= 40 else text[:39] + "…")


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], most: int = 5) -> str:
    """Such as `"a", "b" and 3 more`."""
    return first_few([f'"{excerpt(name)}"' for name in names], most)


def first_few(items: Sequence[str], most: int) -> str:
    """Such as "a, b and 3 more"."""
    more = [f"{len(items) - most:,} more"] if len(items) > most else []
    return joined([*items[:most], *more])


def joined(items: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
