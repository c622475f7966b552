"""Reads Parquet files."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchpub.reading import limits
from benchpub.reading.formats.records import as_text
from benchpub.reading.formats.sheet import Sheet, TableHints, make_sheet
from benchpub.study.problems import Place, Problems, StudyError


def read_parquet(path: Path, file: str, hints: TableHints, problems: Problems) -> Sheet:
    data = limits.read_bytes(path, file)
    try:
        metadata = pq.read_metadata(pa.BufferReader(data))
        _check_limits(metadata, len(data), file)
        _try_row_groups(pq.ParquetFile(pa.BufferReader(data)))
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=_with_dictionary(metadata)).read()
        table.validate(full=True)
        limits.check_text(sum(_size(chunk) for column in table.columns for chunk in column.chunks), file)
        headers, columns = table.column_names, [_as_text(column) for column in table.columns]
    except (pa.ArrowException, OSError, LookupError, ValueError, OverflowError):
        message = "This is not a readable Parquet file: it is damaged, or is another kind of file."
        raise StudyError.at("unreadable", Place(file), message, "Export it again.") from None
    sheet = make_sheet(file, headers, columns, np.arange(len(table)) + 1)
    return replace(sheet, nested={field.name: 1 for field in table.schema if pa.types.is_nested(field.type)})


def _check_limits(metadata: pq.FileMetaData, size: int, file: str) -> None:
    limits.check_shape(metadata.num_rows, metadata.num_columns, file)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    limits.check_expansion(size, sum(group.total_byte_size for group in groups), file)


def _try_row_groups(file: pq.ParquetFile) -> None:
    """Read a row of each group. Damaged column metadata raises here, but aborts Python if it is looked at."""
    for number in range(file.num_row_groups):
        next(file.iter_batches(batch_size=1, row_groups=[number]), None)


def _with_dictionary(metadata: pq.FileMetaData) -> list[str]:
    """Return the columns to leave packed until they are measured. Delta encodings cannot be."""
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [
        group.column(number) for group in groups if group.num_rows > 0 for number in range(group.num_columns)
    ]
    delta = {chunk.path_in_schema for chunk in chunks if "DELTA" in "".join(chunk.encodings)}
    packed = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    # Arrow cannot keep a nested column packed across several row groups either.
    return sorted(path for path in packed - delta if "." not in path or metadata.num_row_groups == 1)


def _size(values: pa.Array) -> int:
    """Return a column's size in bytes, once each row has its own copy of its value."""
    if pa.types.is_dictionary(values.type):
        return int(pc.sum(pc.binary_length(values.dictionary).take(values.indices), min_count=0).as_py())
    if pa.types.is_struct(values.type):
        return sum(map(_size, values.flatten()))
    return _size(values.values) if pa.types.is_nested(values.type) else int(values.nbytes)


def _as_text(values: pa.ChunkedArray) -> pa.Array:
    """Return a column as text. Arrow writes the shortest text that reads back as the same number."""
    if pa.types.is_timestamp(values.type):
        values = values.cast(pa.timestamp("us"), safe=False)
    try:
        return values.cast(pa.string()).combine_chunks()
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.array(map(as_text, values.to_pylist()), pa.string())
