"""A site as recomputing sees it: a stranger's files, of which only those that the manifest lists count."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from benchpub.hashing import Digest
from benchpub.integrity.findings import FileError
from benchpub.integrity.folder import Folder
from benchpub.integrity.manifest import MANIFEST, Manifest, parse_manifest
from benchpub.integrity.site import read
from benchpub.reading.limits import MAX_FILE_BYTES
from benchpub.study.problems import Place, Problem, StudyError


class Difference(NamedTuple):
    path: str
    detail: str
    """May quote the site's own text."""


def differences_in(problems: Iterable[Problem]) -> Iterator[Difference]:
    for problem in problems:
        if problem.severity == "error":
            file, text = problem.place.file, str(replace(problem, fix=None)).removeprefix("error: ")
            yield Difference(file, text.removeprefix(f"{file}: "))


@dataclass(frozen=True)
class PublishedSite:
    folder: Folder

    @cached_property
    def manifest(self) -> Manifest:
        return parse_manifest(self.read(MANIFEST))

    @property
    def files(self) -> Mapping[str, Digest]:
        return self.manifest.files

    def read(self, path: str) -> bytes:
        if path != MANIFEST and path not in self.files:
            raise StudyError.at("site", Place(path), "The manifest does not list it.")
        try:
            return read(self.folder, path, MAX_FILE_BYTES)
        except FileError as error:
            raise StudyError.at("site", Place(path), f"It is {error.finding.state}.") from None

    def columns(self, path: str) -> list[str]:
        """Of a Parquet file, as it names them."""
        try:
            return list(pq.read_schema(pa.BufferReader(self.read(path))).names)
        except (pa.ArrowException, OSError, UnicodeError):
            raise StudyError.at("site", Place(path), "It is not a readable Parquet file.") from None

    def json(self, path: str) -> dict[str, Any]:
        try:
            document = orjson.loads(self.read(path))
        except orjson.JSONDecodeError:
            document = None
        if not isinstance(document, dict):
            raise StudyError.at("site", Place(path), "It is not a JSON object.")
        return document
