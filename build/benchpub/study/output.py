"""Defines a file that is about to be written into the site."""

from collections.abc import Mapping
from typing import NamedTuple

from pydantic import JsonValue

from benchpub.hashing import Digest, digest_bytes


class _Fields(NamedTuple):
    path: str
    """From the site's root, with forward slashes."""
    data: bytes
    details: Mapping[str, JsonValue] | None = None
    """Facts for its manifest entry, such as an image's capture date."""


class Output(_Fields):
    _digest: Digest | None = None

    @property
    def digest(self) -> Digest:
        # Python 3.11's cached_property would hold one lock for every file, while threads hash different ones.
        self._digest = self._digest or digest_bytes(self.data)
        return self._digest
