"""Defines the arguments that name a study or a published site."""

from pathlib import Path

import click

STUDY_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
study_argument = click.argument("study", default=".", type=STUDY_FOLDER)


def site_location(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    """Refuse a value that is neither a folder nor a URL."""
    if value is None:
        return None
    from benchpub.integrity.sites.site import is_site, without_secrets

    if not is_site(value):
        raise click.BadParameter(f"{without_secrets(value)!r} is not a folder or an http(s) URL.")
    return value


class AskingCommand(click.Command):
    """Keeps the command line as it was typed, so that a question can repeat it with an answer added."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[__name__] = [self.name, *args]
        return super().parse_args(ctx, args)


def typed_words() -> list[str]:
    """Return the words after `benchpub` that started the running `AskingCommand`."""
    return list(click.get_current_context().meta[__name__])
