"""Writes and reads the manifest, which lists every file of a site with its size and hashes.

The two sum files repeat it for `sha256sum -c` and `b3sum -c`, and add the manifest's own hash. They follow
from its bytes, so one signature over the manifest covers the whole site.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from json.encoder import encode_basestring_ascii
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, NotRequired

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError
from typing_extensions import TypedDict

from benchpub import __version__
from benchpub.hashing import Digest, digest_bytes
from benchpub.study.output import Output
from benchpub.study.problems import Place, StudyError

if TYPE_CHECKING:
    from benchpub.integrity.signing import Signer

MANIFEST = "manifest.json"
SIGNATURE = "manifest.json.minisig"
SUM_FILES = ("SHA256SUMS", "B3SUMS")
SEAL_FILES = frozenset({MANIFEST, SIGNATURE, *SUM_FILES})

# Backslashes and colons lead out of a folder on Windows, which also drops a name's last dots and spaces.
_NAME = r"[^/\\:\x00-\x1f\x7f-\x9f]{1,255}(?<![. ])"
_INSIDE = re.compile(f"{_NAME}(?:/{_NAME})*")
_Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class ManifestEntry(NamedTuple):
    path: str
    digest: Digest
    details: Mapping[str, JsonValue] | None = None


class _File(TypedDict):
    path: str
    size: Annotated[int, Field(ge=0)]
    sha256: _Hash
    blake3: _Hash
    source: NotRequired[str]


class _Document(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)

    generator: Literal["benchpub"]
    format: Literal[1]
    method: int | None = None
    key: str | None = None
    files: list[_File]


@dataclass(frozen=True)
class Manifest:
    files: Mapping[str, Digest]
    sources: Mapping[str, str]
    """For each file that is the study's own, such as a screenshot, its path in the study."""
    method: int | None
    """The version of the rules that derived the figures."""
    key: str | None
    """The public key that the site says it was signed with. Anyone could have written it."""


def seal(
    entries: Iterable[ManifestEntry], facts: Mapping[str, JsonValue], signer: "Signer | None" = None
) -> Iterator[Output]:
    ordered = sorted(entries, key=lambda entry: entry.path)
    _check_paths([entry.path for entry in ordered])
    head = {"generator": "benchpub", "format": 1, "version": __version__, **facts}
    if signer:
        head["key"] = signer.public_key
    lines = ",\n".join(map(_line, ordered)).encode()
    manifest = b'{%b,\n"files": [\n%b\n]}\n' % (_members(head).encode(), lines)
    yield Output(MANIFEST, manifest)
    yield from sum_files(manifest, {entry.path: entry.digest for entry in ordered})
    if signer:
        yield Output(SIGNATURE, signer.sign(manifest, MANIFEST))


def sum_files(manifest: bytes, files: Mapping[str, Digest]) -> Iterator[Output]:
    listed = {**files, MANIFEST: digest_bytes(manifest)}
    paths = sorted(listed)
    yield Output("SHA256SUMS", "".join([f"{listed[path].sha256}  {path}\n" for path in paths]).encode())
    yield Output("B3SUMS", "".join([f"{listed[path].blake3}  {path}\n" for path in paths]).encode())


def parse_sums(data: bytes) -> dict[str, str]:
    """Return hashes by path, from the lines that are well formed and stay inside the site."""
    lines = re.findall(r"^([0-9a-f]{64})  (.+)$", data.decode(errors="replace"), re.MULTILINE)
    return {path: value for value, path in lines if _INSIDE.fullmatch(path)}


def stated_hash(sums: bytes, path: str) -> str | None:
    end = sums.find(f"  {path}\n".encode())
    return sums[end - 64 : end].decode(errors="replace") if end >= 64 else None


def parse_manifest(data: bytes) -> Manifest:
    """Read a manifest that anyone may have written."""
    try:
        document = _Document.model_validate_json(data)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise _refusal(f"It is not a manifest that this version of benchpub reads ({cause}).") from None
    _check_paths([file["path"] for file in document.files])
    files = {file["path"]: Digest(file["size"], file["sha256"], file["blake3"]) for file in document.files}
    sources = {file["path"]: file["source"] for file in document.files if "source" in file}
    return Manifest(files, sources, document.method, document.key)


def _line(entry: ManifestEntry) -> str:
    path, (size, sha256, blake3), details = entry
    extra = details and {key: details[key] for key in details.keys() - _File.__required_keys__}
    rest = f", {_members(extra)}" if extra else ""
    hashes = f'"sha256": "{sha256}", "blake3": "{blake3}"'
    return f'{{"path": {encode_basestring_ascii(path)}, "size": {size}, {hashes}{rest}}}'


def _members(values: Mapping[str, JsonValue]) -> str:
    return json.dumps(values, sort_keys=True)[1:-1]


def _check_paths(paths: list[str]) -> None:
    for path in paths:
        if not _INSIDE.fullmatch(path):
            raise _refusal(f"The path {path[:300]!r} is refused: it could lead out of the site.")
    if len({*paths, *SEAL_FILES}) < len(paths) + len(SEAL_FILES):
        [(path, _)] = Counter([*paths, *SEAL_FILES]).most_common(1)
        raise _refusal(f"The path {path[:300]!r} is claimed twice.")


def _refusal(message: str) -> StudyError:
    return StudyError.at("manifest", Place(MANIFEST), message)
