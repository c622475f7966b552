"""Sorts rows into one order, so that the file's order changes nothing and duplicates are adjacent."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchpub.reading.grouping import combined_key
from benchpub.study.encoded import Codes
from benchpub.study.loaded import Indices, Table
from benchpub.study.problems import Problem, Problems


def positions_in(table: Table, column: str, known: Sequence[str] | pa.Array) -> Codes:
    """Return the position of each row's value among the known ones, or -1 for an unknown or empty one."""
    if not table.has(column):
        return _constant(-1, table)
    cells = table.encoded(column)
    value_set = pa.array(known, pa.string()) if isinstance(known, Sequence) else known
    return cells.by_row(pc.index_in(cells.distinct, value_set).fill_null(-1), np.int32(-1))


def ranks(table: Table, column: str) -> Codes:
    """Return numbers that sort as the column does, with empty cells first."""
    if not table.has(column):
        return _constant(0, table)
    cells = table.encoded(column)
    return cells.by_row(pc.rank(cells.distinct).cast(pa.int32()), np.int32(0))


def _constant(number: int, table: Table) -> Codes:
    return np.broadcast_to(np.int32(number), table.data.num_rows)


def canonical_order(table: Table, keys: Sequence[Codes], named: Sequence[str], problems: Problems) -> Indices:
    """Sort the rows by the keys. Of rows that agree on all of them, one stays and the rest are errors."""
    key = combined_key(keys, table.data.num_rows)
    order: Indices = np.argsort(key, kind="stable")
    repeated = ~starts_of(key[order])
    twins = np.flatnonzero(repeated)

    def describe(index: int) -> Problem:
        earlier, later = order[twins[index] - 1], order[twins[index]]
        (values,) = table.data.select(named).slice(later, 1).to_pylist()
        what = ", ".join(f"{name} {value}" for name, value in values.items() if value is not None)
        message = f"Duplicate {what}: it is also at {table.place(earlier)}."
        apart = [name for name, value in values.items() if value is None]
        fix = f"Remove one, or tell them apart by {', '.join(apart)}." if apart else "Remove or rename one."
        return Problem("error", "duplicate", table.place(later), message, fix)

    problems.add_many(len(twins), describe)
    return order[~repeated] if len(twins) else order


def starts_of(sorted_key: Codes) -> NDArray[np.bool_]:
    """Mark each row that differs from the one before it."""
    starts = np.ones(len(sorted_key), bool)
    starts[1:] = sorted_key[1:] != sorted_key[:-1]
    return starts
