"""Holds an import's rows by column, so that work on a million rows is done once for each distinct value."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, repeat
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchpub.importers.merge.batch import Row
from benchpub.reading.cells.reader import TypedColumn
from benchpub.reading.grouping import group_rows, repeated_rows
from benchpub.study.encoded import Codes, first_rows

_ABSENT = object()
"""Stands where a row does not name a column. Unlike None, it leaves a stored cell as it is."""


class CodedColumn(Sequence[Any]):
    """Holds a list of values, and for each row the position of its value in that list."""

    def __init__(self, values: Sequence[Any], codes: Codes) -> None:
        self.values, self.codes = values, codes

    @staticmethod
    def of(cells: Sequence[Any]) -> "CodedColumn":
        if isinstance(cells, CodedColumn):
            return cells
        # Values that are equal may be written differently, as 1, True and Decimal("1.0") are.
        keys = [cell if type(cell) is str else id(cell) for cell in cells]
        return CodedColumn(list(dict(zip(keys, cells, strict=True)).values()), _numbered(keys))

    @staticmethod
    def of_typed(column: TypedColumn) -> "CodedColumn":
        return CodedColumn(column.by_cell.to_pylist(), column.codes)

    @staticmethod
    def constant(value: object, count: int) -> "CodedColumn":
        return CodedColumn([value], np.broadcast_to(np.int32(0), count))

    @staticmethod
    def combined(combine: Callable[..., Any], *columns: "CodedColumn") -> "CodedColumn":
        """Make a column of what `combine` gives for each row's cells. Rows that are alike share one call."""
        groups, firsts = group_rows((column.codes for column in columns), len(columns[0]))
        return CodedColumn(list(map(combine, *(column.take(firsts) for column in columns))), groups)

    @staticmethod
    def joined(parts: Sequence["CodedColumn"]) -> "CodedColumn":
        """Put several columns one after another."""
        if len(parts) == 1:
            return parts[0]
        # Parts that were taken from one column share their list of values.
        lists = {id(part.values): part.values for part in parts}
        starts = dict(zip(lists, accumulate(map(len, lists.values()), initial=0), strict=False))
        positions = np.concatenate([part.codes + starts[id(part.values)] for part in parts])
        return CodedColumn.of(list(chain.from_iterable(lists.values()))).take(positions)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: Any) -> Any:
        return self.values[self.codes[row]]

    def __iter__(self) -> Iterator[Any]:
        return map(self.values.__getitem__, self.codes.tolist())

    def take(self, rows: Codes) -> "CodedColumn":
        return CodedColumn(self.values, self.codes[rows])

    def mapped(self, change: Callable[[Any], Any]) -> "CodedColumn":
        return CodedColumn(list(map(change, self.values)), self.codes)

    def where(self, test: Callable[[Any], object]) -> NDArray[np.bool_]:
        """Mark the rows whose value passes a test."""
        return np.array([bool(test(value)) for value in self.values], bool).take(self.codes)

    def known(self) -> set[Any]:
        """Return the values that the rows have, apart from None."""
        return {self.values[code] for code in pa.array(self.codes).unique().to_pylist()} - {None}

    def groups(self) -> Codes:
        """Return a number for each row, which rows share if their values are equal."""
        are_distinct = len(set(self.values)) == len(self.values)
        return self.codes if are_distinct else _numbered(self.values).take(self.codes)


class CodedRows(Sequence[Row]):
    """Holds a table as coded columns. Its rows are made only if they are asked for."""

    def __init__(self, columns: Mapping[str, CodedColumn], count: int) -> None:
        self.columns, self._count = dict(columns), count

    @staticmethod
    def of(rows: Sequence[Row]) -> "CodedRows":
        if isinstance(rows, CodedRows):
            return rows
        names = dict.fromkeys(chain.from_iterable(rows))
        columns = {name: CodedColumn.of([row.get(name, _ABSENT) for row in rows]) for name in names}
        return CodedRows(columns, len(rows))

    @staticmethod
    def joined(tables: Iterable[Sequence[Row]]) -> "CodedRows":
        """Put the rows of several tables one after another."""
        parts = [CodedRows.of(table) for table in tables if table]
        columns = {
            name: CodedColumn.joined(
                [part.columns.get(name) or CodedColumn.constant(_ABSENT, len(part)) for part in parts]
            )
            for name in dict.fromkeys(name for part in parts for name in part.columns)
        }
        return CodedRows(columns, sum(map(len, parts)))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, row: Any) -> Any:
        return self._rows[row]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    @cached_property
    def _rows(self) -> list[Row]:
        rows = map(zip, repeat(self.columns), zip(*self.columns.values(), strict=True))
        return [{name: cell for name, cell in row if cell is not _ABSENT} for row in rows]

    def column(self, name: str) -> CodedColumn:
        """Return a column, with None for each row that lacks it."""
        if name not in self.columns:
            return CodedColumn.constant(None, self._count)
        return self.columns[name].mapped(lambda cell: None if cell is _ABSENT else cell)

    def take(self, rows: Codes) -> "CodedRows":
        return CodedRows({name: column.take(rows) for name, column in self.columns.items()}, len(rows))

    def with_constant(self, name: str, value: object) -> "CodedRows":
        return CodedRows({**self.columns, name: CodedColumn.constant(value, self._count)}, self._count)

    def renamed(self, names: Mapping[str, str]) -> "CodedRows":
        return CodedRows({names.get(name, name): cells for name, cells in self.columns.items()}, self._count)

    def with_texts(self, change: Callable[[str, str], str]) -> "CodedRows":
        """Replace each text with what `change` makes of its column's name and the text."""
        columns = {
            name: CodedColumn([change(name, v) if isinstance(v, str) else v for v in c.values], c.codes)
            for name, c in self.columns.items()
        }
        return CodedRows(columns, self._count)

    def every_text(self) -> set[str]:
        """Return the texts that `with_texts` would be asked about."""
        return {
            value for column in self.columns.values() for value in column.values if isinstance(value, str)
        }

    def texts(self) -> list[tuple[str, str]]:
        """List the texts with their columns' names, in the order in which the rows first have them."""
        found = []
        for at, (name, column) in enumerate(self.columns.items()):
            firsts = first_rows(column.codes, len(column.values))
            found += [
                (row, at, name, value)
                for row, value in zip(firsts.tolist(), column.values, strict=True)
                if isinstance(value, str) and row < self._count
            ]
        return [(name, text) for _, _, name, text in sorted(found)]

    def counts(self, names: Sequence[str]) -> dict[tuple[Any, ...], int]:
        """Count the rows for each combination of values in these columns."""
        columns = list(map(self.column, names))
        groups, firsts = group_rows((column.groups() for column in columns), self._count)
        keys = zip(*(column.take(firsts) for column in columns), strict=True)
        return dict(zip(keys, np.bincount(groups).tolist(), strict=True))

    def repeats(self, names: Sequence[str]) -> dict[tuple[Any, ...], int]:
        """Count the rows as `counts` does, but only for the combinations that several rows have."""
        columns = list(map(self.column, names))
        further = Counter(first for _, first in repeated_rows((c.groups() for c in columns), self._count))
        return {tuple(column[row] for column in columns): further[row] + 1 for row in sorted(further)}

    def without_repeats(self) -> "CodedRows":
        return self.take(group_rows((c.groups() for c in self.columns.values()), self._count).firsts)


def _numbered(keys: Sequence[Any]) -> Codes:
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.fromiter(map(numbers.__getitem__, keys), np.int32, len(keys))
