"""A page before the theme wraps it."""

from collections.abc import Mapping
from typing import NamedTuple

from benchpub.study.problems import Place


class Heading(NamedTuple):
    level: int
    anchor: str
    text: str


class SearchEntry(NamedTuple):
    """Something that search finds, in plain text."""

    title: str
    text: str = ""
    anchor: str | None = None
    runs: tuple[str, ...] = ()
    """For an experiment, the ids of its runs. An entry for each would be many times the size."""


class NavItem(NamedTuple):
    """A page, or with no path a group of them."""

    title: str
    path: str | None = None
    children: tuple["NavItem", ...] = ()


class Page(NamedTuple):
    path: str
    title: str
    """Plain text, as are the description and the headings."""
    body: str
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
