"""Makes the download, which is every file that carries the study's data. Unpacked, it is itself a study."""

import io
from collections.abc import Iterator, Mapping
from typing import Any
from zipfile import ZipFile

import pyarrow as pa

from benchpub.export import layout
from benchpub.export.archive import add_to_archive
from benchpub.export.catalogues import catalogue_files
from benchpub.export.json_data import data_json, readable_json
from benchpub.export.json_schemas import schema_files
from benchpub.export.package import data_package
from benchpub.export.parquet import parquet_bytes
from benchpub.export.public_config import config_yaml, public_config
from benchpub.export.spreadsheet import csv_bytes
from benchpub.reading.frozen import FROZEN_FILE, frozen_json
from benchpub.study.config import CONFIG_FILE
from benchpub.study.loaded import Study
from benchpub.study.output import Output
from benchpub.study.tables import published_specs


def export_files(study: Study, tables: Mapping[str, pa.Table]) -> Iterator[Output]:
    """Yield every file of the download. The zip comes last, and adds a README and the licence to them."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        # One at a time, so that the large files are never all in memory.
        for file in _contents(study, tables):
            if file.path not in layout.ONLY_IN_ARCHIVE:
                yield file
            add_to_archive(archive, file)
    yield Output(layout.ARCHIVE, buffer.getvalue())


def _contents(study: Study, tables: Mapping[str, pa.Table]) -> Iterator[Output]:
    config, digests = public_config(study), {}
    for file in _study_files(study, config, tables):
        digests[file.path] = file.digest
        yield file
    yield Output(layout.PACKAGE, readable_json(data_package(study.config, digests)))
    yield from catalogue_files(study.config, tables, digests)
    yield from schema_files(published_specs(study.config), study.config)
    yield Output(layout.DATA_JSON, data_json(config, tables))


def _study_files(study: Study, config: dict[str, Any], tables: Mapping[str, pa.Table]) -> Iterator[Output]:
    for name, spec in published_specs(study.config).items():
        yield Output(layout.csv_path(name), csv_bytes(tables[name]))
        yield Output(layout.parquet_path(name), parquet_bytes(tables[name], spec, study.config))
    yield Output(CONFIG_FILE, config_yaml(config))
    if study.frozen:
        yield Output(FROZEN_FILE, frozen_json(study.frozen))
