"""Where each part of the download lies, from the site's root."""

from benchpub.study.config import CONFIG_FILE

ARCHIVE = "data.zip"
DATA_JSON = "data.json"
PACKAGE = "data/datapackage.json"
STUDY = CONFIG_FILE


def parquet_path(table: str) -> str:
    return f"data/{table}.parquet"


def csv_path(table: str) -> str:
    return f"data/{table}.csv"


def schema_path(name: str) -> str:
    return f"data/schemas/{name}.schema.json"
