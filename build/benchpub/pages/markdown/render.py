"""Renders an author's Markdown as a page: GitHub's dialect without raw HTML, with bound figures."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from textwrap import shorten
from types import MappingProxyType

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from benchpub.pages.markdown.calls import CallBinder, bind_calls
from benchpub.pages.markdown.code import render_fence
from benchpub.pages.markdown.links import LinkResolver, render_unshown_image
from benchpub.pages.markdown.outline import anchor_headings, search_entries
from benchpub.pages.markdown.tokens import html_token, plain_text
from benchpub.pages.page import Page
from benchpub.pages.paths import markdown_page
from benchpub.pages.phrases import title_from
from benchpub.pages.templating import Macros, pieces
from benchpub.reading.markdown_parser import new_parser
from benchpub.study.loaded import SourcePage, StudyFile
from benchpub.study.problems import Problems

_show = Macros("prose.html")
ALIGNMENTS = {"text-align:right": "bp-num", "text-align:center": "bp-center"}


def render_page(
    source: SourcePage,
    bind: CallBinder,
    problems: Problems,
    *,
    files: Mapping[str, StudyFile] = MappingProxyType({}),
) -> Page:
    """Render a page. What `bind(call, place, alone)` gives for a `{{ call }}` is never parsed again."""
    parser, path = page_parser(), markdown_page(source.path)
    tokens = parser.parse(source.markdown)
    origins = LinkResolver(path, files, problems).resolve(tokens, source.file)
    bind_calls(tokens, source.file, bind, problems)
    headings = anchor_headings(tokens)
    title = next((heading.text for heading in headings if heading.level == 1), None)
    body = Markup(parser.renderer.render(list(_with_styled_tables(tokens)), parser.options, {}))
    if not title:
        title = title_from(posixpath.basename(path).removesuffix(".html"))
        body = _show.title(title) + body
    search = search_entries(tokens, title)
    return Page(path, title, body, _description(tokens), headings, search, origins=origins)


@cache
def page_parser() -> MarkdownIt:
    parser = new_parser()
    parser.add_render_rule("unshown_image", render_unshown_image)
    parser.add_render_rule("fence", render_fence)
    return parser


def _with_styled_tables(tokens: Sequence[Token]) -> Iterator[Token]:
    """Put each table in a frame that scrolls, and align it by class, as inline styles are blocked."""
    opening, closing = pieces(_show.table_frame())
    for token in tokens:
        if alignment := ALIGNMENTS.get(str(token.attrs.pop("style", ""))):
            token.attrSet("class", alignment)
        if token.type == "table_open":
            token.attrSet("class", "bp-table")
            yield html_token(opening)
        yield token
        if token.type == "table_close":
            yield html_token(closing)


def _description(tokens: Sequence[Token]) -> str | None:
    """Take the page's description from its first paragraph that has text."""
    opened = (n for n, token in enumerate(tokens) if token.type == "paragraph_open" and token.level == 0)
    first = next(filter(None, (plain_text(tokens[n + 1]) for n in opened)), None)
    return first and shorten(first[:400], 200, placeholder="…")
