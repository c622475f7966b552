"""A page for each figure bound in prose: its formula, its n and its runs."""

from collections.abc import Iterable, Iterator

from benchpub.hashing import digest_bytes
from benchpub.method.calls import BoundFigure
from benchpub.pages.page import Page
from benchpub.pages.templating import render

RUNS_LISTED = 100


def working_path(bound: BoundFigure) -> str:
    """The same for the same call, on whichever page it stands."""
    return f"working/{bound.call.replace('_', '-')}-{digest_bytes(bound.arguments.encode()).blake3[:12]}.html"


def working_pages(figures: Iterable[BoundFigure]) -> Iterator[Page]:
    for path, bound in {working_path(bound): bound for bound in figures}.items():
        figure = bound.figure
        body = render("working.html", bound=bound, figure=figure, listed=figure.runs[:RUNS_LISTED])
        yield Page(path, figure.about, body)
