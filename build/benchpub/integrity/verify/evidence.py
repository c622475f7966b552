"""Checks whether files that an author handed over are those whose seals a site publishes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchpub.integrity.sites.site import Site
from benchpub.study.problems import StudyError

if TYPE_CHECKING:
    from benchpub.reading.seals import Seal

_NO_SEAL = "it fits no seal that the site publishes"
_NO_SALT = (
    "either it was not sealed, or its salt is private, as for a short text; ask the author for its copy "
    "in data/private/evidence under that copy's own name, which holds the salt"
)

_Rows = Mapping[str, Sequence[Mapping[str, Any]]]
"""A site's rows of evidence, by their seal."""


@dataclass(frozen=True)
class PublishedSeal:
    """Holds one row of a site's evidence table."""

    run: str
    kind: str
    check: str | None
    turn: int | None
    date: str
    seal: str


@dataclass(frozen=True)
class EvidenceCheck:
    """Says whether one file that the author handed over fits a published seal."""

    file: str
    seals: tuple[PublishedSeal, ...] = ()
    """Each place where the site publishes this file's seal."""
    fault: str | None = None
    """Why it fits no seal, if it does not."""
    name_for_readers: str | None = None
    """The name under which to hand it over, if its salt was found only in the study's private folder."""


def check_evidence(site: Site, files: Sequence[str | Path], folder: Path | None) -> tuple[EvidenceCheck, ...]:
    """Check each file. `folder` is the site's, if it has one, and may lie in the author's study."""
    from benchpub.integrity.diff.release import Release

    try:
        rows = Release("site", site).table("evidence").to_pylist()
    except StudyError:
        return tuple(EvidenceCheck(str(file), fault="the site's seals are damaged") for file in files)
    by_seal: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        by_seal.setdefault(row["seal"], []).append(row)
    return tuple(_checked(Path(file), by_seal, folder) for file in files)


def _checked(path: Path, by_seal: _Rows, folder: Path | None) -> EvidenceCheck:
    from benchpub.reading.seals import Seal, salt_in, sha256_of_file

    try:
        sha256 = sha256_of_file(path)
    except OSError as error:
        return EvidenceCheck(str(path), fault=f"it cannot be read: {error.strerror}")
    if not by_seal:
        return EvidenceCheck(str(path), fault="the site publishes no seals")
    named = salt_in(path.name)
    salts = {named, *(row["salt"] for rows in by_seal.values() for row in rows)} - {None}
    if found := _published((Seal.with_salt(str(salt), sha256) for salt in salts), by_seal):
        return EvidenceCheck(str(path), found)
    private = {seal.digest: seal for seal in _private_seals(sha256, [Path(), path, folder or Path()])}
    if found := _published(private.values(), by_seal):
        return EvidenceCheck(str(path), found, name_for_readers=private[found[0].seal].file_name(path.suffix))
    salt_is_known = named or all(any(row["salt"] for row in rows) for rows in by_seal.values())
    return EvidenceCheck(str(path), fault=_NO_SEAL if salt_is_known else _NO_SALT)


def _published(seals: Iterable["Seal"], by_seal: _Rows) -> tuple[PublishedSeal, ...]:
    return tuple(
        PublishedSeal(row["run"], row["kind"], row["check"], row["turn"], str(row["date"]), digest)
        for digest in sorted(seal.digest for seal in seals)
        for row in by_seal.get(digest, ())
    )


def _private_seals(sha256: str, places: Sequence[Path]) -> Iterator["Seal"]:
    """Yield the seals that a file would have in each study in which one of these places lies."""
    from benchpub.reading.seals import Seal, private_copies, read_seal_key, salt_in

    for root in {root for place in places for root in (place.resolve(), *place.resolve().parents)}:
        with suppress(OSError, StudyError):
            if key := read_seal_key(root):
                yield Seal.with_key(key, sha256)
            # The key may have been lost, and another one made.
            salts = (salt_in(copy.name) for copies in private_copies(root).values() for copy in copies)
            yield from (Seal.with_salt(salt, sha256) for salt in salts if salt)
