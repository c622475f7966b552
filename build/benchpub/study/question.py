"""Describes what benchpub will not guess, with the options that settle it."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

Answer = tuple[str, ...]
"""Words of the command line: each option, followed by its value."""


class Question(NamedTuple):
    text: str
    answers: tuple[Answer, ...] = ()
    """The likeliest comes first."""

    def __str__(self) -> str:
        listed = [f"  {shlex.join(answer)}" for answer in self.answers]
        return "\n".join([f"{self.text} Pass one of:", *listed]) if listed else self.text

    def scrubbed(self, scrub: Callable[[str], str]) -> "Question":
        return Question(scrub(self.text), tuple(tuple(map(scrub, answer)) for answer in self.answers))


class QuestionError(Exception):
    """Asks for more options, and names those to pass. The command line prints it, and exits with 2."""

    def __init__(self, *questions: Question | str) -> None:
        self.questions = [Question(each) if isinstance(each, str) else each for each in questions]
        super().__init__(*questions)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.questions))

    @property
    def likeliest(self) -> Answer:
        """The options that answer each question in the likeliest way."""
        return tuple(word for each in self.questions if each.answers for word in each.answers[0])


def ask(text: str, answers: Iterable[Sequence[str]]) -> Question:
    """Make a question from its answers, the likeliest first."""
    return Question(text, tuple(dict.fromkeys(tuple(answer) for answer in answers if answer)))


def each_with(option: str, values: Iterable[str]) -> Answer:
    """Repeat an option for each of the values."""
    return tuple(word for value in values for word in (option, value))
