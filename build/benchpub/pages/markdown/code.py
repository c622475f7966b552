"""Renders fenced code, highlighted by Pygments if the fence names a language.

Only the classes named here are written, so a page holds the same kinds of markup under any Pygments.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from benchpub.pages.templating import Macros

LONGEST_HIGHLIGHTED = 20_000
"""Highlighting makes code several times as large, and a page has a budget."""
KINDS = {
    "Token.Comment": "comment",
    "Token.Generic.Prompt": "comment",
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Generic.Deleted": "keyword",
    "Token.Literal.String": "string",
    "Token.Generic.Inserted": "string",
    "Token.Literal.Number": "number",
    "Token.Name.Constant": "number",
    **{f"Token.Name.{name}": "name" for name in ("Attribute", "Builtin", "Class", "Function", "Tag")},
}

_show = Macros("prose.html")
# Material also takes the language as a class in braces: { .yaml }.
_LANGUAGE = re.compile(r"\s*(?:\{\s*\.)?([\w+#.-]++)(?!=)")
_TITLE = re.compile(r'\btitle="([^"]*)"')


def render_fence(_renderer: RendererHTML, tokens: Sequence[Token], index: int, *_: object) -> str:
    fence = tokens[index]
    named, title = _LANGUAGE.match(fence.info), _TITLE.search(fence.info)
    language = named[1] if named else None
    return str(_show.code(title and title[1], language, _highlighted(fence.content, language)))


def _highlighted(code: str, language: str | None) -> list[tuple[str | None, str]]:
    """Split code into pieces of one kind each, such as a keyword. Plain text has no kind."""
    plain: list[tuple[str | None, str]] = [(None, code)]
    if not language or len(code) > LONGEST_HIGHLIGHTED:
        return plain
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        tokens = list(get_lexer_by_name(language, stripnl=False).get_tokens(code))
    except ClassNotFound:
        return plain
    # Some lexers drop or add characters, and the reader must get the text that redaction saw.
    if "".join(text for _, text in tokens) != code:
        return plain
    by_kind = groupby(tokens, lambda token: _kind(str(token[0])))
    return [(kind, "".join(text for _, text in group)) for kind, group in by_kind]


def _kind(token_type: str) -> str | None:
    return next((kind for prefix, kind in KINDS.items() if token_type.startswith(prefix)), None)
