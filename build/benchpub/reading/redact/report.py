"""Keeps the author's own record of what was dropped, redacted and refused. It holds the private values."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from benchpub.privacy.text.redactor import TERM, Finding, describe_kind, merged
from benchpub.reading.redact.terms import PRIVATE_FOLDER
from benchpub.study.problems import Place, Problems, first_few

REPORT_FILE = f"{PRIVATE_FOLDER}/report.txt"
MAKE_PUBLIC = "if anyone may see it, list it under privacy.public in study.yml"
LONGEST_VALUE = 300
NAMED_PLACES = 12
_HEADING = "What benchpub kept out of the site. This file holds private values: do not share it.\n"


class ReportEntry(NamedTuple):
    action: str
    place: Place
    what: str
    value: str = ""
    times: int = 1

    def __str__(self) -> str:
        value = f": {' '.join(self.value[:LONGEST_VALUE].split())}" if self.value else ""
        more = f" (and in {self.times - 1:,} more rows)" if self.times > 1 else ""
        return f"{self.action}  {self.place}: {self.what}{value}{more}"


class Redaction(NamedTuple):
    place: Place
    kind: str
    times: int


def note_redactions(redactions: Iterable[Redaction], problems: Problems, fix: str | None) -> None:
    """Add a note for each file that says which kinds of value were redacted where, but not the values."""
    by_file: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for place, kind, times in redactions:
        where = f"column {place.column}" if place.column else place.key or (place.row and f"line {place.row}")
        by_file[place.file][kind, f" in {where}" if where else ""] += times
    for file, counts in by_file.items():
        total = counts.total()
        parts = [f"{kind}{where} ({times:,})" for (kind, where), times in counts.items()]
        listed = first_few(parts, NAMED_PLACES)
        message = f"{total:,} private {'value is' if total == 1 else 'values are'} redacted: {listed}."
        problems.note("redacted", Place(file), message, fix)


class PrivacyReport:
    """Collects the entries of the private report, and reports problems without their values."""

    def __init__(self, problems: Problems) -> None:
        self.problems = problems
        self._entries: list[ReportEntry] = []

    def with_problems(self, problems: Problems) -> "PrivacyReport":
        """Return a report that adds to the same entries, and keeps its problems apart."""
        other = PrivacyReport(problems)
        other._entries = self._entries
        return other

    def dropped(self, place: Place, what: str) -> None:
        self._entries.append(ReportEntry("dropped", place, what))

    def learnt(self, place: Place, terms: Iterable[str]) -> None:
        self._entries += [ReportEntry("learnt", place, "private term", term) for term in sorted(terms)]

    def redacted(self, place: Place, found: Iterable[Finding], times: int = 1) -> None:
        self._entries += [
            ReportEntry("redacted", place, each.kind, each.value, times) for each in merged(found)
        ]

    def refuse(self, place: Place, subject: str, found: Iterable[Finding], way_out: str) -> None:
        """Report an identifier that cannot be rewritten. Only the private report gives its value."""
        findings = merged(found)
        self._entries += [ReportEntry("refused", place, each.kind, each.value) for each in findings]
        kinds = " and ".join(dict.fromkeys(describe_kind(each.kind) for each in findings))
        self.problems.error("private", place, f"{subject} holds {kinds}.", f"{way_out}, or {MAKE_PUBLIC}.")

    @property
    def found_a_term(self) -> bool:
        return any(entry.what == TERM and entry.action != "learnt" for entry in self._entries)

    def summarise(self) -> None:
        redacted = (entry for entry in self._entries if entry.action == "redacted")
        redactions = (Redaction(entry.place, entry.what, entry.times) for entry in redacted)
        note_redactions(redactions, self.problems, f"A build lists them in {REPORT_FILE}.")

    def text(self) -> str:
        """Return the report's text, which is empty if there is nothing to report."""
        return "\n".join([_HEADING, *map(str, self._entries), ""]) if self._entries else ""
