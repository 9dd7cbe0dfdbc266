"""What the data cannot settle, and the error that asks it all at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cgain.errors import InputError
from cgain.tables.plan.answers import Answer, answered, spell
from cgain.tables.plan.options import Options
from cgain.tables.wording import COMMAND, Wording, listed, printable, shell_command

_NO_CHECK = (
    "{} vouches for every suspected column. No check finds all that come from after the outcome."
)
_MIXING = "To answer some with a) and others with b), mix the options of these commands."


@dataclass(frozen=True)
class Question:
    """Something about one column that only its user can settle."""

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
        choices = max(len(question.answers) for question in self.questions)
        lines = [f"{self.source}: there are {len(self.questions)} questions."] if several else []
        for alike in with_the_same_answers(self.questions):
            lines += ["", *_findings(alike)] if several else [f"{self.source}: {alike[0]}"]
            for letter, answer in zip("abcd", alike[0].answers, strict=False):
                how = spell([(question.column, answer) for question in alike], self.wording)
                lines.append(f"   {f'{letter}) ' if choices > 1 else ''}If {answer.when}: {how}")
        if self.wording.interface == "python" and choices:
            lines.append("An answer is a parameter of the estimator: give it to set_params.")
        most = choices if command else 0
        for place, letter in enumerate("abcd"[:most]):
            given = [
                (question.column, question.answers[min(place, len(question.answers) - 1)])
                for question in self.questions
                if question.answers
            ]
            words = answered(command, given, self.wording, self.options or Options())
            which = f"{letter})" if choices > 1 else "so"
            lines += ["", f"To answer {which}{' to all' if several else ''}:"]
            lines.append(f"  {shell_command(words)}")
        if several and most > 1:
            lines += ["", _MIXING]
        if most and any(a.key == "keep" for question in self.questions for a in question.answers):
            keep_all = "--keep-all" if self.wording.interface == "command" else "data.keep_all=true"
            lines.append(_NO_CHECK.format(keep_all))
        return "\n".join(map(printable, lines))


def with_the_same_answers(questions: Iterable[Question]) -> list[list[Question]]:
    """The questions, in groups that can be answered at once."""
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
