"""Finds which files a site lists, and checks its manifest, sum files and signature against each other.

Each sum file states the manifest's hash. If either agrees with the manifest, a sum file that differs is the
damaged one. If neither does, the manifest is, and the files are checked against the sums instead.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from benchpub.hashing import Digest, digest_bytes
from benchpub.integrity.manifest import (
    MANIFEST,
    SIGNATURE,
    SUM_FILES,
    Manifest,
    parse_manifest,
    parse_sums,
    stated_hash,
    sum_files,
)
from benchpub.integrity.sites.findings import FileError, FileFinding, line_endings_changed
from benchpub.integrity.sites.site import UNKNOWN_SIZE, Site, read_site_file
from benchpub.study.problems import StudyError

Signature = Literal["valid", "invalid", "unchecked", "absent"]
_SIGNATURE_OPENING = b"untrusted comment:"


@dataclass(frozen=True)
class Listing:
    """Holds the files that a site lists, and what is wrong with its manifest, sum files and signature."""

    files: Mapping[str, Digest] | None
    """None where nothing usable lists them."""
    signature: Signature
    findings: tuple[FileFinding, ...]
    manifest: bytes


def read_listing(site: Site, key: str | None) -> Listing:
    """Read a site's manifest, sum files and signature. `key` is the reader's public key, if any."""
    stored = _ManifestFiles(site)
    signature = stored.signature(key)
    files = stored.listed_files(signed=signature == "valid")
    if files is not None and not stored.manifest_is_faulty:
        stored.check_sum_files(files)
    if not stored.manifest_is_faulty:
        stored.check_signature(key, signature)
    return Listing(files, signature, tuple(stored.findings.values()), stored.texts.get(MANIFEST, b""))


class _ManifestFiles:
    """Holds the manifest, sum files and signature as read, and at most one finding about each."""

    def __init__(self, site: Site) -> None:
        self.findings: dict[str, FileFinding] = {}
        self.texts: dict[str, bytes] = {}
        self.manifest: Manifest | None = None
        for name in (MANIFEST, *SUM_FILES, SIGNATURE):
            self._read(site, name)
            if self.manifest_is_faulty and self.findings[MANIFEST].state == "unreadable":
                break  # A server that is down would make us wait for each of the others.
        self._signature_fault = self.findings.pop(SIGNATURE, None)

    def _read(self, site: Site, name: str) -> None:
        try:
            data = read_site_file(site, name)
        except FileError as error:
            self.findings[name] = error.finding
            return
        self.texts[name] = data.replace(b"\r\n", b"\n")
        if len(self.texts[name]) < len(data):
            self.findings[name] = line_endings_changed(name, now="CRLF")

    @property
    def manifest_is_faulty(self) -> bool:
        return MANIFEST in self.findings and not self.findings[MANIFEST].line_endings

    def signature(self, key: str | None) -> Signature:
        if key is None:
            # Some hosts answer a request for any absent file with the front page.
            return "unchecked" if self.texts.get(SIGNATURE, b"").startswith(_SIGNATURE_OPENING) else "absent"
        return "absent" if SIGNATURE not in self.texts else "valid" if self._signed_by(key) else "invalid"

    def _signed_by(self, key: str) -> bool:
        from benchpub.integrity.signing import is_signed_by

        return is_signed_by(key, self.texts.get(MANIFEST, b""), self.texts[SIGNATURE])

    def listed_files(self, *, signed: bool) -> Mapping[str, Digest] | None:
        """Return the files in the manifest or, if that is damaged, those in the sum files."""
        if MANIFEST not in self.texts:
            return self._files_in_sums()
        is_confirmed = signed or self._sums_match_manifest()
        try:
            self.manifest = parse_manifest(self.texts[MANIFEST])
        except StudyError as error:
            self._report(
                FileFinding("refused" if is_confirmed else "changed", MANIFEST, error.problems[0].message)
            )
            return None if is_confirmed else self._files_in_sums()
        if is_confirmed:
            return self.manifest.files
        self._report(FileFinding("changed", MANIFEST, "it does not match its hash in the sum files"))
        return self._files_in_sums() or self.manifest.files

    def _sums_match_manifest(self) -> bool:
        digest = digest_bytes(self.texts[MANIFEST])
        stated = {stated_hash(self.texts.get(name, b""), MANIFEST) for name in SUM_FILES} - {None}
        return not stated or bool(stated & {digest.sha256, digest.blake3})

    def _files_in_sums(self) -> dict[str, Digest] | None:
        sha256, blake3 = (parse_sums(self.texts.get(name, b"")) for name in SUM_FILES)
        if not sha256 or sha256.keys() != blake3.keys():
            return None
        listed = self.manifest.files if self.manifest else {}
        sizes = {digest.sha256: digest.size for digest in listed.values()}
        return {
            path: Digest(sizes.get(value, UNKNOWN_SIZE), value, blake3[path])
            for path, value in sha256.items()
            if path != MANIFEST
        }

    def check_sum_files(self, files: Mapping[str, Digest]) -> None:
        for name, expected, _ in sum_files(self.texts[MANIFEST], files):
            if self.texts.get(name, expected) != expected:
                self._report(FileFinding("changed", name, "it does not agree with the manifest"))

    def check_signature(self, key: str | None, signature: Signature) -> None:
        """Record any fault in the signature.

        Without the reader's key, the one that the manifest names can still show damage.
        """
        claimed = self.manifest.key if self.manifest else None
        if self._signature_fault and (key or claimed):
            self._report(self._signature_fault)
        if SIGNATURE not in self.texts or signature == "valid":
            return
        if claimed and not self._signed_by(claimed):
            self._report(FileFinding("changed", SIGNATURE, "it is not a signature of this manifest"))
        elif key:
            self._report(FileFinding("unverified", SIGNATURE, "this key did not sign this manifest"))

    def _report(self, finding: FileFinding) -> None:
        self.findings[finding.path] = finding
