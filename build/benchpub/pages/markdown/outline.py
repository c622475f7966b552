"""Gives a Markdown page's headings their anchors, and finds its search_entries for search."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from markdown_it.token import Token

from benchpub.pages.markdown.tokens import html_token, plain_text
from benchpub.pages.page import Heading, SearchEntry
from benchpub.pages.templating import Macros

_show = Macros("prose.html")
_CHOSEN_ANCHOR = re.compile(r"\{#([\w-]+)\}$")


def anchor_headings(tokens: Sequence[Token]) -> tuple[Heading, ...]:
    """Give each heading an id and a link to itself."""
    headings, taken = [], Counter[str]()
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            anchor = _unused(_take_chosen_anchor(inline) or _anchor_from_words(inline), taken)
            heading = Heading(int(opening.tag[1]), anchor, plain_text(inline))
            opening.attrSet("id", anchor)
            if heading.level > 1:
                inline.children = [*(inline.children or ()), html_token(_show.self_link(heading))]
            headings.append(heading)
    return tuple(headings)


def search_entries(tokens: Sequence[Token], title: str) -> tuple[SearchEntry, ...]:
    """Make a search entry of the text under each heading."""
    found: list[tuple[str, str | None, list[str]]] = [(title, None, [])]
    for before, token in pairwise([html_token(""), *tokens]):
        text = token.content if token.type in ("fence", "code_block") else plain_text(token)
        if before.type != "heading_open":
            found[-1][2].extend(text.split())
        elif (before.tag, text) != ("h1", title):
            found.append((text, str(before.attrs["id"]), []))
    return tuple(SearchEntry(name, " ".join(words), anchor) for name, anchor, words in found)


def _take_chosen_anchor(inline: Token) -> str | None:
    """Remove a `{#anchor}` from the end of a heading, and return its name."""
    last = inline.children[-1] if inline.children else inline
    if last.type == "text" and (chosen := _CHOSEN_ANCHOR.search(last.content)):
        last.content = last.content[: chosen.start()].rstrip()
        return chosen[1]
    return None


def _anchor_from_words(inline: Token) -> str:
    """Make an anchor as GitHub does. Bound figures are left out, so a link outlives a change in them."""
    words = "".join(token.content for token in inline.children or () if token.type in ("text", "code_inline"))
    return re.sub(r"[^\w\- ]", "", words.strip().lower()).replace(" ", "-") or "section"


def _unused(wanted: str, taken: Counter[str]) -> str:
    anchor = wanted
    while anchor in taken:
        taken[wanted] += 1
        anchor = f"{wanted}-{taken[wanted]}"
    taken[anchor] = 0
    return anchor
