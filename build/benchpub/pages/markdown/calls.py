"""Binds the `{{ calls }}` in prose. They are found while parsing, so code and escapes stay literal."""

import re
from collections.abc import Callable, Sequence

from markdown_it.token import Token
from markupsafe import escape

from benchpub.pages.markdown.tokens import with_lines
from benchpub.study.problems import Place, Problems

CallBinder = Callable[[str, Place, bool], str]
"""Takes a call's text, its place, and whether it has its paragraph to itself. Gives what replaces it."""

_BLOCK = re.compile(r"\s*(?:<!--.*?-->)?<(?:div|figure|section|table|details|aside|p|ul|ol|dl)\b")
_MISTAKES = {
    "{{": "This {{ has no closing }} in its paragraph, or a quote in it is not closed.",
    "{%": "{% statements %} are not supported, only {{ calls }}.",
    "{#": "{# comments #} are not supported: use <!-- -->, which is never published.",
}


def bind_calls(tokens: Sequence[Token], file: str, bind: CallBinder, problems: Problems) -> None:
    """Put in place of each call what `bind` gives for it, escaped unless it is `Markup`."""
    for position, inline in enumerate(tokens):
        for token, line in list(with_lines([inline])):
            if token.type == "mistake":
                _report(token, Place(file, line), problems)
            elif token.type == "call":
                alone = inline.children == [token] and tokens[position + 1].type == "paragraph_close"
                html = escape(bind(token.content.strip(), Place(file, line), alone))
                token.type, token.content = "html_inline", str(html)
                if alone and _BLOCK.match(html):
                    # A chart or table may not stand in a <p>. It gets no `text`, so search skips its labels.
                    tokens[position - 1].hidden = tokens[position + 1].hidden = True
                else:
                    token.meta["text"] = html.striptags()
        _flatten_nested(inline)


def _report(token: Token, place: Place, problems: Problems) -> None:
    fix = f"To show the braces themselves, write \\{token.content} or put them in `code`."
    problems.error("call-syntax", place, _MISTAKES[token.content], fix)
    token.type = "text"


def _flatten_nested(parent: Token) -> None:
    """Reduce a figure to its text within a link or an image's description, since it is itself a link."""
    nested = parent.type == "image"
    for token in parent.children or ():
        nested = token.type == "link_open" or (nested and token.type != "link_close")
        if nested and token.type == "html_inline":
            token.type, token.content = "text", token.meta["text"]
        _flatten_nested(token)
