"""data.json: the study and its tables in one document."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import orjson
import pyarrow as pa

from benchpub.study.tables import TableSpec

LEFT_OUT = ("verdicts",)
"""There may be millions of these, and they have their own files."""


def data_json(config: Mapping[str, Any], tables: Mapping[str, pa.Table]) -> bytes:
    members = [b'"study":' + json_bytes(config)]
    members += [
        b'"%b":%b' % (name.encode(), json_bytes(_records(table)))
        for name, table in tables.items()
        if name not in LEFT_OUT
    ]
    return b"{%b}\n" % b",\n".join(members)


def json_table(records: Any, spec: TableSpec) -> pa.Table:
    """A table from its rows in data.json. Raises ValueError where they do not fit its columns."""
    schema = spec.arrow_schema
    as_written = pa.schema(f.with_type(pa.string()) if pa.types.is_temporal(f.type) else f for f in schema)
    try:
        return pa.Table.from_struct_array(pa.array(records, pa.struct(as_written))).cast(schema)
    except (pa.ArrowException, TypeError, OverflowError) as error:
        raise ValueError from error


def json_bytes(value: object, option: int = 0) -> bytes:
    return orjson.dumps(value, _exact_number, option | orjson.OPT_UTC_Z)


def readable_json(value: object) -> bytes:
    return json_bytes(value, orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _exact_number(value: Decimal) -> orjson.Fragment:
    return orjson.Fragment(f"{value:f}")


def _records(table: pa.Table) -> object:
    filled = [name for name in table.column_names if table[name].null_count < len(table)]
    return table.select(filled).to_pylist()
