"""Recognises redaction markers, and tells which texts a redacted one could have come from."""

import re
from functools import cache

MARKER = re.compile(r"\[redacted ?([^\]]*)\]")
_SHAPES = {
    "email": r"\S+@\S+\.\S+",
    "host": r"\S+\.[A-Za-z]\S+",
    "address": r"\S*\d[.:-]\S+[.:-]\S+",
    "path": r"\S{0,10}[\\/].*|\S*-(?:Users|home|of)-.+|local",
    "link": r".+://.+",
    "GUID": r"[0-9A-Fa-f_–-]{36}",
}
"""For each kind of marker, a pattern wide enough for all that any version has replaced with it."""


def has_marker(text: str) -> bool:
    """Return whether a text holds the marker of a redacted value."""
    return bool(MARKER.search(text))


def could_hide(redacted: str, text: str) -> bool:
    """Return whether redacting `text` could have given `redacted`, under any version's rules."""
    return bool(_unredacted(redacted).fullmatch(text))


@cache
def _unredacted(redacted: str) -> re.Pattern[str]:
    parts = MARKER.split(redacted)
    pieces = (
        f"(?:{_SHAPES.get(part, '.+')})" if at % 2 else re.escape(part) for at, part in enumerate(parts)
    )
    return re.compile("".join(pieces))
