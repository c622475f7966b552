"""The shell around every page: rendered once, then stamped."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from benchpub.pages.page import NavItem, Page
from benchpub.pages.paths import root_of
from benchpub.study.config import StudyConfig
from benchpub.study.output import Output
from benchpub.theme import material
from benchpub.theme.assets import asset_files
from benchpub.theme.navigation import Navigation, Trail, contents_list
from benchpub.theme.settings import read_settings

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'"
)


class Theme:
    """A study's look, from its optional mkdocs.yml."""

    def __init__(self, root: Path) -> None:
        self.page_order, self._accent, self.problems = read_settings(root)

    def dress(self, config: StudyConfig, nav: Sequence[NavItem]) -> "Shell":
        return Shell(config, Navigation(nav), self._accent)


class Shell:
    def __init__(self, config: StudyConfig, navigation: Navigation, accent: str | None) -> None:
        self._config, self._navigation, self._accent = config, navigation, accent
        # Split before any of the study's text goes in, so that none of it can name a slot.
        self._parts = re.split(r"\[\[(\w+)\]\]", material.skeleton())
        self._slots = self._parts[1::2]
        self._by_place: dict[tuple[Trail, bool, str], dict[str, str]] = {}

    def wrap(self, page: Page) -> bytes:
        root = root_of(page.path)
        values = self._place_values(*self._navigation.place_of(page), root) | self._page_values(page, root)
        parts = self._parts.copy()
        parts[1::2] = [values[slot] for slot in self._slots]
        return "".join(parts).encode()

    def assets(self, scripts: Iterable[str]) -> Iterator[Output]:
        """What wrapped pages load. `scripts` are those that the pages named."""
        yield from asset_files(scripts, self._accent)
        if self._navigation.is_cut:
            page = self._navigation.all_pages()
            yield Output(page.path, self.wrap(page))

    def _page_values(self, page: Page, root: str) -> dict[str, str]:
        config = self._config
        values = {"title": escape(page.title), "body": page.body}
        if page.title == config.title:
            values["title_suffix"] = ""
        if page.description:
            values["description"] = escape(page.description)
        if config.url:
            address = f"{config.url.rstrip('/')}/{quote(page.path)}"
            values["address"] = f'<meta property="og:url" content="{escape(address)}">'
        if page.headings:
            values["contents"] = contents_list(page.headings)
        if page.scripts:
            values["scripts"] = "".join(
                f'<script src="{root}assets/{s}" defer></script>' for s in page.scripts
            )
        return values

    def _place_values(self, trail: Trail, listed: bool, root: str) -> dict[str, str]:
        """What all pages at one place in the navigation share, such as the runs of an experiment."""
        place = (trail, listed, root)
        if place not in self._by_place:
            self._by_place[place] = _site_values(self._config) | {
                "root": root,
                "navigation": self._navigation.menu(*place),
                "breadcrumbs": self._navigation.breadcrumbs(*place),
            }
        return self._by_place[place]


def _site_values(config: StudyConfig) -> dict[str, str]:
    imprint = (
        config.version and f"Release {config.version}",
        config.date and f"Published {config.date}",
        config.licence and f"Data licence: {config.licence}",
    )
    return dict.fromkeys(("address", "contents", "scripts"), "") | {
        "policy": POLICY,
        "site": escape(config.title),
        "title_suffix": f" – {escape(config.title)}",
        "description": escape(config.description or config.title),
        "credit": f'<p class="bp-credit">{escape(config.credit, quote=False)}</p>' if config.credit else "",
        "imprint": "".join(f"{escape(fact)}. " for fact in imprint if fact),
    }
