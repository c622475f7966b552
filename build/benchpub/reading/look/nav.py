"""Reads `nav` as MkDocs writes it, and redacts its titles."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from benchpub.privacy.text.redactor import Redactor
from benchpub.reading.redact.report import PrivacyReport
from benchpub.reading.redact.source_pages import PublicNames
from benchpub.study.evidence import normal_path
from benchpub.study.look import LOOK_FILE, NavEntry, is_web_address
from benchpub.study.problems import Place, did_you_mean

LONGEST_TITLE = 200
_PLACE = Place(LOOK_FILE, key="nav")


@dataclass
class NavReader:
    """Turns `nav` into menu entries, and leaves out with a warning those that lead nowhere."""

    pages: Collection[str]
    redactor: Redactor
    names: PublicNames
    report: PrivacyReport
    _seen: set[int] = field(default_factory=set)

    def entries(self, nav: object, title: str = "") -> Iterator[NavEntry]:
        if isinstance(nav, str):
            if target := self._target(nav):
                yield NavEntry(self._title(title), target)
        # An alias is the same object again, and walking it once keeps the work linear.
        elif isinstance(nav, dict | list) and id(nav) not in self._seen:
            self._seen.add(id(nav))
            items = nav.items() if isinstance(nav, dict) else (("", item) for item in nav)
            children = tuple(entry for name, item in items for entry in self.entries(item, str(name)))
            yield from [NavEntry(self._title(title), None, children)] if title and children else children
        elif title and not nav:
            self._leave_out(f"{title} names no page")

    def _target(self, written: str) -> str | None:
        if is_web_address(written):
            if not (found := self.redactor.find(written)):
                return written
            self.report.redacted(_PLACE, found)
            self._leave_out("An address holds a private value")
        elif (page := normal_path(written)) in self.pages:
            return page
        else:
            self._leave_out(f"{written} is not a page in site_src", did_you_mean(page, self.pages))
        return None

    def _title(self, written: str) -> str:
        title = self.names.local_models.renamed(" ".join(written.split()))
        self.report.redacted(_PLACE, self.redactor.find(title))
        title = self.redactor.scrub(title)
        return title if len(title) <= LONGEST_TITLE else f"{title[:LONGEST_TITLE]}…"

    def _leave_out(self, cause: str, fix: str | None = None) -> None:
        self.report.problems.warn("nav", _PLACE, f"{cause}, so the menu leaves it out.", fix)
