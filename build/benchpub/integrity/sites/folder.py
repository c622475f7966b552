"""Reads a site on disk. Links are never followed, and only regular files are opened."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import TypeVar

from benchpub.hashing import CHUNK_BYTES
from benchpub.integrity.sites.findings import FileError

T = TypeVar("T")


@dataclass(frozen=True)
class SiteFolder:
    """Reads the files of a site in a folder."""

    root: Path
    skipped: frozenset[str] = frozenset({".git"})
    """Names at the root that are not looked into."""

    @cached_property
    def contents(self) -> dict[str, FileError | None]:
        """Return everything but the folders that can be listed, each with any reason not to read it."""
        found: dict[str, FileError | None] = {}
        folders = [""]
        while folders:
            folder = folders.pop()
            try:
                with os.scandir(self.root / folder) as entries:
                    for entry in entries:
                        path = f"{folder}/{entry.name}" if folder else entry.name
                        if path in self.skipped:
                            continue
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(path)
                        else:
                            found[path] = _refusal(entry, path)
            except OSError as error:
                found[folder or "."] = FileError("unreadable", folder or ".", str(error.strerror))
        return found

    def stream(self, path: str, consume: Callable[[Iterator[bytes]], T]) -> T:
        if fault := self._fault(path):
            raise fault
        try:
            # Joining Paths would cost as much as hashing a page.
            with open(f"{self.root}/{path}", "rb", buffering=0) as file:  # noqa: PTH123
                return consume(iter(partial(file.read, CHUNK_BYTES), b""))
        except OSError as error:
            raise FileError("unreadable", path, str(error.strerror)) from None

    def _fault(self, path: str) -> FileError | None:
        if path in self.contents:
            return self.contents[path]
        above = (self.contents.get(str(parent)) for parent in PurePosixPath(path).parents)
        return next(filter(None, above), FileError("missing", path))


def _refusal(entry: os.DirEntry[str], path: str) -> FileError | None:
    if entry.is_file(follow_symlinks=False):
        return None
    return FileError("refused", path, "it is a symlink" if entry.is_symlink() else "it is not a regular file")
