"""Writes CSV that a spreadsheet opens with its text intact and no formula live."""

import codecs
import csv
import io

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchpub.export import layout
from benchpub.study.formulas import inert, restored
from benchpub.study.problems import Place, StudyError
from benchpub.study.tables import TableSpec

_TIME = "%Y-%m-%dT%H:%M:%SZ"
# Some readers also split a cell at a semicolon or a tab, trim it, or take a line with # for a comment.
_NOT_PLAIN = r'^$|^\s|\s$|["#,;\t\r\n]'


def csv_bytes(table: pa.Table) -> bytes:
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(inert_names(table.column_names))
    sink = io.BytesIO()  # Its bytes are taken without a copy, unlike those of Arrow's own buffer.
    sink.write(header.getvalue().encode())
    texts = pa.chunked_array([column.unique() for column in table.columns if _is_text(column)], pa.string())
    # Quotes take a sixth of a large file, so a table has them only if some text in it needs care.
    plain = inert(texts).equals(texts) and not pc.any(pc.match_substring_regex(texts, _NOT_PLAIN)).as_py()
    cells = pa.table([_cells(column, plain=plain) for column in table.columns], table.column_names)
    options = {"batch_size": 1 << 13, "quoting_style": "none" if plain else "needed"}
    pyarrow.csv.write_csv(cells, sink, pyarrow.csv.WriteOptions(include_header=False, **options))
    data = sink.getvalue()
    # Excel needs the mark to read UTF-8. Some scripts trip on it, so a file that does not need it has none.
    return data if data.isascii() else codecs.BOM_UTF8 + data


def csv_table(data: bytes, spec: TableSpec) -> pa.Table:
    """Read back the table that `csv_bytes` wrote. A column that its version did not have yet is empty."""
    schema, headers = spec.arrow_schema, inert_names(list(spec.columns))
    place = Place(layout.csv_path(spec.name))
    parsing = pyarrow.csv.ParseOptions(newlines_in_values=True)
    converting = pyarrow.csv.ConvertOptions(
        column_types=dict(zip(headers, schema.types, strict=True)), null_values=[""], strings_can_be_null=True
    )
    try:
        table = pyarrow.csv.read_csv(pa.py_buffer(data), parse_options=parsing, convert_options=converting)
        if sorted(table.column_names) != sorted(set(headers) & set(table.column_names)):
            raise StudyError.at("columns", place, f"Its columns are not those of {spec.name}.")
    except (pa.ArrowException, UnicodeError):
        raise StudyError.at(
            "syntax", place, "A row or a cell is not written as benchpub publishes it."
        ) from None
    found = dict(zip(table.column_names, map(_restored, table.columns), strict=True))
    return pa.table([found.get(header, pa.nulls(len(table))) for header in headers], schema=schema)


def inert_names(names: list[str]) -> list[str]:
    found: list[str] = inert(pa.chunked_array([names], pa.string())).to_pylist()
    return found


def _is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(column.type) and column.null_count < len(column))


def _cells(column: pa.ChunkedArray, *, plain: bool) -> pa.ChunkedArray:
    if column.null_count == len(column):
        return column
    if pa.types.is_timestamp(column.type):
        # Without its zone, because Windows has no zone database, and the values are in UTC anyway.
        return pc.strftime(column.cast(pa.timestamp("us")), _TIME)
    return inert(column) if _is_text(column) and not plain else column


def _restored(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return restored(column) if pa.types.is_string(column.type) else column
