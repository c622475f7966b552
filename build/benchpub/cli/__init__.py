"""Defines the command line. Each command imports its work when it runs, so `--help` stays quick."""

import io
import sys
from importlib import import_module

import click

from benchpub import __version__
from benchpub.cli.output import show_problems, show_system_error
from benchpub.publish.process import exit_at_once, tune_process
from benchpub.study.problems import StudyError

COMMAND_MODULES = {
    "init": "init",
    "import": "import_",
    "capture": "capture",
    "check": "check",
    "freeze": "freeze",
    "record": "record",
    "status": "status",
    "run": "run",
    "build": "build",
    "serve": "serve",
    "verify": "verify",
    "diff": "diff",
}
BUILDING = ("build", "check")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMAND_MODULES:
            return None
        command: click.Command = import_module(f"{__name__}.{COMMAND_MODULES[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except StudyError as error:
            show_problems(error.problems)
            ctx.exit(1)
        except BrokenPipeError:
            raise  # Click ends quietly where the reader has left, as `head` does.
        except OSError as error:
            show_system_error(error)
            ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="benchpub")
def main() -> None:
    """Turn private benchmark measurements into a public report that anyone can check.

    \b
    Examples:
      benchpub build results.csv     a site from one table
      benchpub init my-study         a study to edit
      benchpub verify site           check a site's files

    Exit status: 0 if all is well, 1 if the study or site is at fault, 2 if the call is, and 3 if
    `verify --recompute` could confirm only a part.
    """


def run() -> None:
    """Run the console script. Unlike `main` and the API, it may change settings of the whole process."""
    command = sys.argv[1] if sys.argv[1:] else None
    # An agent that is being measured would inherit the settings.
    if command != "run":
        tune_process(collect_garbage=command not in BUILDING)
    # A pipe may have an encoding, such as cp1252, that lacks the letters of a name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        main(prog_name="benchpub")
    except SystemExit as ending:
        if command in BUILDING and isinstance(ending.code, int):
            exit_at_once(ending.code)
        raise
