"""Shows a sheet's columns as numbers and as groups of rows, for working out what they hold."""

from collections.abc import Collection, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchpub.importers.table import header_meaning as meaning
from benchpub.reading.cells.number_column import ANY_MEASURE, parse_cell
from benchpub.reading.cells.numbers import PLAIN
from benchpub.reading.cells.reader import CellReader
from benchpub.reading.cells.spelling import MISSING, folded
from benchpub.reading.formats.sheet import Sheet
from benchpub.reading.grouping import RowGroups, group_rows
from benchpub.study.encoded import EncodedColumn
from benchpub.study.problems import Problems

Numbers = NDArray[np.float64]
"""A value for each row, NaN where there is none."""
FRACTION = r"^([\d.,]+) ?(?:/|of) ?([\d.,]+)$"
_PLACEHOLDER = r"^-(1|99+)(\.0+)?$"
_CELLS_TRIED = 50
_LONGEST_POINT_SCALE = 10


def differs_within(cells: EncodedColumn, groups: RowGroups) -> bool:
    """Tell whether any group of rows has two different cells."""
    return not np.array_equal(cells.codes, cells.codes[groups.firsts].take(groups.of_rows))


def matching(cells: EncodedColumn, pattern: str) -> pa.Array:
    """Mark the distinct cells in which a regular expression is found."""
    return pc.match_substring_regex(cells.distinct, pattern)


def substituted(cells: EncodedColumn, pattern: str, replacement: str) -> EncodedColumn:
    return cells.mapped(lambda texts: pc.replace_substring_regex(texts, pattern, replacement))


def are_whole(numbers: Numbers) -> bool:
    return not (numbers % 1 > 0).any()


class SheetColumns:
    """Answers questions about a sheet's columns before their roles are known."""

    def __init__(self, sheet: Sheet, as_written: Collection[str] = ()) -> None:
        """Wrap a sheet. Under the headers `as_written`, a -1 is a value like any other."""
        self.sheet, self.cells, self.count = sheet, sheet.columns, len(sheet.lines)
        self._as_written = as_written
        self._by_cell: dict[str, Numbers] = {}
        self._is_numeric: dict[str, bool] = {}

    def groups(self, headers: Iterable[str]) -> RowGroups:
        return group_rows((self.cells[header].codes for header in headers), self.count)

    def levels(self, header: str) -> int:
        """Count a column's distinct cells, the empty one among them."""
        return len(self.cells[header].distinct) + bool(self.cells[header].null_count)

    def is_numeric(self, header: str) -> bool:
        """Tell whether most cells that say anything are numbers."""
        if header not in self._is_numeric:
            self._is_numeric[header] = _are_mostly_numbers(
                self.cells[header].distinct[:_CELLS_TRIED].to_pylist()
            )
        return self._is_numeric[header]

    def has_no_number(self, header: str) -> bool:
        """Tell whether no cell is like a number, with or without a unit."""
        like_a_number = r"^(\W*|[A-Za-z]{1,3}\$ ?|[A-Za-z]{2,3} )\p{Nd}"
        return not matching(self.cells[header], like_a_number).true_count

    def numbers(self, header: str) -> Numbers:
        """Read a column as far as that is possible. Faults are reported later, if the column is used."""
        values = self._numbers_by_cell(header)
        if (values < 0).any():
            values = np.where(self.placeholders(header), np.nan, values)
        return self.cells[header].by_row(values, np.nan)

    def _numbers_by_cell(self, header: str) -> Numbers:
        """Read each distinct cell, and of a fraction only the part above the line."""
        if header not in self._by_cell:
            cells = self.cells[header]
            values = cells.distinct
            if matching(cells, PLAIN).false_count:
                tops = substituted(EncodedColumn.of(values), FRACTION, r"\1")
                alone = Sheet("", {header: tops}, np.arange(len(tops)), self.sheet.separator)
                values = (
                    CellReader(alone, {header: ANY_MEASURE}, Problems(), uncertain=[header])
                    .read(header)
                    .values
                )
            self._by_cell[header] = values.cast(pa.float64()).to_numpy(zero_copy_only=False)
        return self._by_cell[header]

    def placeholders(self, header: str) -> NDArray[np.bool_]:
        """Mark the distinct cells in which -1 or -999 means "not measured", as no other value is negative."""
        marked: NDArray[np.bool_] = np.array(matching(self.cells[header], _PLACEHOLDER), bool)
        if not marked.any():
            return marked
        values = self._numbers_by_cell(header)
        is_written_so = marked[values < 0].all()
        others = values[values >= 0]
        # A score may well be -1, 0 or 1.
        is_point_scale = not meaning.named_direction(header) and 0 in others and are_whole(others)
        may_be_negative = meaning.says(header, "signed") or (
            is_point_scale and others.max() <= _LONGEST_POINT_SCALE
        )
        return (
            marked & (values < 0) & (is_written_so and not may_be_negative and header not in self._as_written)
        )


def _are_mostly_numbers(cells: Iterable[str]) -> bool:
    said = [cell.split("/")[0].split(" of ")[0] for cell in cells if folded(cell) not in MISSING]
    # A name such as gpt4 reads as a number with its unit before it.
    numbers = [cell for cell in said if not cell[:3].islower() or not cell[:3].isalpha()]
    return 2 * sum(bool(parse_cell(cell)) for cell in numbers) > len(said)
