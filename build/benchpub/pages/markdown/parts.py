"""Renders the author's header and footer, which stand on every page."""

import posixpath
import re
from collections.abc import Mapping
from urllib.parse import quote

from markupsafe import Markup

from benchpub.pages.markdown.calls import bind_calls
from benchpub.pages.markdown.links import LinkResolver
from benchpub.pages.markdown.render import page_parser
from benchpub.pages.page import Page
from benchpub.pages.paths import is_external, markdown_page
from benchpub.study.loaded import SourcePage, StudyFile
from benchpub.study.problems import Place, Problems

LONGEST_PART = 8000
"""Characters of HTML. Every page carries them, and has a budget."""
_NOT_IN_A_PART = {"heading_open": "heading", "table_open": "table", "footnote_block_open": "footnote"}
_LINK = re.compile(r'(?<= href=")[^"]*|(?<= src=")[^"]*')


def render_part(source: SourcePage, files: Mapping[str, StudyFile], problems: Problems) -> Page:
    """Render a header or footer as if it were a page, so that its links can be checked like a page's."""

    def refuse(what: str, place: Place) -> str:
        problems.error("part", place, f"A header or footer cannot hold a {what}.", "Put it on a page.")
        return ""

    parser, path = page_parser(), markdown_page(source.path)
    tokens = parser.parse(source.markdown)
    origins = LinkResolver(path, files, problems).resolve(tokens, source.file)
    bind_calls(tokens, source.file, lambda _call, place, _alone: refuse("{{ call }}", place), problems)
    for token in tokens:
        if token.type in _NOT_IN_A_PART:
            refuse(_NOT_IN_A_PART[token.type], Place(source.file, token.map[0] + 1 if token.map else None))
    body = Markup(parser.renderer.render(tokens, parser.options, {}).strip())
    if len(body) > LONGEST_PART:
        message = f"This makes {len(body):,} characters of HTML, and a page has room for {LONGEST_PART:,}."
        problems.error("part", Place(source.file), message, "Shorten it, and link to a page for the rest.")
    return Page(path, "", body, origins=origins)


def from_root(part: Page) -> str:
    """Return a part's HTML with links that start at the site's root."""
    folder = posixpath.dirname(part.path)
    return with_prefix(part.body, f"{quote(folder)}/") if folder else str(part.body)


def with_prefix(html: str, prefix: str) -> str:
    """Put a prefix before each link within the site."""

    def moved(link: re.Match[str]) -> str:
        path, mark, rest = re.split("([?#]|$)", link[0], maxsplit=1)
        return link[0] if is_external(link[0]) else posixpath.normpath(prefix + path) + mark + rest

    return _LINK.sub(moved, str(html))
