"""Reads as much of a published site as a comparison with another release needs."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import BaseModel, ConfigDict

from benchpub.export.differences import with_measure_keys
from benchpub.export.layout import parquet_path
from benchpub.hashing import Digest, digest_bytes
from benchpub.integrity.manifest import MANIFEST, Manifest, parse_manifest
from benchpub.integrity.sites.findings import FileError
from benchpub.integrity.sites.site import LARGEST_IN_MEMORY, Site, read_site_file
from benchpub.reading.yaml_text import parse_yaml
from benchpub.study.config import CONFIG_FILE, Correction, StudyConfig
from benchpub.study.experiment import Amendment, Protocol
from benchpub.study.problems import Place, StudyError
from benchpub.study.tables import ARROW_TYPES, PUBLISHED_TABLES


class _Protocol(Protocol):
    model_config = ConfigDict(extra="allow")  # A later version's limits are compared as text.


class ExperimentSettings(BaseModel):
    id: str
    unit: str | None = None
    steps: tuple[str, ...] = ()
    rubrics: tuple[dict[str, Any], ...] = ()
    cohorts: tuple[dict[str, Any], ...] = ()
    rounds: tuple[dict[str, Any], ...] = ()
    waivers: tuple[dict[str, Any], ...] = ()
    partial: tuple[dict[str, Any], ...] = ()
    protocol: _Protocol | None = None
    amendments: tuple[Amendment, ...] = ()


class _Measure(BaseModel):
    id: str
    unit: str | None = None


class _Privacy(BaseModel):
    public: tuple[str, ...] = ()


class ReleaseSettings(BaseModel):
    """Holds the few keys of study.yml that a diff needs. Ignoring the rest lets any version's be read."""

    unit: str = StudyConfig.model_fields["unit"].default
    experiments: tuple[ExperimentSettings, ...] = ()
    measures: tuple[_Measure, ...] = ()
    prices: dict[str, Any] = {}
    corrections: tuple[Correction, ...] = ()
    authors: tuple[str, ...] = ()
    privacy: _Privacy = _Privacy()

    @cached_property
    def units(self) -> dict[str, str]:
        return {experiment.id: experiment.unit or self.unit for experiment in self.experiments}


@dataclass(frozen=True)
class Release:
    """Reads a site's manifest, settings and tables, each checked against its hash."""

    name: str
    site: Site
    _lacking: dict[str, set[str]] = field(default_factory=dict, init=False)

    @cached_property
    def manifest(self) -> Manifest:
        data = self._read(MANIFEST, LARGEST_IN_MEMORY)
        try:
            return parse_manifest(data)
        except StudyError as error:
            raise self._fault(MANIFEST, error.problems[0].message) from None

    @cached_property
    def settings(self) -> ReleaseSettings:
        data = self._intact(CONFIG_FILE)
        try:
            return ReleaseSettings.model_validate(parse_yaml(data.decode(), CONFIG_FILE))
        except (StudyError, ValueError):
            raise self._fault(CONFIG_FILE, "It is not a study's settings.") from None

    @property
    def assets(self) -> dict[str, Digest]:
        return {source: self.manifest.files[path] for path, source in self.manifest.sources.items()}

    def table_digest(self, name: str) -> Digest | None:
        path = parquet_path(name)
        return digest_bytes(self._intact(path)) if path in self.manifest.files else None

    def has_table(self, name: str) -> bool:
        return parquet_path(name) in self.manifest.files

    def table(self, name: str) -> pa.Table:
        """Read a table, with every built-in column. `lacks` then tells which of those it did not have."""
        path, spec = parquet_path(name), PUBLISHED_TABLES[name]
        if not self.has_table(name) and name != "runs":
            return spec.arrow_schema.empty_table()
        try:
            table = pq.ParquetFile(pa.BufferReader(self._intact(path))).read()
            self._lacking[name] = spec.columns.keys() - table.column_names
            return with_measure_keys(_widened(table, spec.arrow_schema), spec)
        except (pa.ArrowException, OSError, KeyError, OverflowError):
            raise self._fault(path, f"It is not a {name} table.") from None

    def lacks(self, table: str, column: str | None) -> bool:
        """Tell whether a built-in column of a table that was read is newer than this release."""
        return column in self._lacking.get(table, ())

    def _intact(self, path: str) -> bytes:
        """Read a file and check its hash, since a diff of damaged files would mislead."""
        if (digest := self.manifest.files.get(path)) is None:
            raise self._fault(path, "The manifest does not list it.")
        data = self._read(path, min(digest.size, 4 * LARGEST_IN_MEMORY))
        if digest_bytes(data) != digest:
            raise self._fault(path, "It does not match the manifest.")
        return data

    def _read(self, path: str, limit: int) -> bytes:
        try:
            return read_site_file(self.site, path, limit)
        except FileError as error:
            detail = f" ({error.finding.detail})" if error.finding.detail else ""
            raise self._fault(path, f"It is {error.finding.state}{detail}.") from None

    def _fault(self, path: str, message: str) -> StudyError:
        fix = "A release must be an intact site: see `benchpub verify`."
        return StudyError.at("release", Place(f"{self.name.rstrip('/')}/{path}"), message, fix)


def _widened(table: pa.Table, built_in: pa.Schema) -> pa.Table:
    """Add the built-in columns that an earlier version did not publish."""
    columns = {column.name: pa.nulls(len(table), column.type) for column in built_in}
    for name in table.column_names:
        kind = columns[name].type if name in columns else table[name].type
        columns[name] = table[name].cast(kind if kind in ARROW_TYPES.values() else pa.string())
        if pa.types.is_temporal(columns[name].type):
            pc.min_max(columns[name]).as_py()  # Arrow allows years that Python does not.
    return pa.table(columns)
