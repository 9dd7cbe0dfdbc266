"""What the data cannot settle, and how each answer is spelt in a command, a sweep or Python."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cgain.errors import InputError
from cgain.tables.plan.options import OPTIONS, Options, flag_words
from cgain.tables.wording import COMMAND, Wording, listed, printable, shell_command

_OF_THE_TABLE = ("positive", "decimal")
_PARAMETERS = (*_OF_THE_TABLE, "type", "missing")  # that an estimator has besides `columns`
_NO_CHECK = (
    "{} vouches for every suspected column. No check finds all that come from after the outcome."
)
_MIXING = "To answer some with a) and others with b), mix the options of these commands."


@dataclass(frozen=True)
class Answer:
    when: str  # it is the right one, as in "it marks a gap"
    key: str  # a field of the column's entry, or an option of the whole table
    value: str | bool | tuple[str, ...]


@dataclass(frozen=True)
class Question:
    column: str
    finding: str  # follows the column's name
    answers: tuple[Answer, ...] = ()  # the likeliest or safest first
    safe: str = ""  # what is done if there is no stopping to ask; nothing if no reading is safe
    row: int | None = None  # of a cell that shows it. That cell may be rare, so it is never stored
    cell: str = ""

    def __str__(self) -> str:
        if self.row is None:
            return f'"{self.column}" {self.finding}'
        return f'row {self.row}, column "{self.column}": "{self.cell}" {self.finding}'


Given = Sequence[tuple[str, Answer]]  # each with its column's name


@dataclass(eq=False)
class OpenQuestions(InputError):
    """Every question about one table. `options` are those already stated."""

    source: str
    questions: Sequence[Question]
    wording: Wording = COMMAND
    options: Options | None = None

    def __str__(self) -> str:
        return self.message()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.source, self.questions, self.wording, self.options)

    def message(self, command: Sequence[str] = ()) -> str:
        """With `command`, the words that led here, it ends with whole commands to paste."""
        several = len(self.questions) > 1
        lines = [f"{self.source}: there are {len(self.questions)} questions."] if several else []
        for alike in with_the_same_answers(self.questions):
            lines += ["", *_findings(alike)] if several else [f"{self.source}: {alike[0]}"]
            for letter, answer in zip("abcd", alike[0].answers, strict=False):
                how = spell([(question.column, answer) for question in alike], self.wording)
                lines.append(f"   {letter}) If {answer.when}: {how}")
        most = max(len(question.answers) for question in self.questions) if command else 0
        for place, letter in enumerate("abcd"[:most]):
            given = [
                (question.column, question.answers[min(place, len(question.answers) - 1)])
                for question in self.questions
                if question.answers
            ]
            words = _answered(command, given, self.wording, self.options or Options())
            lines += ["", f"To answer {letter}){' to all' if several else ''}:"]
            lines.append(f"  {shell_command(words)}")
        if several and most:
            lines += ["", _MIXING]
        if most and any(a.key == "keep" for question in self.questions for a in question.answers):
            keep_all = "--keep-all" if self.wording.interface == "command" else "data.keep_all=true"
            lines.append(_NO_CHECK.format(keep_all))
        return "\n".join(map(printable, lines))


def with_the_same_answers(questions: Iterable[Question]) -> list[list[Question]]:
    alike: dict[Any, list[Question]] = {}
    for question in questions:
        alike.setdefault((question.safe, question.answers), []).append(question)
    return list(alike.values())


def _findings(questions: list[Question]) -> list[str]:
    """A finding that holds for several columns is said once."""
    by_finding: dict[Any, list[Question]] = {}
    for question in questions:
        by_finding.setdefault((question.finding, question.row, question.cell), []).append(question)
    return [
        f"Each of {listed((q.column for q in same), len(same))} {same[0].finding}"
        if len(same) > 1 and same[0].row is None
        else "; ".join(map(str, same))
        for same in by_finding.values()
    ]


def spell(given: Given, wording: Wording) -> str:
    """What to add for these answers."""
    if wording.interface != "python":
        return shell_command(_answered([], given, wording, Options()))
    columns: dict[str, dict[str, Any]] = {}
    own = [(column, answer) for column, answer in given if answer.key in _PARAMETERS]
    for column, answer in given:
        if answer.key not in _PARAMETERS:
            value = list(answer.value) if isinstance(answer.value, tuple) else answer.value
            columns.setdefault(column, {})[answer.key] = value
    parameters = _as_options(own)
    parameters |= {"columns": columns} if columns else {}
    return ", ".join(f"{name}={value!r}" for name, value in parameters.items())


def _answered(command: Sequence[str], given: Given, wording: Wording, old: Options) -> list[str]:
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
