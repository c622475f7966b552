"""Ids made from other tools' names: redacted, on one line, and still distinct."""

import re
from collections.abc import Callable, Iterable

from benchpub.reading.importers.logged import numbered, tag
from benchpub.study.values import tidy

LONGEST_NAME = 300


class Names:
    def __init__(self, scrub: Callable[[str], str]) -> None:
        self._scrub = scrub
        self._cleaned: dict[str, str] = {}

    def clean(self, name: str) -> str:
        if name not in self._cleaned:
            self._cleaned[name] = _one_line(self._scrub(_one_line(name)))[:LONGEST_NAME].strip() or "unnamed"
        return self._cleaned[name]

    def distinct(self, name: str) -> str:
        """Two names that read the same once redacted must not become one, in this import or a later one."""
        cleaned = self.clean(name)
        return cleaned if cleaned == _one_line(name) else f"{cleaned} {tag(name)[:4]}"

    def of_checks(self, checks: Iterable[str]) -> dict[str, str]:
        """Numbered in an order that only the set decides, so that runs on the same tasks agree."""
        ordered = sorted(set(checks), key=lambda check: (self.clean(check) != check, check))
        return dict(zip(ordered, numbered(map(self.clean, ordered)), strict=True))

    def slug(self, *parts: str | None) -> str:
        # Redaction comes first: an address without its @ would no longer be recognised.
        return re.sub(r"[^\w.+]+", "-", "-".join(self.distinct(part) for part in parts if part)).strip("-")


def _one_line(name: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f\u200b\ufeff\ud800-\udfff]", " ", tidy(name)).split())
