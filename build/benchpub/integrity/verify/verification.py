"""Checks that a site's files are those that were published, and that every figure follows from them."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, cast

from benchpub.hashing import Digest
from benchpub.integrity.manifest import MANIFEST, SEAL_FILES, SIGNATURE
from benchpub.integrity.ownership import HOSTING_FILES, is_file_manager_file
from benchpub.integrity.sites.findings import FileError, FileFinding
from benchpub.integrity.sites.folder import SiteFolder
from benchpub.integrity.sites.rewrites import RestoredSite
from benchpub.integrity.sites.site import Site, check_file, is_url, open_site, read_site_file
from benchpub.integrity.verify.evidence import EvidenceCheck, check_evidence
from benchpub.integrity.verify.listing import Listing, Signature, read_listing

if TYPE_CHECKING:
    from benchpub.integrity.recompute.figures import Recomputation
    from benchpub.integrity.sites.remote import RemoteSite

Progress = Callable[[int, int], None]

THREADS = 8
SMALLEST_FOR_A_THREAD = 128 << 10
"""Below this size, threads spend longer passing Python's lock around than hashing."""
_COST_OF_OPENING = 16 << 10
"""For the progress bar, opening a file counts as reading this many bytes."""


@dataclass(frozen=True)
class Verification:
    """Holds the result of `verify`."""

    files: int
    """How many the site lists."""
    findings: tuple[FileFinding, ...]
    signature: Signature
    """Only `valid` shows authorship. `unchecked`: the site is signed, but no key was given."""
    recomputation: "Recomputation | None" = None
    """None unless it was asked for and the site's files allowed it."""
    rewritten: Mapping[str, str] = field(default_factory=dict)
    """The pages that match their hashes once a host's known rewrite is undone, each with its cause."""
    host_files: tuple[str, ...] = ()
    """The names at a folder's root that belong to its host or repository, and have no hash to check."""
    evidence: tuple[EvidenceCheck, ...] = ()
    """The files that were to be checked against the site's seals."""

    @property
    def ok(self) -> bool:
        """Return whether all that was asked for is confirmed."""
        return not (self.failed or (self.recomputation and self.recomputation.unconfirmed))

    @property
    def failed(self) -> bool:
        """Return whether a fault was found.

        A site that is neither `ok` nor `failed` was confirmed only in part.
        """
        unsealed = any(checked.fault for checked in self.evidence)
        return bool(self.findings or unsealed or (self.recomputation and self.recomputation.differences))


def verify(
    site: str | Path,
    *,
    recompute: bool = False,
    key: str | Path | None = None,
    evidence: Sequence[str | Path] = (),
    progress: Progress | None = None,
) -> Verification:
    """Check a site in a folder or at a URL. What is wrong with it is returned, not raised.

    `key` is a minisign public key: its file or its text. Anything else raises ValueError.
    `evidence` lists files from the author, each of which must fit a seal that the site publishes.
    `progress` is called with the work done and the work in all.
    """
    public_key = None
    if key is not None:
        from benchpub.integrity.signing import read_public_key

        public_key = read_public_key(key)
    # The site closes before the pool, which frees any thread that waits on a server.
    with (
        _folder_for_copies(wanted=recompute and is_url(site)) as copies,
        _threads() as pool,
        open_site(site) as opened,
    ):
        listing = read_listing(opened, public_key)
        result = _check_site(opened, listing, copies, pool, progress)
        if result.findings and _was_republished(opened, listing):
            listing = read_listing(opened, public_key)
            result = _check_site(opened, listing, copies, pool, progress)
        recomputation = _recomputed(copies or Path(site), listing, result.findings) if recompute else None
        checked = check_evidence(opened, evidence, None if is_url(site) else Path(site)) if evidence else ()
    return replace(result, recomputation=recomputation, evidence=checked)


