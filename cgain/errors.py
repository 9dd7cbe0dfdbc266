"""The errors that users are meant to read."""

import errno
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

MOST_CHOICES = 60  # that a message lists


class InputError(ValueError):
    """A file or setting that the user can fix. The command line shows it and exits with 2."""


class DataWarning(UserWarning):
    """What the commands would print or ask about a table, in Python."""


class TrainingError(RuntimeError):
    """Training gave no usable model. The command line shows it and exits with 1."""


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """' Did you mean "X"?' for the nearest known name, or nothing when none is near."""
    by_lower = {name.lower(): name for name in known}
    near = get_close_matches(wrong.lower(), by_lower, n=1)
    return f' Did you mean "{by_lower[near[0]]}"?' if near else ""


def file_trouble(error: OSError) -> str:
    """The file, what the system said of it, and what the user might do."""
    place = f"{error.filename}: " if error.filename else ""
    advice = ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        advice = " Free some space."
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        advice = " Close it if another program has it open, or else fix its permissions."
    return f"{place}{error.strerror or error}.{advice}"


def is_out_of_memory(error: Exception) -> bool:
    """torch raises a RuntimeError, whose words depend on the device and the system."""
    words = ("out of memory", "DefaultCPUAllocator")
    return isinstance(error, MemoryError) or any(each in str(error) for each in words)


def require(holds: bool, setting: str, value: object, expected: str) -> None:
    """Raises InputError unless it `holds`, saying what the setting was `expected` to be."""
    if not holds:
        raise InputError(f"{setting} must be {expected}, not {value!r}.")


def require_choice(setting: str, value: object, choices: Sequence[str]) -> None:
    """`require`, for a setting that takes one of a few words."""
    if value not in choices:
        expected = f"{', '.join(choices[:-1])} or {choices[-1]}"
        hint = suggestion(str(value), choices)
        raise InputError(f'{setting} must be {expected}, not "{value}".{hint}')


def no_such(kind: str, name: str, known: Collection[str]) -> InputError:
    """The error for a name that is not `known`. It offers the nearest one, or else all."""
    choices = f" The choices are {', '.join(known)}." if 0 < len(known) <= MOST_CHOICES else ""
    return InputError(f'There is no {kind} "{name}".{suggestion(name, known) or choices}')


def check_known(kind: str, name: str, known: Collection[str]) -> None:
    """Raises `no_such` unless the name is known."""
    if name not in known:
        raise no_such(kind, name, known)
