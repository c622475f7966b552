"""A kind of identifier that has a shape.

A rule's trigger is a short expression that every match contains. RE2 looks for all triggers at once;
the pattern, which needs look-arounds, runs only on text that has one. Each pattern starts at a word's edge
and repeats possessively or within bounds, so that it too takes linear time.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from benchpub.privacy.decoding import Span


@dataclass(frozen=True)
class Rule:
    kind: str
    triggers: tuple[str, ...]
    """Matched whatever the case."""
    pattern: str
    """Where it has a group named `value`, only that is private."""
    confirm: Callable[[re.Match[str]], bool] = lambda match: True

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.ASCII)

    def spans(self, text: str) -> Iterator[Span]:
        group = self._compiled.groupindex.get("value", 0)
        return (match.span(group) for match in self._compiled.finditer(text) if self.confirm(match))
