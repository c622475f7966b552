"""Wraps pages in the shell, which is rendered once for all pages at one place in the navigation."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from html import unescape
from urllib.parse import quote, urljoin

from jinja2 import DictLoader, Template
from markupsafe import Markup, escape

from benchpub.pages.markdown.parts import with_prefix
from benchpub.pages.page import Heading, NavItem, Page
from benchpub.pages.paths import NOT_FOUND, OVERVIEW, root_of
from benchpub.pages.templating import CUT, Macros, environment, pieces, render
from benchpub.study.config import StudyConfig
from benchpub.study.output import Output
from benchpub.theme import material
from benchpub.theme.appearance import DEFAULT_PREVIEW, Appearance, default_preview, look_path
from benchpub.theme.assets import asset_files
from benchpub.theme.citation_tags import citation_tags
from benchpub.theme.navigation import Navigation, Trail, contents_of
from benchpub.theme.not_found import not_found_page

POLICY = Markup(
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'"
)
_IMAGE = re.compile(r'<img [^>]*?\bsrc="([^"]*)"')
_PARTS = Macros("shell/parts.html")


class Shell:
    def __init__(
        self, config: StudyConfig, menu: Sequence[NavItem], accent: str | None, appearance: Appearance
    ) -> None:
        self._config, self._navigation = config, Navigation(menu)
        self._accent, self._appearance = accent, appearance
        self._skeleton = material.skeleton()
        self._frames: dict[tuple[Trail, bool, str, tuple[str, ...]], list[bytes]] = {}

    def wrap(self, page: Page, root: str | None = None) -> bytes:
        """Return the whole page. `root` starts the shell's links, which are otherwise relative."""
        config = self._config
        place = (*self._navigation.place_of(page), root or root_of(page.path), page.scripts)
        frame = self._frames.get(place) or self._frames.setdefault(place, self._frame(*place))
        title = page.title if page.title == config.title else f"{page.title} – {config.title}"
        description = page.description or config.description or (None if page.under else page.title)
        stamped = {
            b"title": escape(title).encode(),
            b"description": _description(description) if description else b"",
            b"address": self._address(config.url, page) if config.url else b"",
            b"citation": citation_tags(config) if page.path == OVERVIEW else b"",
            b"contents": _contents(page.headings),
            b"body": page.body.encode(),
        }
        parts = frame.copy()
        parts[1::2] = map(stamped.__getitem__, parts[1::2])
        return b"".join(parts)

    def assets(self, scripts: Iterable[str]) -> Iterator[Output]:
        """Yield what wrapped pages load, and the theme's own pages. `scripts` are those that pages named."""
        yield from asset_files(scripts, self._accent, with_icon=not self._appearance.favicon)
        if self._config.url and not self._appearance.preview_image:
            yield Output(DEFAULT_PREVIEW, default_preview().data)
        if not self._navigation.lists(NOT_FOUND):  # An author may write their own.
            yield not_found_page(self._config, self.wrap)
        if self._navigation.is_cut:
            page = self._navigation.all_pages()
            yield Output(page.path, self.wrap(page))

    def _address(self, site: str, page: Page) -> bytes:
        """Give link previews the page's whole address, and the author's image, the page's first, or ours."""
        root = f"{site.rstrip('/')}/"
        url = root + quote(page.path)
        if chosen := self._appearance.preview_image:
            image = root + quote(look_path(chosen))
        elif first := _IMAGE.search(page.body):
            image = urljoin(url, unescape(first[1]))
        else:
            image = root + DEFAULT_PREVIEW
        return _PARTS.address(url, image).encode()

    def _frame(self, trail: Trail, listed: bool, root: str, scripts: Sequence[str]) -> list[bytes]:
        """Render all that pages at one place share. Pieces of HTML alternate with the names of slots."""
        html = render(
            "shell/page.html",
            skeleton=_compiled(self._skeleton),
            slot=lambda name: CUT + name + CUT,
            config=self._config,
            policy=POLICY,
            root=root,
            scripts=scripts,
            look=self._appearance,
            look_link=lambda source: root + quote(look_path(source)),
            own=lambda html: Markup(with_prefix(html, root)),
            menu=self._navigation.menu(trail, listed),
            breadcrumbs=self._navigation.breadcrumbs(trail, listed),
        )
        return [piece.encode() for piece in pieces(html)]


@cache
def _compiled(skeleton: str) -> Template:
    """Compile the skeleton once in each process. A shell holds only its source, which workers can be sent."""
    return DictLoader({"filled skeleton": skeleton}).load(
        environment(), "filled skeleton", environment().globals
    )


@lru_cache(maxsize=16)
def _description(text: str) -> bytes:
    return _PARTS.description(text).encode()


@lru_cache(maxsize=64)
def _contents(headings: tuple[Heading, ...]) -> bytes:
    shown = contents_of(headings)
    return _PARTS.contents(shown).encode() if shown else b""
