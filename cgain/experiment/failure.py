"""Why a job failed, as its user is told."""

import traceback
from dataclasses import dataclass
from pathlib import Path

from cgain.errors import InputError, TrainingError, file_trouble, is_out_of_memory


@dataclass(frozen=True)
class Failure:
    """What failed and why. With `bad_input`, the user can mend it."""

    label: str
    reason: str
    bad_input: bool = False


def explain(error: Exception) -> str:
    """Why a job failed, in words that hold no patient's data."""
    if isinstance(error, InputError | TrainingError):
        return str(error)
    if is_out_of_memory(error):
        return "out of memory. Try fewer rows, seeds or workers."
    if isinstance(error, OSError):
        return file_trouble(error)
    # Only the first line: libraries print the offending rows below it.
    first_line = str(error).partition("\n")[0][:200]
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {first_line} ({Path(place.filename).name}:{place.lineno})"
