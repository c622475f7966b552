"""Makes one fast pass of RE2 over raw bytes, to find where a closer look is needed.

Bytes in which it finds nothing hold no rule's trigger, no term and nothing that could be decoded.
"""

import re
from collections.abc import Iterable
from functools import cached_property

import re2

from benchpub.privacy.text.decoding import INLINE_TAGS, Span
from benchpub.privacy.text.rule import Rule

# Four digits of base64 that stand for three bytes of ASCII text.
_QUAD = "[CDI-Za-f][AC-HQS-Xgi-nwyz0-3][ABEFIJMNQRUVYZcdghklopstwx014589][A-Za-z0-9+/_-]"
_BASE64 = (
    rf"(\b|{_QUAD}){_QUAD}{_QUAD}",
    rf"{_QUAD}[I-Za-f]([AQgw]=|[A-Za-z0-9][AEIMQUYcgkosw048])=",
    "([I-Za-f][AQgw][AB].A[C-H][AEIMQUYcgkosw048]A){2}",
)
_ENCODED = (
    r"%u?[0-9a-fA-F]{2}",
    r"&#[0-9xX]|&[A-Za-z][A-Za-z0-9]+;",
    r"[\\*`\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|~~|\[[0-9;]+m",
    rf"[\w@.:/=-](</?(?i:{INLINE_TAGS})( [^<>]*)?/?>|<!--[^>]*>)+[@.:/=-]{{0,3}}\w",
    # All that is not ASCII, but for the spaces, dashes, quotes, arrows and signs that pages are full of.
    r"[\xc4-\xe1\xe3-\xf4]|\xc3[^\x97]|\xc2[^\xa0\xa3\xa7\xa9\xab\xb0\xb1\xb6\xb7\xbb]",
    r"\xe2[^\x80\x86\x9c]|\xe2\x80[^\x87\x88\x93\x94\x98\x99\x9c\x9d\xa2\xb9\xba]|\xe2\x86[^\x90-\x99]",
)
_SPACE = r"(?: |\xc2\xa0|\xe2\x80[\x87\x88])"


class Screen:
    def __init__(self, rules: Iterable[Rule], term_triggers: Iterable[str]) -> None:
        triggers = [
            *map(_trigger, rules),
            *_BASE64,
            *_ENCODED,
            *(f"(?i:{trigger})" for trigger in term_triggers),
        ]
        self._search = re2.compile("|".join(triggers).encode(), _options()).search

    def next_candidate(self, data: bytes, start: int = 0) -> Span | None:
        """Return the next stretch that may hold an identifier, or None. It may cross cells and lines."""
        match = self._search(data, start)
        return match.span() if match else None


class RuleSet:
    def __init__(self, *rules: Rule) -> None:
        self.rules = rules

    def triggered_by(self, text: str) -> tuple[list[Rule], bool]:
        """Return the rules that a text triggers, and whether it may hold base64."""
        found = self._shapes.Match(text.encode()) or ()
        return [self.rules[index] for index in found if index < len(self.rules)], len(self.rules) in found

    @cached_property
    def _shapes(self) -> re2.Set:
        shapes = re2.Set.SearchSet(_options())
        for triggers in (*map(_trigger, self.rules), "|".join(_BASE64)):
            shapes.Add(triggers.encode())
        shapes.Compile()
        return shapes


def _trigger(rule: Rule) -> str:
    """Return the pattern that shows where a rule may match.

    A space outside a class of characters also stands for the spaces that pages set between words.
    """
    either = f"(?i:{'|'.join(rule.triggers)})"
    return re.sub(r"\\.|\[(?:\\.|[^\]])*\]| ", lambda part: _SPACE if part[0] == " " else part[0], either)


def _options() -> re2.Options:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.never_capture = True
    options.log_errors = False  # Its messages would quote the terms.
    # A ceiling on the automaton, which is built as the text needs it. Below its needs, RE2 slows tenfold.
    options.max_mem = 1 << 29
    return options
