"""Writing a plan as commented YAML, for people to read and edit."""

import re
from collections.abc import Sequence
from pathlib import Path
from textwrap import wrap
from typing import Any
from zlib import crc32

import numpy as np
import yaml

from cgain.tables.plan.answers import Answer
from cgain.tables.plan.entries import Entry, Plan
from cgain.tables.plan.plan_file import KEYS, LISTS, YAML_TRUTH
from cgain.tables.plan.questions import Question
from cgain.tables.wording import listed, printable

_UNSTATED = Entry("")
HEADER = """\
# A cgain column plan. Edit it, and pass it to `cgain compare` or `cgain fit` with --columns.
# Whatever it does not state is worked out from the data. A column can have:
#   role:     feature, outcome, patient, site, time or drop
#   type:     numeric, percent, binary, categorical, or tick (marked, or else left blank)
#   missing:  further cells that mark a gap, as in [-999, hemolysed]
#   values:   cells that look like such marks and are real, as in [NA]
#   blank:    what a blank stands for, as in none or 0; without it, a blank is a gap
#   exact:    true if case and trailing zeros tell its categories apart
#   keep:     true to vouch that it is known at the time of prediction
#   positive: the outcome's value to give the risk of
#   score:    true for an existing score to compare with
#   by:       true to judge within its subgroups too
"""


def plan_text(plan: Plan, questions: Sequence[Question] = ()) -> str:
    """An open question is a comment, with a line to uncomment for each answer."""
    asked: dict[str, list[Question]] = {}
    for question in questions:
        asked.setdefault(question.column, []).append(question)
    lines = [f"{key}: {_scalar(value)}" for key, value in plan.file.items()]
    lines.append("columns:")
    for name, entry in {entry.name: entry for entry in plan.entries}.items():
        key = _scalar(name)
        lines += [f"  {key}:"] if len(key) < 1000 else [f"  ? {key}", "  :"]  # YAML's own limit
        lines += _comment(_described(entry))
        stated = (key for key in KEYS if getattr(entry, key) != getattr(_UNSTATED, key))
        lines += [f"    {key}: {_scalar(getattr(entry, key))}" for key in stated]
        for question in asked.get(name, []):
            subject = "It" if question.row is None else f"The cell in row {question.row}"
            lines += _comment(f"QUESTION: {subject} {question.finding}")
            lines += [_answer(question, answer, entry) for answer in question.answers]
    text = HEADER + "\n".join(lines) + "\n"
    return text + _seal(text)


def _seal(text: str) -> str:
    return f"# Unless edited, `cgain inspect` may replace this file ({crc32(text.encode()):08x}).\n"


def is_unedited(path: Path) -> bool:
    """Whether the file is as `plan_text` wrote it, so that replacing it loses nothing."""
    text, mark, last = path.read_text("utf-8", "replace").rpartition("# Unless edited")
    return mark + last == _seal(text)


def _described(entry: Entry) -> str:
    if entry.suspicion and entry.keep:
        return f"Vouched for, though {entry.suspicion}."
    levels = listed(entry.column.levels, 8) if entry.column else ""
    return ". ".join(filter(None, [entry.evidence, levels]))


def _answer(question: Question, answer: Answer, entry: Entry) -> str:
    when = printable(answer.when)
    if answer.key == "decimal":
        return f"    # If {when}, start this file with: decimal: {_scalar(answer.value)}"
    value = answer.value
    if answer.key in LISTS and isinstance(value, tuple):
        if question.row is not None:  # the cell may be rare
            return f"    # If {when}, list it under `{answer.key}`."
        value = (*getattr(entry, answer.key), *value)
    if getattr(entry, answer.key) != getattr(_UNSTATED, answer.key):
        return f"    # If {when}, change `{answer.key}` to {_scalar(value)}"
    return f"    # {answer.key}: {_scalar(value)}  # if {when}"


def _comment(text: str) -> list[str]:
    text = printable(text)
    return [
        f"    # {line}" for line in (wrap(text, 94) if len(text) > 94 else filter(None, [text]))
    ]


def _scalar(value: Any) -> str:
    """So that any YAML reader gets the same text back."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(_scalar, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    is_word = re.fullmatch(r"[A-Za-z][\w-]*( [\w-]+)*", value, re.ASCII)
    if is_word and value.lower() not in (*YAML_TRUTH, "y", "n", "on", "off", "null"):
        return value
    return yaml.dump(value, default_style='"', allow_unicode=True, width=np.inf).rstrip("\n")
