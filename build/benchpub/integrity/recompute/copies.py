"""Compares a site's CSV, JSON and zip files with its tables, by value, whichever library wrote them."""

import io
import zlib
from collections.abc import Iterator, Mapping, Sequence
from zipfile import BadZipFile, ZipFile, ZipInfo

import orjson
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import ValidationError

from benchpub.export import layout
from benchpub.export.catalogues import catalogue_files
from benchpub.export.differences import mismatches
from benchpub.export.json_data import json_bytes, json_table, tables_in_json
from benchpub.export.package import data_package
from benchpub.export.public_config import public_config
from benchpub.export.spreadsheet import csv_table
from benchpub.hashing import Digest
from benchpub.integrity.recompute.site import Difference, PublishedSite, first_difference
from benchpub.reading.config import parse_config
from benchpub.reading.wording import quoted
from benchpub.study.config import CONFIG_FILE, StudyConfig
from benchpub.study.loaded import Study
from benchpub.study.output import Output
from benchpub.study.tables import TableSpec, published_specs

_UNREADABLE_ZIP = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_NOT_A_ZIP = Difference(layout.ARCHIVE, "It is not a readable zip file.")


def csv_differences(
    site: PublishedSite, spec: TableSpec, table: pa.Table, source: str
) -> Iterator[Difference]:
    path = layout.csv_path(spec.name)
    for mismatch in mismatches(csv_table(site.read(path), spec), table, spec, source):
        yield Difference(path, mismatch.message)


def json_differences(
    site: PublishedSite, study: Study, tables: Mapping[str, pa.Table], source: str, *, same_rules: bool
) -> Iterator[Difference]:
    document = site.json(layout.DATA_JSON)
    stated = document.get("study")
    if not (
        stated == orjson.loads(json_bytes(public_config(study)))
        if same_rules
        else _is_published_config(stated, site)
    ):
        yield Difference(layout.DATA_JSON, f"Its study is not the one in {CONFIG_FILE}.")
    # An older site's data.json holds its long tables too.
    held = {*tables_in_json(tables), *(() if same_rules else document.keys() & tables.keys())}
    specs = {name: spec for name, spec in published_specs(study.config).items() if name in held}
    for name in sorted(document.keys() - specs.keys() - {"study"}):
        yield Difference(layout.DATA_JSON, f"It holds {quoted(name)}, which benchpub does not publish there.")
    for name, spec in specs.items():
        for mismatch in mismatches(json_table(document.get(name), spec), tables[name], spec, source):
            yield Difference(layout.DATA_JSON, mismatch.message)


def _is_published_config(stated: object, site: PublishedSite) -> bool:
    """Compare settings with study.yml as it is written, since our rules would complete it differently."""
    try:
        configs = StudyConfig.model_validate(stated), parse_config(site.text(CONFIG_FILE))
    except ValidationError:
        return False
    ours, theirs = (orjson.loads(json_bytes(config.model_dump())) for config in configs)
    return bool(ours == theirs)


def description_differences(
    site: PublishedSite, study: Study, expected: Sequence[Output]
) -> Iterator[Difference]:
    """Compare the types, units and descriptions in schemas and metadata with those of the expected files."""
    detail = "Its types, units or descriptions are not those that the study gives."
    packaged: dict[str, Digest] = {}
    for path, data, _ in expected:
        if path.endswith(".parquet"):
            same = site.schema(path).equals(pq.read_schema(pa.BufferReader(data)), check_metadata=True)
        elif path == layout.PACKAGE:  # It lists the files that come before it.
            same = site.json(path) == orjson.loads(json_bytes(data_package(study.config, packaged)))
        else:
            same = not path.endswith(".schema.json") or site.json(path) == orjson.loads(data)
        packaged[path] = site.files[path]
        if not same:
            yield Difference(path, detail)


def catalogue_differences(
    site: PublishedSite, study: Study, tables: Mapping[str, pa.Table]
) -> Iterator[Difference]:
    """Make the README, licence, citation and Croissant files again, and compare them byte for byte."""
    expected = {file.path: file.data for file in catalogue_files(study.config, tables, site.files)}
    for path in sorted(expected.keys() - layout.ONLY_IN_ARCHIVE):
        if site.read(path) != expected[path]:
            yield first_difference(path, site.text(path), expected[path].decode())
    try:
        with ZipFile(io.BytesIO(site.read(layout.ARCHIVE))) as archive:
            members = {member.filename: member for member in archive.infolist()}
            for path in layout.ONLY_IN_ARCHIVE:
                if path in members and not (
                    path in expected and _holds(archive, members[path], expected[path])
                ):
                    yield Difference(layout.ARCHIVE, f"Its {path} is not what the study gives.")
                elif path in expected and path not in members:
                    yield Difference(layout.ARCHIVE, f"It lacks {path}.")
    except _UNREADABLE_ZIP:
        yield _NOT_A_ZIP


def package_differences(site: PublishedSite) -> Iterator[Difference]:
    """Compare the sizes and hashes in the Data Package with those in the manifest."""
    try:
        stated = {
            f"data/{r['path']}": (r["bytes"], r["hash"]) for r in site.json(layout.PACKAGE)["resources"]
        }
    except (KeyError, TypeError):
        yield Difference(layout.PACKAGE, "It does not list its files with their sizes and hashes.")
        return
    for path, claim in stated.items():
        digest = site.files.get(path)
        if digest is None or claim != (digest.size, f"sha256:{digest.sha256}"):
            yield Difference(layout.PACKAGE, f"Its size or hash of {path} is not the manifest's.")


def archive_differences(site: PublishedSite) -> Iterator[Difference]:
    """Compare the zip with the site's own data files, so that what is confirmed of those holds for it."""
    at_root = (layout.DATA_JSON, layout.CROISSANT, layout.CITATION)
    lacking = {path for path in site.files if path.startswith("data/") or path in at_root}
    described = set(layout.ONLY_IN_ARCHIVE) if layout.CROISSANT in site.files else set()
    try:
        with ZipFile(io.BytesIO(site.read(layout.ARCHIVE))) as archive:
            for member in archive.infolist():
                path = member.filename
                if path in described:
                    described.remove(path)  # `catalogue_differences` compares it.
                elif path not in lacking:
                    yield Difference(layout.ARCHIVE, f"It holds a file too many: {path}.")
                elif not _holds(archive, member, site.read(path)):
                    yield Difference(layout.ARCHIVE, f"Its {path} is not the site's.")
                lacking.discard(path)
    except _UNREADABLE_ZIP:
        yield _NOT_A_ZIP
        return
    yield from (Difference(layout.ARCHIVE, f"It lacks {path}.") for path in sorted(lacking))


def _holds(archive: ZipFile, member: ZipInfo, data: bytes) -> bool:
    # The size comes first, so that nothing larger than the expected file is unpacked.
    return member.file_size == len(data) and archive.read(member) == data
