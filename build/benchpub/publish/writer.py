"""Wraps, scans and hashes every file before it is written. Nothing enters a site in another way."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchpub.hashing import Digest, digest_bytes
from benchpub.integrity.manifest import ManifestEntry
from benchpub.pages.page import Page, SearchEntry
from benchpub.privacy.scanner import LeakScanner
from benchpub.study.output import Output
from benchpub.study.problems import Place, Problems
from benchpub.theme.links import LinkChecker
from benchpub.theme.site import Shell

Write = Callable[[str, bytes], None]
_NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0)


@dataclass
class SiteFiles:
    """Records the files that have been published, with their links, search entries and problems."""

    entries: dict[str, ManifestEntry] = field(default_factory=dict)
    links: LinkChecker = field(default_factory=LinkChecker)
    search: dict[str, tuple[SearchEntry, ...]] = field(default_factory=dict)
    problems: Problems = field(default_factory=Problems)

    @property
    def digests(self) -> dict[str, Digest]:
        return {path: entry.digest for path, entry in self.entries.items()}

    def enter(self, entry: ManifestEntry) -> None:
        if self.entries.setdefault(entry.path, entry).digest != entry.digest:
            message, fix = "Two different files would be published under this name.", "Rename your page."
            self.problems.error("name-taken", Place(entry.path), message, fix)

    def merge(self, other: "SiteFiles") -> None:
        for path in self.entries.keys() & other.entries.keys():
            self.enter(other.entries[path])
        self.entries |= other.entries
        self.links.merge(other.links)
        self.search |= other.search
        self.problems.extend(other.problems)


@dataclass(frozen=True)
class SiteWriter:
    shell: Shell
    scanner: LeakScanner
    write: Write

    def publish(self, items: Iterable[Page | Output], site_files: SiteFiles) -> None:
        for item in items:
            if isinstance(item, Page):
                site_files.links.add(item)
                if item.search:
                    site_files.search[item.path] = item.search
                data, details = self.shell.wrap(item), None
                digest = digest_bytes(data)
            else:
                data, details, digest = item.data, item.details, item.digest
            site_files.enter(ManifestEntry(item.path, digest, details))
            if leaks := self.scanner.scan(item.path, data, digest.blake3):
                site_files.problems.extend(leaks)
            else:
                self.write(item.path, data)


def writing_to(folder: Path) -> Write:
    return partial(_write, folder, set())


def _write(folder: Path, made: set[str], path: str, data: bytes) -> None:
    if (parent := path.rpartition("/")[0]) not in made:
        (folder / parent).mkdir(parents=True, exist_ok=True)
        made.add(parent)
    # A Path and a buffered file each cost about as much as the system takes to write a small page.
    file, rest = os.open(f"{folder}/{path}", _NEW_FILE, 0o666), memoryview(data)
    try:
        while rest:
            rest = rest[os.write(file, rest) :]
    finally:
        os.close(file)


def discard(path: str, data: bytes) -> None:
    """Write nothing. `check` makes the whole site with this in place of writing."""
