"""Reads an untrusted site for recomputing. Only the files that its manifest lists count."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from html import unescape
from os.path import commonprefix
from typing import Any, NamedTuple

import orjson
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import ValidationError

from benchpub.hashing import Digest
from benchpub.integrity.manifest import MANIFEST, Manifest, parse_manifest
from benchpub.integrity.recipe import Recipe
from benchpub.integrity.sites.findings import FileError
from benchpub.integrity.sites.folder import SiteFolder
from benchpub.integrity.sites.site import read_site_file
from benchpub.reading.limits import MAX_FILE_BYTES
from benchpub.study.problems import Place, Problem, StudyError

_CONTEXT = 40


class Difference(NamedTuple):
    """Says how one file differs from what the measurements give."""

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
    """Reads the files that a site's manifest lists, and raises `StudyError` for any that is unusable."""

    folder: SiteFolder

    @cached_property
    def manifest(self) -> Manifest:
        return parse_manifest(self.read(MANIFEST))

    @cached_property
    def facts(self) -> dict[str, Any]:
        """Return the whole manifest, as it was written."""
        return self.json(MANIFEST)

    @cached_property
    def recipe(self) -> Recipe:
        try:
            return Recipe.model_validate(self.facts)
        except ValidationError as error:
            message = f"Its {error.errors()[0]['loc'][0]} is missing, or not as benchpub writes it."
            raise StudyError.at("site", Place(MANIFEST), message) from None

    @cached_property
    def details(self) -> dict[str, dict[str, Any]]:
        """Return, by path, what the manifest says of a file besides its size and hashes."""
        return {
            file["path"]: {key: file[key] for key in file.keys() - {"path", *Digest._fields}}
            for file in self.facts["files"]
        }

    @property
    def files(self) -> Mapping[str, Digest]:
        return self.manifest.files

    def read(self, path: str) -> bytes:
        if path != MANIFEST and path not in self.files:
            raise StudyError.at("site", Place(path), "The manifest does not list it.")
        try:
            return read_site_file(self.folder, path, MAX_FILE_BYTES)
        except FileError as error:
            raise StudyError.at("site", Place(path), f"It is {error.finding.state}.") from None

    def text(self, path: str) -> str:
        return self.read(path).decode(errors="replace")

    def schema(self, path: str) -> pa.Schema:
        try:
            return pq.read_schema(pa.BufferReader(self.read(path)))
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


def article_of(html: str) -> str:
    """Return a page's article, without the theme's shell. Of several, return all from first to last."""
    return html.partition("<article")[2].partition(">")[2].rpartition("</article>")[0]


def first_difference(path: str, found: str, expected: str) -> Difference:
    """Describe the first place where two texts differ."""
    at = len(commonprefix([found, expected]))  # noqa: RUF071 (these are texts, not paths)
    start = max(at - _CONTEXT, expected.rfind(">", 0, at) + 1)
    theirs, ours = (unescape(text[start : at + _CONTEXT]) for text in (found, expected))
    if not ours:
        return Difference(path, f'It goes on with "{theirs}…", which the measurements do not give.')
    return Difference(path, f'It reads "{theirs}…", but the measurements give "{ours}…".')
