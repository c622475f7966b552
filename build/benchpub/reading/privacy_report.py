"""The author's own record of what was dropped, redacted and refused. It holds the private values."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from benchpub.privacy.redactor import TERM, Finding, described, merged
from benchpub.reading.terms import PRIVATE_FOLDER
from benchpub.study.problems import Place, Problems

REPORT_FILE = f"{PRIVATE_FOLDER}/report.txt"
MAKE_PUBLIC = "if anyone may see it, list it under privacy.public in study.yml"
LONGEST_VALUE = 300
_HEADING = "What benchpub kept out of the site. This file holds private values: do not share it.\n"


class Entry(NamedTuple):
    action: str
    place: Place
    what: str
    value: str = ""
    times: int = 1

    def __str__(self) -> str:
        value = f": {' '.join(self.value[:LONGEST_VALUE].split())}" if self.value else ""
        more = f" (and in {self.times - 1:,} more rows)" if self.times > 1 else ""
        return f"{self.action}  {self.place}: {self.what}{value}{more}"


class PrivacyReport:
    def __init__(self, problems: Problems) -> None:
        self.problems = problems
        self._entries: list[Entry] = []

    def dropped(self, place: Place, what: str) -> None:
        self._entries.append(Entry("dropped", place, what))

    def learnt(self, place: Place, terms: Iterable[str]) -> None:
        self._entries += [Entry("learnt", place, "private term", term) for term in sorted(terms)]

    def redacted(self, place: Place, found: Iterable[Finding], times: int = 1) -> None:
        self._entries += [Entry("redacted", place, each.kind, each.value, times) for each in merged(found)]

    def refuse(self, place: Place, subject: str, found: Iterable[Finding], way_out: str) -> None:
        """For what cannot be rewritten. The message names the kind; only the report has the value."""
        findings = merged(found)
        self._entries += [Entry("refused", place, each.kind, each.value) for each in findings]
        kinds = " and ".join(dict.fromkeys(described(each.kind) for each in findings))
        self.problems.error("private", place, f"{subject} holds {kinds}.", f"{way_out}, or {MAKE_PUBLIC}.")

    @property
    def found_a_term(self) -> bool:
        return any(entry.what == TERM and entry.action != "learnt" for entry in self._entries)

    def summarise(self) -> None:
        counts: Counter[str] = Counter()
        for entry in self._entries:
            counts[entry.place.file] += entry.times * (entry.action == "redacted")
        for file, count in (+counts).items():
            message = f"{count:,} private {'value is' if count == 1 else 'values are'} redacted."
            self.problems.note("redacted", Place(file), message, f"A build lists them in {REPORT_FILE}.")

    def text(self) -> str:
        """Empty where there is nothing to report."""
        return "\n".join([_HEADING, *map(str, self._entries), ""]) if self._entries else ""
