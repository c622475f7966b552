"""Decodes a text in each way that a reader could, keeping track of positions in the original."""

import base64
import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

Span = tuple[int, int]
DEEPEST_NESTING = 6
INLINE_TAGS = "a|abbr|b|br|code|del|em|font|i|ins|kbd|mark|s|small|span|strong|sub|sup|tspan|u|wbr"

_INVISIBLE = re.compile(
    "[\u0300-\u036f\u115f\u1160\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef\ud800-\udfff"
    "\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\u2800\ufe20-\ufe2f]"
)
# Hyphens and letters that Unicode keeps apart from the ASCII ones that they pass for.
# Some pass for them only as capitals.
_LOOKALIKES = str.maketrans(
    "\u2010\u2012\u2212ıøłđ" + "аеорсхуіѕјвкмнт" + "οαιβεζηκμνρτυχ",
    "---iold" + "aeopcxyisjbkmht" + "oaibezhkmnptyx",
)
# Ordinary words use base64's alphabet too, so a run needs a capital or a digit after its first letter.
_BASE64 = re.compile(
    r"(?<![\w+/-])(?=[\w+/-][a-z_/-]*+[A-Z0-9+])(?:[\w+/-]{60,}+\r?\n)*[\w+/-]{6,}+={0,2}", re.ASCII
)
_LEGIBLE = re.compile(r"[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]+")


class Edit(NamedTuple):
    """Holds where a replacement stands in the new text, and where what it replaced stood in the old."""

    start: int
    end: int
    old_start: int
    old_end: int


@dataclass(frozen=True, slots=True)
class DecodedText:
    """Holds a text, and the edits that made it from another."""

    text: str
    parent: "DecodedText | None" = None
    edits: tuple[Edit, ...] = ()

    def rewritten(self, pattern: re.Pattern[str], rewrite: Callable[[str], str]) -> "DecodedText":
        """Return the text with its matches replaced, or this same object if nothing changes."""
        if not pattern.search(self.text):
            return self
        edits: list[Edit] = []

        def record(match: re.Match[str]) -> str:
            new = rewrite(match[0])
            if new != match[0]:
                start = match.start() + (edits[-1].end - edits[-1].old_end if edits else 0)
                edits.append(Edit(start, start + len(new), *match.span()))
            return new

        text = pattern.sub(record, self.text)
        return DecodedText(text, self, tuple(edits)) if edits else self

    def origin(self, start: int, end: int) -> Span:
        """Return the part of the original text that a part of this one was decoded from."""
        if self.parent is None:
            return start, end
        if before := bisect_right(self.edits, start, key=lambda edit: edit.start):
            edit = self.edits[before - 1]
            start = edit.old_start if start < edit.end else start - edit.end + edit.old_end
        if before := bisect_left(self.edits, end, key=lambda edit: edit.start):
            edit = self.edits[before - 1]
            end = edit.old_end + max(0, end - edit.end)
        return self.parent.origin(start, end)


@lru_cache(maxsize=1 << 14)
def plain_character(character: str) -> str:
    """Return a character without case, accent or compatibility form, or nothing if it is invisible."""
    if unicodedata.category(character) in ("Cf", "Cc"):
        return ""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return _INVISIBLE.sub("", folded).translate(_LOOKALIKES)


_UNUSUAL = re.compile(r"[^\t\n\r -~]")


def plain_form(view: DecodedText) -> DecodedText:
    """Reduce each character of a text to its plain form.

    ASCII letters keep their case, which keys and base64 need.
    """
    return view.rewritten(_UNUSUAL, _plain_keeping_case)


@lru_cache(maxsize=1 << 14)
def _plain_keeping_case(character: str) -> str:
    folded = plain_character(character)
    return folded.upper() if character.isupper() and folded.isascii() else folded


def _unescape(escape: str) -> str:
    if escape[1] == "x" and len(escape) > 4:  # UTF-8, as Python prints bytes.
        return bytes.fromhex(escape.replace("\\x", "")).decode(errors="replace")
    if escape[1] in "uUx":
        units = [chr(int(digits.strip("{}"), 16)) for digits in re.split(r"[\\%][uUx]", escape)[1:]]
        return "".join(units).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "\n" if escape[1] in "nrt" else escape[1]


_ENCODINGS: tuple[tuple[re.Pattern[str], Callable[[str], str]], ...] = (
    (re.compile(r"%[c-fC-F][0-9a-fA-F](?:%[89abAB][0-9a-fA-F]){1,3}|%[0-7][0-9a-fA-F]"), unquote),
    (re.compile(r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[A-Za-z][A-Za-z0-9]{1,31};)"), html.unescape),
    (
        re.compile(
            r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[0-9a-fA-F]{4}|\\u[0-9a-fA-F]{4}|\\u\{[0-9a-fA-F]{1,5}\}"
            r"|\\U000[0-9a-fA-F]{5}|%u[0-9a-fA-F]{4}|\\x[c-fC-F][0-9a-fA-F](?:\\x[89abAB][0-9a-fA-F]){1,3}"
            r"|\\x[0-9a-fA-F]{2}|\\[nrt!-/:-@\[-`{-~]"
        ),
        _unescape,
    ),
    # Emphasis and tags can cut a word in two, as can a terminal's colour codes.
    (
        re.compile(
            rf"[*`]+|~~|</?(?i:{INLINE_TAGS})(?: [^<>]{{0,500}})?/?>|<!--[^<>]{{0,500}}>|\[[0-9;]{{1,12}}m"
        ),
        lambda markup: " " if markup[:3].lower() == "<br" else "",
    ),
)
_SIGN_OF_ENCODING = re.compile(r"[%&\\*`~<\[]")


def decodings(text: str) -> Iterator[DecodedText]:
    """Yield the text as it stands and after each decoding.

    Each is searched, since a decoding can be wrong: `C:\\Users\\nick` has no newline.
    """
    view = plain_form(DecodedText(text))
    yield view
    for _ in range(DEEPEST_NESTING):
        if not _SIGN_OF_ENCODING.search(view.text):
            return
        undecoded = view
        for pattern, decode in _ENCODINGS:
            if (decoded := view.rewritten(pattern, decode)) is not view:
                view = plain_form(decoded)
                yield view
        if view is undecoded:
            return


def base64_texts(text: str) -> Iterator[tuple[Span, str]]:
    """Yield each run of base64 that holds text. As a prefix may be glued on, all four starts are tried."""
    for run in _BASE64.finditer(text):
        digits = re.sub(r"[\r\n=]", "", run[0])
        if digits.strip("0123456789abcdef-"):  # Hex digits alone are a hash.
            starts = range(4 if len(digits) > 12 else 1)
            if legible := [part for start in starts for part in _legible(digits[start:])]:
                yield run.span(), "\n".join(legible)


def base64_bytes(digits: str) -> bytes:
    """Decode base64 in either alphabet, without padding."""
    return base64.urlsafe_b64decode(digits[: len(digits) - (len(digits) % 4 == 1)] + "==")


def _legible(digits: str) -> list[str]:
    """Return the stretches of readable text in a run of base64."""
    data = base64_bytes(digits)
    # PowerShell encodes UTF-16, in which every other byte of Latin text is zero.
    text = data.decode("utf-16-le" if data[1::2].count(0) > len(data) / 4 else "utf-8", "replace")
    # Short stretches of any bytes are legible by chance.
    return [part for part in _LEGIBLE.findall(text) if len(part) >= 10 or part == text]
