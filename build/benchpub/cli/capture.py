from pathlib import Path

import click

from benchpub.cli.arguments import STUDY_FOLDER
from benchpub.cli.output import show_problems


def _page_url(ctx: click.Context, param: click.Parameter, value: str) -> str:
    if value.lower().startswith(("http://", "https://", "file://")):
        return value
    path = Path(value)
    if not (page := path / "index.html" if path.is_dir() else path).is_file():
        raise click.BadParameter("It is not an http(s) URL, a file, or a folder with an index.html.")
    return page.resolve().as_uri()


def _scene_name(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is not None and not (value.strip() and value.isprintable() and len(value) <= 60):
        raise click.BadParameter("It must be one line of 1 to 60 characters.")
    return value and value.strip()


@click.command("capture")
@click.argument("run")
@click.argument("target", callback=_page_url)
@click.option(
    "--study",
    metavar="DIR",
    default=".",
    type=STUDY_FOLDER,
    help="The study's folder. By default, the current one.",
)
@click.option("--scene", metavar="NAME", callback=_scene_name, help="A name for a further page of the app.")
@click.option(
    "--wait",
    metavar="MS",
    type=click.IntRange(0, 600_000),
    default=300,
    show_default=True,
    help="How many milliseconds to wait once the page has loaded.",
)
@click.option("--full-page", is_flag=True, help="Take the whole page, and not only its first screen.")
def command(run: str, target: str, study: Path, scene: str | None, wait: int, full_page: bool) -> None:
    """Add a run's screenshots to the showcase.

    TARGET is a URL, an HTML file, or a folder with an index.html. It is taken at 1440 and 390 px, light and
    dark. This needs benchpub[capture].

    \b
    Examples:
      benchpub capture a-1 http://localhost:3000
      benchpub capture a-1 build/orders.html --scene Orders --study my-study
    """
    from benchpub.recording.capture.capturing import capture
    from benchpub.study.problems import Problems

    problems = Problems()
    files = capture(study, run, target, problems, name=scene, wait=wait / 1000, full_page=full_page)
    show_problems(problems)
    for file, each in files.items():
        click.echo(f"{file}  {each.scene.title}{'' if each.run else ' (the reference)'}")
    click.echo("Added to the showcase in data/study.yml. Look at each before you publish.")
