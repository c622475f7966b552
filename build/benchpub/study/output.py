"""Defines a file that is about to be written into the site."""

from collections.abc import Mapping
from functools import cached_property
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
    @cached_property
    def digest(self) -> Digest:
        return digest_bytes(self.data)
