import click

from benchpub.cli.arguments import site_location
from benchpub.cli.output import progress_bar

_FILE = click.Path(exists=True, dir_okay=False)


def _public_key(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    from benchpub.integrity.signing import read_public_key

    try:
        return read_public_key(value)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command("verify", short_help="Check a site's files, signature and figures.")
@click.argument("site", metavar="DIR | URL", callback=site_location)
@click.argument("files", metavar="[--evidence FILE...]", nargs=-1, type=_FILE)
@click.option("--recompute", is_flag=True, help="Also make every figure and page again from the tables.")
@click.option(
    "--key",
    metavar="PUBLIC_KEY",
    callback=_public_key,
    help="The author's minisign public key: its file or its text. The site must be signed with it.",
)
@click.option(
    "--evidence",
    metavar="FILE...",
    multiple=True,
    type=_FILE,
    help="Files from the author. Each must fit a seal that the site publishes.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")
def command(
    site: str,
    files: tuple[str, ...],
    recompute: bool,
    key: str | None,
    evidence: tuple[str, ...],
    as_json: bool,
) -> None:
    """Check each file of a site against its BLAKE3 and SHA-256 hashes.

    Names the files that changed, are missing or, in a folder, are extra, and then exits with 1. Exits
    with 3 if the files are intact but --recompute could not confirm all that they show.

    \b
    Examples:
      benchpub verify site
      benchpub verify https://example.org/report/ --recompute --key minisign.pub
    """
    if files and not evidence:
        raise click.UsageError("Name one site. Files to check against its seals go after --evidence.")
    from benchpub.integrity.verify.report import verification_as_json, verification_as_text
    from benchpub.integrity.verify.verification import verify

    with progress_bar("Verifying") as progress:
        result = verify(site, recompute=recompute, key=key, evidence=evidence + files, progress=progress)
    click.echo(verification_as_json(result) if as_json else verification_as_text(result))
    raise click.exceptions.Exit(0 if result.ok else 1 if result.failed else 3)
