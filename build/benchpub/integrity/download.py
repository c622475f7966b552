"""Gets the data of a published report, from its site or its zip, and checks their hashes."""

import posixpath
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, cast
from urllib.parse import unquote, urljoin, urlsplit
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import orjson

from benchpub.export import layout
from benchpub.hashing import digest_bytes
from benchpub.integrity.manifest import MANIFEST
from benchpub.integrity.sites.findings import FileError, FileFinding, printable
from benchpub.integrity.sites.site import (
    check_file,
    is_site,
    is_url,
    open_site,
    read_site_file,
    without_secrets,
)
from benchpub.integrity.verify.listing import read_listing
from benchpub.reading import limits
from benchpub.study.problems import Place, StudyError

if TYPE_CHECKING:
    from benchpub.integrity.sites.remote import RemoteSite

_FILE_NAME = re.compile(r"\w+\.\w+", re.ASCII)


@contextmanager
def study_folder(location: str | Path) -> Iterator[Path]:
    """Yield a folder that holds the study. For a URL or a zip file, it is a temporary one."""
    if not is_url(location) and (Path(location).is_dir() or Path(location).suffix.lower() != ".zip"):
        yield Path(location)
        return
    with tempfile.TemporaryDirectory(prefix="benchpub-") as name:
        folder = Path(name)
        archive = _fetch(str(location), folder / layout.ARCHIVE) if is_url(location) else Path(location)
        _unpack(archive, without_secrets(location), folder)
        yield folder


def _fetch(url: str, copy: Path) -> Path:
    """Download a site's zip and check it against the manifest. A zip's own URL needs no manifest."""
    named = unquote(urlsplit(url).path) if is_site(url) else ""
    is_zip = named.lower().endswith(".zip")
    with open_site(urljoin(url, ".") if is_zip else url) as site:
        path = posixpath.relpath(named, cast("RemoteSite", site).folder) if is_zip else layout.ARCHIVE
        listing = read_listing(site, None)
        digest = (listing.files or {}).get(path)
        faults = [finding for finding in listing.findings if not finding.line_endings]
        # A manifest that the server failed to send is not an absent one.
        if is_zip and not digest and all(finding.state != "unreadable" for finding in faults):
            try:
                copy.write_bytes(read_site_file(site, path))
            except FileError as error:
                raise _refusal(url, error.finding) from None
        elif faults or not digest:
            raise _refusal(url, faults[0] if faults else FileFinding("missing", path, f"not in {MANIFEST}"))
        elif digest.size > limits.MAX_FILE_BYTES:
            raise limits.over_limit(
                without_secrets(url), f"Its {path} has {digest.size:,} bytes", f"{limits.MAX_FILE_BYTES:,}"
            )
        elif fault := check_file(site, path, digest, copy):
            raise _refusal(url, fault)
    return copy


def _unpack(path: Path, name: str, folder: Path) -> None:
    """Unpack only the files that the Data Package lists, each of which must have its hash."""
    limits.check_size(path, name)
    (folder / "data").mkdir()
    try:
        with ZipFile(path) as archive:
            limits.check_archive(archive, name)
            package = _member(archive, layout.PACKAGE, name)
            (folder / layout.PACKAGE).write_bytes(package)
            for file, stated in _hashes(package, name).items():
                data = _member(archive, file, name)
                if stated != f"sha256:{digest_bytes(data).sha256}":
                    detail = f"it does not match its hash in {layout.PACKAGE}"
                    raise _refusal(name, FileFinding("changed", file, detail))
                (folder / file).write_bytes(data)
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise StudyError.at("download", Place(name), "It is not a readable zip file.") from None
    except OSError as error:
        raise StudyError.at("unreadable", Place(name), f"It cannot be unpacked: {error.strerror}.") from None


def _member(archive: ZipFile, file: str, name: str) -> bytes:
    try:
        member = archive.getinfo(file)
    except KeyError:
        raise _refusal(name, FileFinding("missing", file, "the zip is not a complete download")) from None
    # Other methods are unpacked without regard to the size that the zip states.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or member.file_size > limits.MAX_FILE_BYTES:
        raise _refusal(name, FileFinding("refused", file, "it is too large, or not packed as benchpub packs"))
    with archive.open(member) as opened:
        return opened.read(member.file_size)


def _hashes(package: bytes, name: str) -> dict[str, object]:
    try:
        hashes = {resource["path"]: resource["hash"] for resource in orjson.loads(package)["resources"]}
        if hashes and all(map(_FILE_NAME.fullmatch, hashes)):
            return {f"data/{file}": stated for file, stated in hashes.items()}
    except (KeyError, TypeError, ValueError):
        pass
    raise _refusal(
        name, FileFinding("refused", layout.PACKAGE, "it does not list the files of data/ by hash")
    )


def _refusal(location: str, finding: FileFinding) -> StudyError:
    detail = f" ({finding.detail.rstrip('.')})" if finding.detail else ""
    message = printable(f"Nothing was loaded, since {finding.path} is {finding.state}{detail}.")
    return StudyError.at("download", Place(without_secrets(location)), message)
