import sys
from pathlib import Path
from typing import Any

import click

from benchpub.cli.arguments import AskingCommand, site_location, typed_words
from benchpub.cli.output import is_terminal, progress_bar, show_problems
from benchpub.cli.table_options import table_options


@click.command("build", cls=AskingCommand)
@click.argument(
    "source", metavar="[STUDY | TABLE | LOGS]", default=".", type=click.Path(exists=True, path_type=Path)
)
@click.option(
    "--out", default="site", show_default=True, type=click.Path(path_type=Path), help="The site's folder."
)
@click.option(
    "--sign",
    metavar="SECRET_KEY",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Sign the manifest with this minisign key.",
)
@click.option(
    "--previous",
    metavar="DIR | URL",
    callback=site_location,
    help="Refuse undeclared changes to this release's measurements.",
)
@click.option("--round", metavar="NAME", help="Logs: their round, or by-date to go by their dates.")
@click.option(
    "--tag", "tags", metavar="KEY", multiple=True, help="Logs: publish this key of the tasks' metadata."
)
@click.option("--tasks", type=click.IntRange(1), help="Logs: how many tasks the set has, where they lack it.")
@table_options
def command(
    source: Path,
    out: Path,
    sign: Path | None,
    previous: str | None,
    table_options: dict[str, Any],
    **for_logs: Any,
) -> None:
    """Check a study and write its site.

    A table, or another tool's log or folder of logs, is built as it is, without a study.
    A failed build leaves the previous site as it was. Only a folder that benchpub made is ever replaced.

    \b
    Examples:
      benchpub build                       the study in this folder, into ./site
      benchpub build my-study --out public
      benchpub build results.csv --unit USD
      benchpub build logs/ --title "Our evals"
    """
    from benchpub.publish.workers import Workers

    # They start first, to load their libraries while this process does.
    workers = click.get_current_context().with_resource(Workers.for_source(source))
    from benchpub.method.display import counted
    from benchpub.publish.building import build, is_study

    log_options = {name: value for name, value in for_logs.items() if value}
    if (table_options or log_options) and is_study(source):
        raise click.UsageError(
            "Table options are for a single table, and those marked Logs for logs. "
            "A study says such things in data/study.yml."
        )
    signer = None
    if sign:
        from benchpub.integrity.signing import load_signer

        signer = load_signer(sign, _ask_password if is_terminal(sys.stdin) else None)
    with progress_bar("Building") as progress:
        built = build(
            source,
            out,
            signer=signer,
            previous=previous,
            table_options=table_options,
            log_options=log_options | {"command": typed_words()},
            progress=progress,
            workers=workers,
        )
    show_problems(built.problems)
    click.echo(f"Built {built.site / 'index.html'}: {counted(built.runs, 'run')}, {built.files:,} files.")


def _ask_password() -> str:
    return str(click.prompt("Password of the key", hide_input=True, err=True))
