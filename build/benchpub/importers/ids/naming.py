"""Puts other tools' names on one line, and redacts them."""

import re
from collections.abc import Callable

from benchpub.study.values import tidy

LONGEST_NAME = 300


class Names:
    """Cleans names for use as ids, and remembers each result."""

    def __init__(self, scrub: Callable[[str], str]) -> None:
        self._scrub = scrub
        self._cleaned: dict[str, str] = {}

    def clean(self, name: str) -> str:
        if name not in self._cleaned:
            self._cleaned[name] = one_line(self._scrub(one_line(name)))[:LONGEST_NAME].strip() or "unnamed"
        return self._cleaned[name]


def one_line(name: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f\u200b\ufeff\ud800-\udfff]", " ", tidy(name)).split())
