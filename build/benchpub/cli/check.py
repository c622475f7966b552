import json
from dataclasses import asdict
from pathlib import Path

import click

from benchpub.cli.arguments import study_argument
from benchpub.cli.output import progress_bar, show_problems


@click.command("check")
@study_argument
@click.option("--json", "as_json", is_flag=True, help="Print the problems as JSON.")
def command(study: Path, as_json: bool) -> None:
    """List every problem in a study, and write nothing.

    It does all that a build does, links and the privacy scan included.

    \b
    Examples:
      benchpub check
      benchpub check my-study --json
    """
    from benchpub.publish.workers import Workers

    # They start first, to load their libraries while this process does.
    workers = click.get_current_context().with_resource(Workers.for_source(study))
    from benchpub.method.display import counted
    from benchpub.publish.building import check

    with progress_bar("Checking") as progress:
        problems = check(study, progress, workers)
    errors, warnings = (
        sum(1 + p.more for p in problems if p.severity == kind) for kind in ("error", "warning")
    )
    if as_json:
        rows = [{**asdict(problem.place), **asdict(problem)} for problem in problems]
        listed = [{key: value for key, value in row.items() if key != "place"} for row in rows]
        click.echo(
            json.dumps(
                {"ok": not errors, "errors": errors, "warnings": warnings, "problems": listed}, indent=1
            )
        )
    else:
        show_problems(problems)
        click.echo(f"{counted(errors, 'error')}, {counted(warnings, 'warning')}.")
    raise click.exceptions.Exit(1 if errors else 0)
