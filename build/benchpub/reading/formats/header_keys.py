"""Reduces a header to its words, so that its spelling does not matter."""

import re
import unicodedata
from functools import lru_cache

from benchpub.reading.limits import MAX_COLUMNS


def header_words(header: str) -> list[str]:
    """Split a header into words: `Cost_PerPage (USD)` has cost, per, page and usd."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
    return re.findall(r"[^\W_]+", spaced.casefold())


@lru_cache(maxsize=MAX_COLUMNS)
def header_key(header: str) -> str:
    """Return a header without its case, spaces and punctuation."""
    return "".join(header_words(header)) or header
