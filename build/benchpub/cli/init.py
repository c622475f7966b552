from pathlib import Path

import click


@click.command("init", short_help="Start a study, with an example to edit.")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Write a small study with made-up numbers, its git settings and a GitHub Pages workflow.

    No file is ever overwritten. A study that is already in DIR gains only the settings that it lacks.

    \b
    Examples:
      benchpub init my-study
      benchpub init .
    """
    from benchpub.starter import start_study

    started = start_study(folder)
    for path in started.written:
        click.echo(f"wrote {path}")
    for path in started.kept:
        click.echo(f"kept  {path} (it was already there, and may lack what a study needs)")
    click.echo(f"\nNext, in {folder}: run `benchpub serve`, and edit data/ and site_src/ as you watch.")
