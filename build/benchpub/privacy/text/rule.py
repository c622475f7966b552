"""Defines a rule, which finds one kind of identifier by its shape.

A rule's trigger is a short expression that every match contains. RE2 looks for all triggers at once;
the pattern, which needs look-arounds, runs only on text that has one. Each pattern starts at a word's edge
and repeats possessively or within bounds, so that it too takes linear time.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from benchpub.privacy.text.decoding import Span

Confirm = Callable[[re.Match[str]], bool]


def text_before(match: re.Match[str]) -> str:
    """Return the few words that lead up to a match."""
    return match.string[max(0, match.start() - 40) : match.start()]


@dataclass(frozen=True)
class Rule:
    """Finds one kind of identifier: `pattern` proposes a match, and `confirm` accepts or rejects it."""

    kind: str
    triggers: tuple[str, ...]
    """RE2 expressions, matched in any case, of which one occurs in every match."""
    pattern: str
    """Where it has a group named `value`, what comes before that is not private."""
    confirm: Confirm = lambda match: True
    rest: str = ""
    """A pattern for what follows a match, and is redacted with it only if the match is confirmed."""
    kept: Callable[[re.Match[str]], int] = lambda match: 0
    """How many characters at the end of a match are not private."""

    @cached_property
    def _compiled(self) -> tuple[re.Pattern[str], re.Pattern[str]]:
        return re.compile(self.pattern, re.ASCII), re.compile(self.rest)

    def spans(self, text: str) -> Iterator[Span]:
        """Yield the start and end of each identifier in a text."""
        pattern, rest = self._compiled
        position, group = 0, pattern.groupindex.get("value", 0)
        while match := pattern.search(text, position):
            position = match.end()
            if self.confirm(match):
                position = more.end() if (more := rest.match(text, position)) else position
                yield match.start(group), position - self.kept(match)
