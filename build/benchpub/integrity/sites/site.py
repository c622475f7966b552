"""Opens a published site, on disk or behind a URL, and compares its files with their hashes."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol, TypeVar

from benchpub.hashing import Digest, digest_bytes, digest_chunks
from benchpub.integrity.sites.findings import FileError, FileFinding, line_endings_changed
from benchpub.integrity.sites.folder import SiteFolder
from benchpub.study.problems import Place, StudyError

T = TypeVar("T")

UNKNOWN_SIZE = -1
LARGEST_IN_MEMORY = 256 << 20


class Site(Protocol):
    def stream(self, path: str, consume: Callable[[Iterator[bytes]], T]) -> T:
        """Hand a file's chunks to `consume`, or raise FileError."""


def is_url(location: str | Path) -> bool:
    return isinstance(location, str) and location.lower().startswith(("http://", "https://"))


def is_site(location: str | Path) -> bool:
    """Return whether a site could be there: it is a folder, or a well-formed URL."""
    if not is_url(location):
        return os.path.isdir(location)  # noqa: PTH112 (unlike Path.is_dir, it accepts any text)
    from benchpub.integrity.sites.remote import is_well_formed

    return is_well_formed(str(location))


def without_secrets(location: str | Path) -> str:
    """Return a location for messages, without a URL's password or query, which may hold a token."""
    return re.sub(r"(?<=://)[^/]*@|[?#].*", "", str(location)) if is_url(location) else str(location)


@contextmanager
def open_site(location: str | Path) -> Iterator[Site]:
    if not is_site(location):
        raise StudyError.at(
            "site", Place(without_secrets(location)), "This is not a folder or an http(s) URL."
        )
    if is_url(location):
        from benchpub.integrity.sites.remote import RemoteSite

        with closing(RemoteSite(str(location))) as remote:
            yield remote
    else:
        yield SiteFolder(Path(location))


def read_site_file(site: Site, path: str, limit: int = LARGEST_IN_MEMORY) -> bytes:
    """Return a file's bytes. Raise `FileError` if it cannot be read, or is longer than `limit`."""
    too_long = FileFinding("refused", path, f"it is longer than {limit:,} bytes")
    return site.stream(path, lambda chunks: b"".join(at_most(chunks, limit, too_long)))


def check_file(site: Site, path: str, expected: Digest, copy: Path | None = None) -> FileFinding | None:
    """Return what is wrong with a file, if anything. What is read is also written to `copy`."""
    try:
        actual = site.stream(path, lambda chunks: _digest(chunks, path, expected.size, copy))
        return None if _matches(actual, expected) else _difference(site, path, expected, actual)
    except FileError as error:
        return error.finding
    except OSError as error:
        return FileFinding("unreadable", path, f"no copy could be kept: {error.strerror}")


def _digest(chunks: Iterator[bytes], path: str, size: int, copy: Path | None) -> Digest:
    # CRLF can double a file's size. That much is read, so that the damage can be named.
    limit = LARGEST_IN_MEMORY if size == UNKNOWN_SIZE else 2 * size
    chunks = at_most(chunks, limit, longer_than_stated(path))
    return digest_chunks(_copied(chunks, copy) if copy else chunks)


def longer_than_stated(path: str) -> FileFinding:
    return FileFinding("changed", path, "it is longer than its stated size")


def at_most(chunks: Iterator[bytes], limit: int, finding: FileFinding) -> Iterator[bytes]:
    """Pass on the chunks, and raise the finding as a `FileError` once they exceed `limit` bytes."""
    for chunk in chunks:
        limit -= len(chunk)
        if limit < 0:
            raise FileError(finding.state, finding.path, finding.detail)
        yield chunk


def _copied(chunks: Iterator[bytes], copy: Path) -> Iterator[bytes]:
    copy.parent.mkdir(parents=True, exist_ok=True)
    with copy.open("wb") as file:
        for chunk in chunks:
            file.write(chunk)
            yield chunk


def _matches(actual: Digest, expected: Digest) -> bool:
    return actual == expected or actual._replace(size=UNKNOWN_SIZE) == expected


def _difference(site: Site, path: str, expected: Digest, actual: Digest) -> FileFinding:
    """Describe how a file differs from its stated size and hashes."""
    if actual.size != expected.size and actual.size <= LARGEST_IN_MEMORY:
        with_lf = read_site_file(site, path).replace(b"\r\n", b"\n")
        if _matches(digest_bytes(with_lf), expected):
            return line_endings_changed(path, now="CRLF")
        if _matches(digest_bytes(with_lf.replace(b"\n", b"\r\n")), expected):
            return line_endings_changed(path, now="LF")
    if expected.size not in (actual.size, UNKNOWN_SIZE):
        return FileFinding(
            "changed", path, f"its size is {actual.size:,} bytes, not the stated {expected.size:,}"
        )
    differ = {"SHA-256": actual.sha256 != expected.sha256, "BLAKE3": actual.blake3 != expected.blake3}
    return FileFinding("changed", path, f"it does not match its {' or '.join(filter(differ.get, differ))}")
