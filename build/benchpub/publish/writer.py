"""Wraps, scans and hashes every file before it is written. Nothing enters a site in another way."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchpub.hashing import Digest
from benchpub.integrity.manifest import ManifestEntry
from benchpub.pages.page import Page, SearchEntry
from benchpub.privacy.scanner import LeakScanner
from benchpub.study.output import Output
from benchpub.study.problems import Place, Problems
from benchpub.theme.links import LinkChecker
from benchpub.theme.site import Shell

Write = Callable[[str, bytes], None]
BATCH_BYTES = 200_000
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
        """Publish each item before asking for the next, which may depend on it."""
        for item in items:
            self._publish_together([item], site_files)

    def publish_in_batches(self, items: Iterable[Page | Output], site_files: SiteFiles) -> None:
        """Take each step for many items at a time, which keeps its code in the processor's cache."""
        batch: list[Page | Output] = []
        size = 0
        for item in items:
            batch.append(item)
            size += len(item.body if isinstance(item, Page) else item.data)
            if size > BATCH_BYTES:
                self._publish_together(batch, site_files)
                batch, size = [], 0
        self._publish_together(batch, site_files)

    def _publish_together(self, items: list[Page | Output], site_files: SiteFiles) -> None:
        for page in items:
            if isinstance(page, Page):
                site_files.links.add(page)
                if page.search:
                    site_files.search[page.path] = page.search
        files = [
            Output(item.path, self.shell.wrap(item)) if isinstance(item, Page) else item for item in items
        ]
        digests = [file.digest for file in files]
        leaks = [
            self.scanner.scan(file.path, file.data, digest.blake3)
            for file, digest in zip(files, digests, strict=True)
        ]
        for file, digest, found in zip(files, digests, leaks, strict=True):
            site_files.enter(ManifestEntry(file.path, digest, file.details))
            if found:
                site_files.problems.extend(found)
            else:
                self.write(file.path, file.data)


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
