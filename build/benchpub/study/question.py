"""What benchpub will not guess."""

import shlex
from collections.abc import Iterable


class QuestionError(Exception):
    """The call must say more. The message names the option to pass; the command line exits with 2."""


def ask(question: str, options: Iterable[tuple[str, str]]) -> str:
    return "\n".join(
        [f"{question} Pass one of:", *(f"  {flag} {shlex.quote(value)}" for flag, value in options)]
    )
