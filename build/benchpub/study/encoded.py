"""Holds a column as its distinct values, so that work on a million rows is done once for each value."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

Codes = NDArray[np.signedinteger[Any]]
"""Positions in a list, in integers of any width."""


@dataclass(frozen=True, eq=False)
class EncodedColumn:
    """Holds a column's distinct values, and for each row the position of its value among them."""

    distinct: pa.Array
    """Each value that some row has, once, in the order of the rows. None of them is null."""
    codes: Codes
    """An empty cell has the position after the last value."""

    @staticmethod
    def of(cells: pa.Array | pa.ChunkedArray) -> "EncodedColumn":
        if cells.null_count == len(cells):
            return EncodedColumn(pa.array([], cells.type), np.zeros(len(cells), np.int32))
        encoded = cells.dictionary_encode()
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        codes = encoded.indices.fill_null(len(encoded.dictionary)) if encoded.null_count else encoded.indices
        return EncodedColumn(encoded.dictionary, codes.to_numpy())

    @staticmethod
    def taken(values: pa.Array, positions: Codes) -> "EncodedColumn":
        """Encode `values.take(positions)`, without copying a value for each row."""
        firsts = first_rows(positions, len(values))
        used = positions[np.sort(firsts[firsts < len(positions)])]
        merged, codes = EncodedColumn.of(values.take(used)), np.zeros(len(values), np.int32)
        codes[used] = merged.codes
        return EncodedColumn(merged.distinct, codes.take(positions))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> Any:
        """Return one row's value, or None for an empty cell."""
        code = self.codes[row]
        return self.distinct[code].as_py() if code < len(self.distinct) else None

    def is_empty(self) -> NDArray[np.bool_]:
        return np.equal(self.codes, len(self.distinct))

    @cached_property
    def null_count(self) -> int:
        return int(np.count_nonzero(self.is_empty()))

    def decoded(self) -> pa.Array:
        return self.distinct.take(pa.array(self.codes, mask=self.is_empty() if self.null_count else None))

    def first_values(self, count: int) -> pa.Array:
        """Return the values of the first rows that have one."""
        return self.distinct.take(self.codes[~self.is_empty()][:count])

    def to_pylist(self) -> list[Any]:
        return list(map([*self.distinct.to_pylist(), None].__getitem__, self.codes.tolist()))

    def by_row(self, results: ArrayLike, empty: ArrayLike) -> NDArray[Any]:
        """Give each row the result for its distinct value, or `empty` if it has no value."""
        return np.append(results, empty).take(self.codes)

    def where(self, marked: pa.Array) -> NDArray[np.bool_]:
        """Mark the rows whose distinct value is marked."""
        return self.by_row(marked, False)

    def take(self, rows: Codes) -> "EncodedColumn":
        return EncodedColumn.taken(with_null(self.distinct), self.codes[rows])

    def mapped(self, change: Callable[[pa.Array], pa.Array]) -> "EncodedColumn":
        """Replace the distinct values with what `change` makes of them. Some may merge or become null."""
        changed = change(self.distinct)
        return self if changed.equals(self.distinct) else EncodedColumn.taken(with_null(changed), self.codes)


def with_null(values: pa.Array) -> pa.Array:
    """Append the null that the code of an empty cell points at."""
    return pa.concat_arrays([values, pa.nulls(1, values.type)])


def first_rows(codes: Codes, size: int) -> Codes:
    """Return the first row with each code below `size`, or the number of rows for a code that none has."""
    firsts = np.full(size, len(codes), np.int32)
    np.minimum.at(firsts, codes, np.arange(len(codes), dtype=np.int32))
    return firsts
