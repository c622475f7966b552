"""BLAKE3 and SHA-256 of bytes and files."""

import hashlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from blake3 import blake3

CHUNK_BYTES = 1 << 20


class Digest(NamedTuple):
    size: int
    sha256: str
    blake3: str


def digest_chunks(chunks: Iterable[bytes]) -> Digest:
    size, sha, b3 = 0, hashlib.sha256(), blake3()
    for chunk in chunks:
        size += len(chunk)
        sha.update(chunk)
        b3.update(chunk)
    return Digest(size, sha.hexdigest(), b3.hexdigest())


def digest_bytes(data: bytes) -> Digest:
    return Digest(len(data), hashlib.sha256(data).hexdigest(), blake3(data).hexdigest())


def digest_file(path: Path) -> Digest:
    with path.open("rb") as file:
        return digest_chunks(iter(partial(file.read, CHUNK_BYTES), b""))
