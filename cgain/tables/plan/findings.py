"""What reading a table brings up: things to say, and things to ask."""

from dataclasses import dataclass, field

from cgain.tables.plan.answers import Answer, spell
from cgain.tables.plan.questions import Question
from cgain.tables.wording import Wording


@dataclass
class Findings:
    """The notes and questions so far, in the wording of one interface."""

    wording: Wording
    vouched: set[str] = field(default_factory=set)  # the columns not to stop for
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def note(self, column: str, text: str, other: Answer | None = None) -> None:
        """`other` is the way to overrule it."""
        advice = f" If {other.when}, use {spell([(column, other)], self.wording)}" if other else ""
        self.notes.append(f'"{column}": {text}{advice}')

    def ask(self, *questions: Question) -> None:
        """Where the user has vouched for the column, a safe reading is taken and noted."""
        for question in questions:
            if question.safe and question.column in self.vouched:
                self.notes.append(self.as_note(question))
            elif question not in self.questions:
                self.questions.append(question)

    def as_note(self, question: Question) -> str:
        """The question, the safe reading that was taken, and how to give each answer."""
        answers = (
            f"If {answer.when}, use {spell([(question.column, answer)], self.wording)}"
            for answer in question.answers
        )
        return f"{question} {question.safe} {'. '.join(answers)}"
