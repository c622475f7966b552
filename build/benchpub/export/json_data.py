"""Writes and reads data.json, which holds the study and its tables in one document."""

import io
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.json

from benchpub.export.layout import DATA_JSON
from benchpub.study.problems import Place, StudyError
from benchpub.study.tables import TableSpec

LEFT_OUT = ("verdicts",)
"""There may be millions of these, and they have their own files."""
MOST_ROWS = 100_000
"""A longer table would make the document too large for common hosts. It too is left out."""
_ROWS_AT_A_TIME = 2000


def tables_in_json(tables: Mapping[str, pa.Table]) -> list[str]:
    return [name for name, table in tables.items() if name not in LEFT_OUT and len(table) <= MOST_ROWS]


def data_json(config: Mapping[str, Any], tables: Mapping[str, pa.Table]) -> bytes:
    document = io.BytesIO()
    document.write(b'{"study":' + json_bytes(config))
    for name in tables_in_json(tables):
        document.write(b',\n"%b":[' % name.encode())
        document.writelines(_json_rows(tables[name]))
        document.write(b"]")
    document.write(b"}\n")
    return document.getvalue()


def json_table(records: object, spec: TableSpec) -> pa.Table:
    """Return the table that `data_json` wrote as these rows."""
    schema = spec.arrow_schema
    if records == []:
        return schema.empty_table()
    # Arrow's JSON reader is strict, where `pa.array` would cut 2.5 down to a count of 2.
    lines = b"\n".join(map(orjson.dumps, records)) if isinstance(records, list) else b""
    written = pa.schema(f.with_type(pa.string()) if pa.types.is_temporal(f.type) else f for f in schema)
    reading = pyarrow.json.ReadOptions(block_size=len(lines) + 1)
    parsing = pyarrow.json.ParseOptions(written, unexpected_field_behavior="error")
    try:
        return pyarrow.json.read_json(pa.BufferReader(lines), reading, parsing).cast(schema)
    except pa.ArrowException:
        raise StudyError.at(
            "columns", Place(DATA_JSON), f"Its {spec.name} are not that table's rows."
        ) from None


def json_bytes(value: object, option: int = 0) -> bytes:
    return orjson.dumps(value, _exact_number, option | orjson.OPT_UTC_Z)


def readable_json(value: object) -> bytes:
    return json_bytes(value, orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _exact_number(value: Decimal) -> orjson.Fragment:
    return orjson.Fragment(f"{value:f}")


def _json_rows(table: pa.Table) -> Iterator[bytes]:
    filled = [name for name in table.column_names if table[name].null_count < len(table)]
    # As dicts, rows take many times the room, so only a few are made at a time.
    batches = table.select(filled).to_batches(_ROWS_AT_A_TIME)
    for at, batch in enumerate(filter(len, batches)):
        yield b"," * bool(at) + json_bytes(batch.to_pylist())[1:-1]
