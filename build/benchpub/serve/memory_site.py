"""Builds a site in memory. Its files come through the `SiteWriter`, so each has passed the leak scan."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from benchpub.pages.markdown.prose import render_prose
from benchpub.pages.paths import OVERVIEW
from benchpub.publish.building import make_site, no_progress
from benchpub.publish.contents import prose_outputs, writer_for
from benchpub.publish.prepared import PreparedStudy, prepare_study
from benchpub.publish.writer import SiteFiles, Write
from benchpub.reading.redact.report import PrivacyReport
from benchpub.reading.redact.source_pages import read_pages
from benchpub.study.loaded import SourcePage
from benchpub.study.problems import Problem, Problems, StudyError


class SupersededError(Exception):
    """Signals that the study changed again, so this build is no longer wanted."""


@dataclass(frozen=True)
class MemorySite:
    """Holds a built site's files by their paths, and the study that they were made from."""

    prepared: PreparedStudy
    stored: Mapping[str, bytes]
    problems: list[Problem]
    """Warnings and notes, scrubbed."""

    def read(self, path: str) -> bytes | None:
        data = self.stored.get(path)
        return zlib.decompress(data) if data and _is_compressed(path) else data

    def with_fresh_prose(self) -> "MemorySite | None":
        """Return the site with the author's current pages, or None if they need a new file.

        Search, downloads, the manifest and other pages' menus stay as they were until the next whole build.
        """
        problems, stored = Problems(), dict(self.stored)
        if (sources := self._sources(problems)) is None:
            return None
        old, report = self.prepared, self.prepared.report
        pages = old.theme.pages_among(sources)
        known = {prose.source: prose for prose in old.prose}
        prose = [known.get(source) or render_prose(report, source, problems) for source in pages]
        fresh = [page for page in prose if page.source not in known]
        changed = old._replace(prose=fresh, figures=[bound for page in fresh for bound in page.figures])
        written = old.authors_text.with_pages(sources)
        prepared = old._replace(prose=prose, authors_text=written, problems=problems)
        writer, site_files = writer_for(prepared, _writer_into(stored)), SiteFiles(problems=problems)
        if not problems.has_errors:
            wanted = {page.page.path for page in fresh}
            outputs = prose_outputs(changed)
            writer.publish((out for out in outputs if out.path != OVERVIEW or OVERVIEW in wanted), site_files)
        if problems.has_errors:
            raise StudyError(prepared.messages)
        rendered = {page.source.file for page in fresh}
        kept = [problem for problem in self.problems if problem.place.file not in rendered]
        return MemorySite(prepared, stored, list(dict.fromkeys(kept + prepared.messages)))

    def _sources(self, problems: Problems) -> list[SourcePage] | None:
        """Read the author's pages again. Return None if they refer to a file that the site lacks."""
        referred: set[str] = set()

        def refer(source: str, place: object) -> bool:
            referred.add(source)
            return True

        root, redactor = self.prepared.root, self.prepared.redactor
        sources = read_pages(root, redactor, PrivacyReport(problems), refer, self.prepared.names)
        return sources if referred <= self.prepared.report.study.files.keys() else None


def build_in_memory(root: Path, is_wanted: Callable[[], bool]) -> MemorySite:
    """Build the same bytes as `benchpub build`, in memory. Raises `StudyError` or `SupersededError`."""
    stored: dict[str, bytes] = {}
    store = _writer_into(stored)

    def write(path: str, data: bytes) -> None:
        if not is_wanted():
            raise SupersededError
        store(path, data)

    with prepare_study(root, Problems(), record=True) as prepared:
        writer = writer_for(prepared, write)
        make_site(prepared, writer, None, no_progress)
    return MemorySite(prepared, stored, prepared.messages)


def _writer_into(stored: dict[str, bytes]) -> Write:
    def store(path: str, data: bytes) -> None:
        stored[path] = zlib.compress(data, 1) if _is_compressed(path) else data

    return store


def _is_compressed(path: str) -> bool:
    """Return whether a file is kept compressed. Pages are most of a large site, and mostly alike."""
    return path.endswith(".html")
