"""Recognises the ids that benchpub 0.1.0 stored, so that importing a file again adds no run twice.

That release redacted a private name, and added four digits of its hash where two could have read alike.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from benchpub.importers.ids.naming import Names, one_line
from benchpub.importers.logs.logged import tag
from benchpub.privacy.text.markers import MARKER, could_hide, has_marker
from benchpub.privacy.text.redactor import Redactor
from benchpub.privacy.text.terms import Terms

_ONCE_PRIVATE = {
    "host": r"\.(?:local|internal|corp|lan)\b",
    "email": r"\w@\w",
    "path": r"(?i)\b(?:home|users)[\\/]",
    "address": r"\d(?:\.\d+){3}",
    "GUID": r"-\w{12}\b",
}
"""For each kind, the sign by which 0.1.0 redacted names that are public now."""


class SuffixedIds:
    """Finds the stored ids that end in digits of their name's hash. This needs no private terms."""

    def __init__(self, held: Iterable[str]) -> None:
        self._by_suffix: defaultdict[str, list[str]] = defaultdict(list)
        for each in sorted(filter(has_marker, held)):
            self._by_suffix[each.rpartition(" ")[2]].append(each)

    def find(self, name: str) -> str | None:
        held = self._by_suffix.get(_suffix(name), ()) if self._by_suffix else ()
        return next((each for each in held if could_hide(each[:-5], one_line(name))), None)


class FormerIds:
    """Spells names as 0.1.0 did, which had no stricter rules of redaction for data than for prose."""

    def __init__(self, held: Collection[str], suffixed: SuffixedIds, for_prose: Redactor) -> None:
        self._held, self._suffixed, self._names = held, suffixed, Names(for_prose.scrub)

    def bare(self, name: str) -> str | None:
        """Return the stored id of a name that no other in its table resembled, and so was only redacted."""
        redacted = self._names.clean(name)
        return redacted if redacted in self._held and has_marker(redacted) else None

    def as_imported(self, name: str) -> str:
        """Return the id that a log's name was given, or would have been."""
        if name in self._held:
            return name
        if stored := self._suffixed.find(name):
            return stored
        cleaned = self._names.clean(name)
        return cleaned if cleaned == one_line(name) else f"{cleaned} {_suffix(name)}"

    def hidden_by(self, bare: Iterable[str], names: Iterable[str], terms: Terms) -> dict[str, str]:
        """Pair names that are public now with the `bare` ids that hide them, where only one name fits."""
        new = [name for name in names if name not in self._held]
        suspects = {kind: set(filter(re.compile(sign).search, new)) for kind, sign in _ONCE_PRIVATE.items()}
        suspects[""] = {name for name in new if any(terms.spans(name))}
        hidden = {}
        for held in sorted(set(bare) - set(map(self._names.clean, new))):
            likely = set.intersection(*(suspects.get(kind, set()) for kind in MARKER.findall(held)))
            if len(fitting := [name for name in likely if could_hide(held, name)]) == 1:
                hidden[fitting[0]] = held
        return hidden


def _suffix(name: str) -> str:
    return tag(name)[:4]
