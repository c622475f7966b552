"""One pass of Hyperscan over raw bytes, to say where a closer look is needed.

Bytes in which it finds nothing hold no rule's trigger, no term and nothing that could be decoded.
"""

import re
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache

import hyperscan

from benchpub.privacy.decoding import INLINE_TAGS
from benchpub.privacy.rules import RULES, Rule

# Four digits of base64 that stand for three bytes of ASCII text.
_QUAD = "[CDI-Za-f][AC-HQS-Xgi-nwyz0-3][ABEFIJMNQRUVYZcdghklopstwx014589][A-Za-z0-9+/_-]"
_BASE64 = (
    rf"(^|[^A-Za-z0-9]|{_QUAD}){_QUAD}{_QUAD}",
    rf"{_QUAD}[I-Za-f][A-Za-z0-9](=|[AEIMQUYcgkosw048])=",
    "([I-Za-f][AQgw][AB].A[C-H][AEIMQUYcgkosw048]A){2}",
)
_ENCODED = (
    r"%[0-9a-fA-F]{2}",
    r"&#[0-9xX]|&[A-Za-z][A-Za-z0-9]+;",
    r"[\\*`\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|~~|\[[0-9;]+m",
    rf"[\w@.:/=-](</?({INLINE_TAGS})( [^<>]*)?/?>|<!--[^>]*>)+[@.:/=-]{{0,3}}\w",
    # All that is not ASCII, but for the dashes, quotes, arrows and signs that pages are full of.
    r"[\xc3-\xe1\xe3-\xf4]|\xc2[^\xa3\xa7\xa9\xab\xb0\xb1\xb6\xb7\xbb]",
    r"\xe2[^\x80\x86\x9c]|\xe2\x80[^\x93\x94\x98\x99\x9c\x9d\xa2\xb9\xba]|\xe2\x86[^\x90-\x99]",
)
BASE64, ENCODED = len(RULES), len(RULES) + 1
Hit = tuple[int, int]
"""What was found, and the offset at which it ends."""


class _Expressions:
    def __init__(self, expressions: Sequence[tuple[bytes, int, int]], *, literal: bool = False) -> None:
        patterns, ids, flags = map(list, zip(*expressions, strict=True))
        self._database = hyperscan.Database()
        self._database.compile(expressions=patterns, ids=ids, flags=flags, literal=literal)
        self._threads = threading.local()

    def hits(self, data: bytes, *, first_only: bool = False) -> list[Hit]:
        if not hasattr(self._threads, "scratch"):
            self._threads.scratch = hyperscan.Scratch(self._database)
        found: list[Hit] = []

        def on_match(what: int, _start: int, end: int, _flags: int, _context: object) -> bool:
            found.append((what, end))
            return first_only

        with suppress(hyperscan.ScanTerminated):
            self._database.scan(data, on_match, scratch=self._threads.scratch)
        return found


@cache
def _shapes() -> _Expressions:
    caseless = hyperscan.HS_FLAG_CASELESS
    triggers = [(trigger, index, caseless) for index, rule in enumerate(RULES) for trigger in rule.triggers]
    triggers += [(trigger, BASE64, 0) for trigger in _BASE64] + [
        (trigger, ENCODED, 0) for trigger in _ENCODED
    ]
    return _Expressions([(trigger.encode(), what, flags) for trigger, what, flags in triggers])


class Screen:
    def __init__(self, anchors: Iterable[str]) -> None:
        self._passes = [_shapes()]
        anchors = sorted(anchors)
        # The shortest anchors lie in most words, so they must come with their edges.
        short = [anchor for anchor in anchors if re.fullmatch("[a-z]{1,3}", anchor)]
        edged = [f"(^|[^a-z])({'|'.join(short)})([^a-z]|$)"] if short else []
        for literal, patterns in ((True, sorted(set(anchors) - set(short))), (False, edged)):
            if patterns:
                expressions = [
                    (pattern.encode(), BASE64 + 2, hyperscan.HS_FLAG_CASELESS) for pattern in patterns
                ]
                self._passes.append(_Expressions(expressions, literal=literal))

    def offsets(self, data: bytes) -> list[int]:
        """In order, the offset of a byte within each thing found."""
        return sorted([end - 1 for each in self._passes for _, end in each.hits(data)])

    def is_clear(self, data: bytes) -> bool:
        return not any(each.hits(data, first_only=True) for each in self._passes)

    def leads(self, text: str) -> tuple[list[Rule], bool]:
        """The rules that a text triggers, and whether it may hold a term or base64."""
        data = text.encode()
        found = {what for each in self._passes for what, _ in each.hits(data)}
        return [RULES[what] for what in sorted(found) if what < BASE64], bool(found & {BASE64, BASE64 + 2})
