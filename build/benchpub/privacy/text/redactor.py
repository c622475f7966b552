"""Finds identifiers in text, and replaces them with a visible marker."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from benchpub.privacy.text.decoding import DecodedText, Span, base64_texts, decodings, plain_form
from benchpub.privacy.text.logged_accounts import LOGGED_ACCOUNTS
from benchpub.privacy.text.logged_machines import LOGGED_MACHINES
from benchpub.privacy.text.logged_people import LOGGED_PEOPLE
from benchpub.privacy.text.logged_places import LOGGED_PLACES
from benchpub.privacy.text.personal_numbers import LOGGED_NUMBERS
from benchpub.privacy.text.rules import RULES
from benchpub.privacy.text.screen import RuleSet, Screen
from benchpub.privacy.text.terms import Terms, term_key

TERM = "private term"
DEEPEST_BASE64 = 3
_RULES_FOR_ALL_TEXT = RuleSet(*RULES)
_RULES_FOR_DATA = RuleSet(
    *RULES, *LOGGED_PLACES, *LOGGED_PEOPLE, *LOGGED_MACHINES, *LOGGED_ACCOUNTS, *LOGGED_NUMBERS
)
MARKERS = {rule.kind: f"[redacted {rule.kind}]" for rule in _RULES_FOR_DATA.rules} | {TERM: "[redacted]"}


class Finding(NamedTuple):
    """Holds one identifier: its place in a text, and its kind."""

    start: int
    end: int
    kind: str
    value: str
    """What was read there, once decoded. For the local report, never for a message."""


class Redactor:
    """Finds identifiers by their shape, and the private `terms`, except within the `public` values."""

    def __init__(self, terms: Iterable[str] = (), public: Iterable[str] = ()) -> None:
        self._rules = _RULES_FOR_ALL_TEXT
        self._terms = Terms(terms)
        self._public = (*public, *MARKERS.values())
        # The same cell comes back in a page, the CSV, the Parquet file and the search index.
        self._cached_find = lru_cache(maxsize=1 << 16)(self._find)

    @cached_property
    def for_data(self) -> "Redactor":
        """Return the redactor for text from logs and tables, which nobody wrote with publication in mind.

        It finds all that this one does, and also each path, host and account that is not known to be public.
        """
        strict = Redactor()
        strict._rules, strict._terms, strict._public = _RULES_FOR_DATA, self._terms, self._public
        return strict

    @cached_property
    def screen(self) -> Screen:
        """The fast first pass, which finds where these rules and terms could match."""
        return Screen(self._rules.rules, self._terms.triggers())

    def __reduce__(self) -> tuple[Callable[..., "Redactor"], tuple[object, ...]]:
        """Let a worker make its own copy, since compiled matchers do not pickle."""
        return _unpickled, (self._terms.given, self._public, self._rules is _RULES_FOR_DATA)

    def find(self, text: str) -> tuple[Finding, ...]:
        """Return every identifier in a text, in order. They may overlap."""
        return self._cached_find(text)

    def find_among(self, values: pa.Array) -> dict[str, tuple[Finding, ...]]:
        """Search many distinct texts at once, and return the findings of those that have any."""
        if not len(values := values.drop_null().cast(pa.large_string())):
            return {}
        lines = pc.binary_join_element_wise(values, *pa.array(["", "\n"], pa.large_string()))
        ends = memoryview(lines.buffers()[1].to_pybytes()).cast("q")[1 : len(lines) + 1]
        data = lines.buffers()[2].to_pybytes()[: ends[-1]]
        private: dict[str, tuple[Finding, ...]] = {}
        start = row = 0
        while row < len(lines) and (stretch := self.screen.next_candidate(data, start)):
            # The stretch hides any other candidate within it, so every text that it touches is read.
            first = max(row, bisect_right(ends, stretch[0]))
            row = max(first, bisect_right(ends, stretch[1] - 1)) + 1
            start = ends[row - 1] - 1
            private |= {text: found for text in values[first:row].to_pylist() if (found := self.find(text))}
        return private

    def scrub(self, text: str) -> str:
        """Return the text with a marker in place of each identifier."""
        # A marker puts a word boundary beside its neighbours, after which they may match a rule too.
        for _ in range(3):
            if not (found := self.find(text)):
                break
            text = replace_findings(text, found, lambda finding: MARKERS[finding.kind])
        return text

    def stands_in_public(self, finding: Finding) -> bool:
        """Return whether a public value holds the finding too, as `Mary Major` holds the term `Mary`."""
        return term_key(finding.value) in self._within_public

    @cached_property
    def _within_public(self) -> set[str]:
        texts = (
            plain_form(DecodedText(value)).text for value in self._public if value not in MARKERS.values()
        )
        return {term_key(finding.value) for text in texts for finding in self._find_without_decoding(text, 0)}

    def _find(self, text: str, depth: int = 0) -> tuple[Finding, ...]:
        if self.screen.next_candidate(text.encode(errors="surrogatepass")) is None:
            return ()
        readings = list(decodings(text))
        found = {
            Finding(*view.origin(start, end), kind, value)
            for view in readings
            for start, end, kind, value in self._find_without_decoding(view.text, depth)
        }
        private = _outside_spans(found, self._public_spans(readings)) if found else ()
        return tuple(
            sorted(private, key=lambda finding: (finding.start, -finding.end, finding.kind == TERM, finding))
        )

    def _find_without_decoding(self, text: str, depth: int) -> Iterator[Finding]:
        rules, has_base64 = self._rules.triggered_by(text)
        for kind, spans in [
            *((rule.kind, rule.spans(text)) for rule in rules),
            (TERM, self._terms.spans(text)),
        ]:
            for start, end in spans:
                yield Finding(start, end, kind, text[start:end])
        if depth < DEEPEST_BASE64 and (has_base64 or self._terms.base64_parts):
            for span, decoded in base64_texts(text):
                yield from (Finding(*span, *inner[2:]) for inner in self._find(decoded, depth + 1))

    @cached_property
    def _public_pattern(self) -> re.Pattern[str]:
        values = {plain_form(DecodedText(value)).text.lower().strip() for value in self._public}
        # A public id also names a file, in lower case with hyphens.
        values |= {re.sub(r"[^a-z0-9]+", "-", value).strip("-") for value in values}
        choices = (
            r"\s+".join(map(re.escape, value.split()))
            for value in sorted(values, key=len, reverse=True)
            if value
        )
        return re.compile(rf"(?<![a-z0-9])(?:{'|'.join(choices)})(?![a-z0-9])")

    def _public_spans(self, readings: list[DecodedText]) -> list[Span]:
        matches = (
            (view, match) for view in readings for match in self._public_pattern.finditer(view.text.lower())
        )
        return sorted(view.origin(*match.span()) for view, match in matches)


def _outside_spans(findings: Iterable[Finding], spans: list[Span]) -> Iterator[Finding]:
    """Yield the findings that do not lie wholly within one of the sorted spans."""
    starts, reach = [start for start, _ in spans], [0, *accumulate((end for _, end in spans), max)]
    return (finding for finding in findings if finding.end > reach[bisect_right(starts, finding.start)])


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Merge findings that overlap into one, which has the kind of the first."""
    apart: list[Finding] = []
    for finding in findings:
        if apart and finding.start < apart[-1].end:
            apart[-1] = apart[-1]._replace(end=max(apart[-1].end, finding.end))
        else:
            apart.append(finding)
    return apart


def replace_findings(text: str, findings: Iterable[Finding], marker: Callable[[Finding], str]) -> str:
    """Return the text with each finding, or group of overlapping ones, replaced by its marker."""
    parts, position = [], 0
    for finding in merged(findings):
        parts += [text[position : finding.start], marker(finding)]
        position = finding.end
    return "".join([*parts, text[position:]])


def _unpickled(terms: Iterable[str], public: Iterable[str], for_data: bool) -> Redactor:
    redactor = Redactor(terms, public)
    return redactor.for_data if for_data else redactor


def describe_kind(kind: str) -> str:
    """Name a kind of identifier for a message, which must never give its value."""
    names = {"email": "an email address", "key": "a key or password", "path": "a home or network path"}
    names |= {"account": "the id of an account", "name": "the name of a person"}
    names |= {kind: f"a private {kind}" for kind in ("link", "host", "address")}
    return names.get(kind, f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}")
