"""Removes what people put around a name or a number: emphasis, links, medals and footnote marks."""

import html
import re
from collections import Counter
from collections.abc import Container
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from benchpub.reading.cells.spelling import CELLS_REMEMBERED

_MAY_BE_MARKED = (
    r"[*`†‡§¶¹²³⁴-⁹⭐✨\x{1F195}-\x{1F949}]|\]\(|\[\^|<[a-zA-Z]|&#?\w+;|\\(pm|text|mathbf|underline)"
)
_LONGEST = 1000
# The raised digit of 10³ may be a power.
_POWER = re.compile(r"(?<![\w.,-])10⁻?[⁰¹²³⁴-⁹]")
_MEDALS = "🥇🥈🥉"
_BADGES = f"{_MEDALS}🏆🏅🎖👑⭐🌟🔥🆕✨\ufe0f"
_TARGET = r"\((?:[^()]|\([^()]*\))*\)"
_TAGS = "a|b|strong|i|em|u|ins|mark|span|font|code|small|sub|div|p|center|img|nobr"
# Emphasis counts only at the edges of words, so that 2*3*4 stays as it is.
_MARKUP = [
    (re.compile(pattern, re.IGNORECASE), kept)
    for pattern, kept in (
        (rf"!\[[^\[\]]*\]{_TARGET}", ""),
        (rf"(?<!\w)\[((?:[^\[\]]|\[[^\[\]]*\])+)\]{_TARGET}", r"\1"),
        (r"<br ?/?>", " "),
        (rf"</(?:{_TAGS})>|<(?:{_TAGS})\s[^<>=]*=[^<>]*>|<({_TAGS})>(?=.{{0,999}}</\1>)", ""),
        (r"(?<![\w*])(\*{1,3})([^\s*](?:[^*]*[^\s*])?\*??)\1(?![\w*])", r"\2"),
        (r"^`([^`]+)`$", r"\1"),
        (r"\\(?:textbf|mathbf|underline|textit)\{([^{}]*)\}", r"\1"),
        (r"\$?\\pm\$?", "±"),
    )
]
_MARKUP_SIGN = re.compile(r"[\[<*`\\]")
"""Every pattern above needs one of these."""
_ENTITY = re.compile(r"&#?\w+;")
_NOTE = r"[†‡§¶]|\[\^\w+\]|<sup>[^<>±]{0,20}</sup>"
_NUMBER_NOTE = re.compile(rf"^[*†‡ ]+|(?: ?(?:{_NOTE}|[*↑↓]|\[\w\]|[⁰¹²³⁴-⁹ᵃᵇᶜᵈ])){{1,6}}(?=$| ?[±(])")
# A* and R² are names.
_NAME_NOTE = re.compile(rf"(?: ?(?:{_NOTE}|(?:(?<=[\d)])|(?<=[a-z]{{3}}))[¹²³⁴-⁹])){{1,6}}$")
_STARRED = re.compile(r"(?![A-Z]{1,4}\*)([^*]*[\w)]) ?\*{1,3}")


def without_markup(text: str) -> str:
    """Return a cell without emphasis, links and medals. A medal that stands alone gives its place."""
    if len(text) > _LONGEST:
        return text
    plain = text
    for pattern, kept in _MARKUP if _MARKUP_SIGN.search(text) else ():
        plain = pattern.sub(kept, plain)
    plain = _ENTITY.sub(lambda entity: html.unescape(entity[0]), plain).strip()
    if len(plain) == 1 and plain in _MEDALS:
        return str(_MEDALS.index(plain) + 1)
    if re.search(r"\w", plain):
        plain = plain.strip(f"{_BADGES} ")
    return text if plain == text else " ".join(plain.split())


@lru_cache(maxsize=CELLS_REMEMBERED)
def bare_number(text: str) -> str:
    """Return a number's cell without markup and footnote marks."""
    text = re.sub(r"^(_{1,2})(.+)\1$", r"\2", without_markup(text))
    return text if _POWER.search(text) else _NUMBER_NOTE.sub("", text)


def bare_name(text: str) -> str:
    """Return a name or a header without markup and footnote marks."""
    name = without_markup(text)
    name = name if _POWER.search(name) else _NAME_NOTE.sub("", name)
    return starred[1] if (starred := _STARRED.fullmatch(name)) else name


def bare_names(distinct: pa.Array, kept: Container[str] = ()) -> pa.Array:
    """Remove marks from distinct names. The `kept` names stay, as do footnotes that tell two apart."""
    is_marked = pc.match_substring_regex(distinct, _MAY_BE_MARKED)
    if not is_marked.true_count:
        return distinct
    marked = distinct.filter(is_marked).to_pylist()
    noted = [without_markup(text) for text in marked]
    bare = {text: bare_name(text) for text in noted}
    uses = Counter(
        bare.get(text, text) for text in {*noted, *distinct.filter(pc.invert(is_marked)).to_pylist()}
    )
    chosen = [(bare[text] if uses[bare[text]] == 1 else text) or None for text in noted]
    chosen = [text if text in kept else plain for text, plain in zip(marked, chosen, strict=True)]
    return pc.replace_with_mask(distinct, is_marked, pa.array(chosen, pa.string()))
