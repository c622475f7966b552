"""How commands talk: problems and progress go to standard error, plain when piped."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from benchpub.study.problems import Problem

COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def show_problems(problems: Iterable[Problem]) -> None:
    for problem in sorted(problems, key=lambda problem: problem.severity == "error"):
        severity, rest = str(problem).split(":", 1)
        click.echo(f"{click.style(severity, fg=COLOURS[severity], bold=True)}:{rest}", err=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function to call with the work done and the work in all."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    with click.progressbar(length=1000, label=label, file=sys.stderr) as bar:
        yield lambda done, total: bar.update(1000 * done // max(total, 1) - bar.pos)
