"""Describes a page before the theme wraps it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import orjson
from markupsafe import Markup

from benchpub.study.output import Output
from benchpub.study.problems import Place


class Heading(NamedTuple):
    level: int
    anchor: str
    text: str


class SearchEntry(NamedTuple):
    """Holds something that search finds, in plain text."""

    title: str
    text: str = ""
    anchor: str | None = None
    runs: tuple[str, ...] = ()
    """For an experiment, the ids of its runs. An entry for each would be many times the size."""
    checks: tuple[tuple[str, str], ...] = ()
    """For a table of checks, the id and label of each. Search then finds them in place of the title."""


class NavItem(NamedTuple):
    """Names a page in the menu or, without a path, a group of pages."""

    title: str
    path: str | None = None
    children: tuple["NavItem", ...] = ()


@dataclass(slots=True)
class Page:
    """Holds a page's body, and what the theme needs in order to wrap it."""

    path: str
    title: str
    """Plain text, as are the description and the headings."""
    body: Markup
    """HTML, with its own h1. Links are relative, and attributes use double quotes."""
    description: str | None = None
    headings: tuple[Heading, ...] = ()
    """For the contents list."""
    search: tuple[SearchEntry, ...] = ()
    scripts: tuple[str, ...] = ()
    """File names in pages/static."""
    under: str | None = None
    """For a page that the navigation does not list, the path of the one that it belongs to."""
    origins: Mapping[str, Place] | None = None
    """For each link that an author wrote, where: a broken one is reported there."""

    def __post_init__(self) -> None:
        if not isinstance(self.body, Markup):
            raise TypeError(f"The body of {self.path} is plain text. Render it with a template.")


def data_file(path: str, data: object) -> Output:
    """Write data as a script that sets its own `benchpubData`, since a page on disk can fetch nothing."""
    return Output(path, b"document.currentScript.benchpubData = %b;\n" % orjson.dumps(data))