def _check_site(
    site: Site, listing: Listing, copies: Path | None, pool: ThreadPoolExecutor, progress: Progress | None
) -> Verification:
    files = listing.files or {}
    if copies:
        shutil.rmtree(copies)  # It may hold files of the release before.
        copies.mkdir(mode=0o700)
        (copies / MANIFEST).write_bytes(listing.manifest)
    if isinstance(site, SiteFolder):
        unlisted = _unlisted(site, listing)
        of_host = {path for path in unlisted if path.partition("/")[0] in HOSTING_FILES}
        found = [_extra(site, path) for path in unlisted - of_host]
        found += [*listing.findings, *_check_files(site, files, copies, pool, progress)]
        names = tuple(sorted({path.partition("/")[0] for path in of_host}))
        return Verification(len(files), _last_for_each_path(found), listing.signature, host_files=names)
    restored = RestoredSite(cast("RemoteSite", site), files)
    found = [*listing.findings, *_check_files(restored, files, copies, pool, progress)]
    rewritten = dict(sorted(restored.causes.items()))
    return Verification(len(files), _last_for_each_path(found), listing.signature, rewritten=rewritten)


def _last_for_each_path(found: Sequence[FileFinding]) -> tuple[FileFinding, ...]:
    """Keep one finding for each path, since a link to a folder is reported for each file under it."""
    return tuple(sorted({finding.path: finding for finding in found}.values(), key=lambda one: one.path))


def _was_republished(site: Site, listing: Listing) -> bool:
    """Return whether another release has taken the place of the one that was being checked."""
    try:
        return (
            bool(listing.files) and read_site_file(site, MANIFEST).replace(b"\r\n", b"\n") != listing.manifest
        )
    except FileError:
        return False


def _recomputed(folder: Path, listing: Listing, findings: Sequence[FileFinding]) -> "Recomputation | None":
    """Recompute the site, unless some files could not be read.

    Changed files do not prevent it, since recomputing names the figures that changed.
    """
    if listing.files is None or any(finding.state in ("refused", "unreadable") for finding in findings):
        return None
    from benchpub.integrity.recompute.figures import recompute

    return recompute(folder)


@contextmanager
def _folder_for_copies(*, wanted: bool) -> Iterator[Path | None]:
    if not wanted:
        yield None
        return
    with tempfile.TemporaryDirectory(prefix="benchpub-") as folder:
        yield Path(folder)


@contextmanager
def _threads() -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(THREADS)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _check_files(
    site: Site,
    files: Mapping[str, Digest],
    copies: Path | None,
    pool: ThreadPoolExecutor,
    progress: Progress | None,
) -> Iterator[FileFinding]:
    def check(path: str) -> tuple[str, FileFinding | None]:
        return path, check_file(site, path, files[path], copies and copies / path)

    on_disk = isinstance(site, SiteFolder)
    small = [path for path, digest in files.items() if on_disk and digest.size < SMALLEST_FOR_A_THREAD]
    # The largest first, so that no thread is left with one at the end.
    in_threads = sorted(files.keys() - small, key=lambda path: -files[path].size)
    done, total = 0, sum(digest.size + _COST_OF_OPENING for digest in files.values())
    for path, finding in chain(map(check, small), pool.map(check, in_threads)):
        done += files[path].size + _COST_OF_OPENING
        if progress:
            progress(done, total)
        if finding:
            yield finding


def _unlisted(folder: SiteFolder, listing: Listing) -> set[str]:
    if listing.files is None:
        return set()
    about_site = SEAL_FILES - {SIGNATURE} if listing.signature == "absent" else SEAL_FILES
    return folder.contents.keys() - listing.files.keys() - about_site


def _extra(folder: SiteFolder, path: str) -> FileFinding:
    if fault := folder.contents[path]:
        return fault.finding
    if is_file_manager_file(path):
        return FileFinding("extra", path, "a file manager leaves such files: it can be deleted")
    return FileFinding("extra", path, "the manifest does not list it")
