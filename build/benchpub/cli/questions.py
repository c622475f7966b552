"""Puts benchpub's questions to the author: in place on a terminal, and elsewhere with a command to paste."""

import shlex
import sys

import click

from benchpub.cli.arguments import typed_words
from benchpub.cli.output import is_terminal
from benchpub.study.question import Answer, Question, QuestionError


def put_questions(error: QuestionError) -> None:
    """Ask the first question on a terminal, and run the command again with the answer.

    Elsewhere, print the questions and a command that gives the likeliest answers, and exit with 2.
    """
    ctx = click.get_current_context()
    typed = typed_words()
    if not error.likeliest:
        raise click.UsageError(str(error)) from None
    if not (is_terminal(sys.stdin) and is_terminal(sys.stderr) and error.questions[0].answers):
        command = shlex.join(["benchpub", *_with_answer(typed, error.likeliest)])
        click.echo(f"{error}\n\nThis gives the first answer to each question:\n{command}", err=True)
        ctx.exit(2)
    words = _with_answer(typed, _choose(error.questions[0]))
    click.echo(f"Running: {shlex.join(['benchpub', *words])}", err=True)
    root = ctx.find_root()
    with root.command.make_context(root.info_name, words) as again:
        root.command.invoke(again)


def _with_answer(typed: list[str], answer: Answer) -> list[str]:
    # Nothing after `--` is read as an option.
    end = typed.index("--") if "--" in typed else len(typed)
    return [*typed[:end], *answer, *typed[end:]]


def _choose(question: Question) -> Answer:
    click.echo(question.text, err=True)
    for number, answer in enumerate(question.answers, 1):
        click.echo(f"  {number}. {shlex.join(answer)}", err=True)
    chosen: int = click.prompt("Your choice", 1, type=click.IntRange(1, len(question.answers)), err=True)
    return question.answers[chosen - 1]
