"""Prints problems and progress to standard error, as plain text when it is piped."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

import click

from benchpub.study.problems import Place, Problem

COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def is_terminal(stream: TextIO | None) -> bool:
    """Tell whether a standard stream is a terminal. Python gives None for one that is closed."""
    return stream is not None and stream.isatty()


def show_problems(problems: Iterable[Problem]) -> None:
    for problem in sorted(problems, key=lambda problem: problem.severity == "error"):
        severity, rest = str(problem).split(":", 1)
        click.echo(f"{click.style(severity, fg=COLOURS[severity], bold=True)}:{rest}", err=True)


def show_system_error(error: OSError) -> None:
    """Report a fault of the file system, such as a full disk, that no command has explained."""
    from benchpub.privacy.text.redactor import Redactor
    from benchpub.reading.wording import likely_fix

    place = Place(str(error.filename or "benchpub"))
    message = f"Reading or writing failed: {error.strerror or error}."
    show_problems(
        [Problem("error", "system", place, message, likely_fix(error)).scrubbed(Redactor(()).scrub)]
    )


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function to call with the work done and the work in all."""
    if not is_terminal(sys.stderr):
        yield lambda done, total: None
        return
    with click.progressbar(length=1000, label=label, file=sys.stderr) as bar:
        yield lambda done, total: bar.update(1000 * done // max(total, 1) - bar.pos)
