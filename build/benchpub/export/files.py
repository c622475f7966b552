"""Makes the download, which is every file that carries the study's data. Unpacked, it is itself a study."""

from collections.abc import Iterator, Mapping

import pyarrow as pa

from benchpub.export import layout
from benchpub.export.archive import archive_bytes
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
    config = public_config(study)
    files = []
    for file in _table_files(study, tables):
        files.append(file)
        yield file
    rest = len(files)
    files.append(Output(CONFIG_FILE, config_yaml(config)))
    if study.frozen:
        files.append(Output(FROZEN_FILE, frozen_json(study.frozen)))
    digests = {file.path: file.digest for file in files}
    files.append(Output(layout.PACKAGE, readable_json(data_package(study.config, digests))))
    files += catalogue_files(study.config, tables, digests)
    files += schema_files(published_specs(study.config), study.config)
    files.append(Output(layout.DATA_JSON, data_json(config, tables)))
    yield from (file for file in files[rest:] if file.path not in layout.ONLY_IN_ARCHIVE)
    yield Output(layout.ARCHIVE, archive_bytes(files))


def _table_files(study: Study, tables: Mapping[str, pa.Table]) -> Iterator[Output]:
    for name, spec in published_specs(study.config).items():
        yield Output(layout.csv_path(name), csv_bytes(tables[name]))
        yield Output(layout.parquet_path(name), parquet_bytes(tables[name], spec, study.config))
