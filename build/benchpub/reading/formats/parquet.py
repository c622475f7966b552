"""Parquet."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchpub.reading import limits
from benchpub.reading.formats.records import as_text
from benchpub.reading.formats.sheet import Sheet, Sought, make_sheet
from benchpub.study.problems import Place, Problems, StudyError


def read_parquet(path: Path, file: str, sought: Sought, problems: Problems) -> Sheet:
    data = limits.read_bytes(path, file)
    try:
        source = pq.ParquetFile(pa.BufferReader(data))
        _check_limits(source.metadata, len(data), file)
        table = source.read()
        columns = [_as_text(column.combine_chunks()) for column in table.columns]
    except (pa.ArrowException, OSError, UnicodeError):
        raise StudyError.at("unreadable", Place(file), "This is not a readable Parquet file.") from None
    sheet = make_sheet(file, table.column_names, columns, np.arange(len(table)) + 1)
    return replace(sheet, nested={field.name: 1 for field in table.schema if pa.types.is_nested(field.type)})


def _check_limits(metadata: pq.FileMetaData, size: int, file: str) -> None:
    limits.check_shape(metadata.num_rows, metadata.num_columns, file)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    limits.check_expansion(size, sum(group.total_byte_size for group in groups), file)


def _as_text(values: pa.Array) -> pa.Array:
    """Arrow writes the shortest text that reads back as the same number, so nothing is lost."""
    if pa.types.is_timestamp(values.type):
        values = values.cast(pa.timestamp("us"), safe=False)
    try:
        return values.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.array(map(as_text, values.to_pylist()), pa.string())
