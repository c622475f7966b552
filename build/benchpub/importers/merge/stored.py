"""Reads one of a study's tables for an import, and writes it again as CSV with further rows."""

import csv
import io
from bisect import bisect_right
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from benchpub.importers.merge.batch import Row
from benchpub.reading.formats.comments import ImportedIds, is_comment
from benchpub.reading.formats.delimited import SEPARATORS
from benchpub.reading.tables import find_table, read_table
from benchpub.study.config import StudyConfig
from benchpub.study.decimals import cell_text
from benchpub.study.loaded import Table
from benchpub.study.problems import Problems
from benchpub.study.tables import TableSpec, input_specs
from benchpub.study.values import TableName

Cells = dict[str, str]


@dataclass(frozen=True)
class StoredTable:
    """Holds one of a study's tables as its file has it. A table without a file has only a spec."""

    spec: TableSpec
    path: Path | None = None
    table: Table | None = None
    dropped: pa.Table | None = None
    header: Sequence[str] = ()
    """The columns in the author's order."""
    comments: Mapping[int, str] = field(default_factory=dict)
    """The rows that are hidden or commented out, by line."""

    @property
    def file(self) -> str:
        return f"data/{self.spec.name}.csv"

    @cached_property
    def rows(self) -> list[Row]:
        return self.table.data.to_pylist() if self.table else []

    @cached_property
    def positions(self) -> Mapping[object, Sequence[int]]:
        """The rows of each run."""
        positions: dict[object, list[int]] = {}
        for position, row in enumerate(self.rows):
            positions.setdefault(row["run"], []).append(position)
        return positions

    @cached_property
    def cells(self) -> list[Cells]:
        """Each row as text, with the columns that are not published and the decimal places written."""
        if not self.table or self.dropped is None:
            return []
        cells = [as_cells(row, self.spec) for row in self.rows]
        for name, decimals in self.table.decimals.items():
            for row, places in zip(cells, decimals.tolist(), strict=True):
                if name in row and places > max(0, -int(Decimal(row[name]).as_tuple().exponent)):
                    row[name] = f"{Decimal(row[name]):.{places}f}"
        for name, column in zip(self.dropped.column_names, self.dropped.columns, strict=True):
            for row, value in zip(cells, column.to_pylist(), strict=True):
                row[name] = value or ""
        return cells

    @cached_property
    def commented_runs(self) -> set[str]:
        """The runs that the author hid or commented out, and has no other row of."""
        if "run" not in self.header:
            return set()
        at = self.header.index("run")
        texts = [comment.lstrip("# ") for comment in self.comments.values()]
        rows = (next(csv.reader([text], delimiter=separator)) for text in texts for separator in SEPARATORS)
        return {row[at].strip() for row in rows if len(row) > max(at, 1)} - self.positions.keys()

    @cached_property
    def _fillers(self) -> list[Cells]:
        """The ways to write a default, in full or as an empty cell, that reproduce the file exactly."""
        ways = [self.spec.defaults, {}]
        written = self.path and self.path.read_bytes().replace(b"\r\n", b"\n")
        return [way for way in ways if written in (None, self._render(self.cells, way))]

    @property
    def is_rewritable(self) -> bool:
        """Whether the file holds nothing but its rows, so that writing them again loses nothing."""
        return bool(self._fillers)

    def merged(self, new: Sequence[Row], without: Set[object]) -> list[Cells]:
        """Add the new rows at the end, or by run if the table is sorted so, and drop the runs `without`."""
        kept = [cells for cells in self.cells if cells["run"] not in without]
        added = sorted((as_cells(row, self.spec) for row in new), key=lambda cells: cells["run"])
        runs = [cells["run"] for cells in kept]
        return sorted(kept + added, key=lambda cells: cells["run"]) if runs == sorted(runs) else kept + added

    def render(self, rows: Sequence[Cells]) -> bytes:
        return self._render(rows, self._fillers[0] if self._fillers else self.spec.defaults)

    def _render(self, rows: Sequence[Cells], filler: Cells) -> bytes:
        used = {name for cells in rows for name in cells} | set(self.header)
        used |= {name for name, column in self.spec.columns.items() if column.required}
        built_in = [name for name in self.spec.row.model_fields if name in used]
        header = built_in + sorted(used - set(built_in))
        # A row that is commented out must still fit the columns when it is brought back.
        if self.comments or list(self.header) != [name for name in header if name in self.header]:
            header = list(dict.fromkeys([*self.header, *header]))
        text = io.StringIO()
        fillers = [filler.get(name) for name in header]
        plain = csv.writer(text, lineterminator="\n")
        quoting = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
        plain.writerow(header)
        above = self._comments_above()
        for cells in rows:
            if above:
                text.writelines(above.pop(tuple(map(cells.get, self.spec.key)), ()))
            # Without quotes, a first cell that starts with # could read as a comment.
            writer = quoting if cells.get(header[0], "").lstrip().startswith("#") else plain
            writer.writerow(map(cells.get, header, fillers))
        text.writelines(comment for comments in above.values() for comment in comments)
        return text.getvalue().encode()

    def _comments_above(self) -> dict[tuple[str | None, ...], list[str]]:
        """Group the comments by the key of the row that follows them."""
        above: dict[tuple[str | None, ...], list[str]] = {}
        lines = self.table.lines.tolist() if self.table and self.comments else []
        for line, comment in self.comments.items():
            at = bisect_right(lines, line)
            key = tuple(map(self.cells[at].get, self.spec.key)) if at < len(lines) else ()
            # Whether `#2` is a comment depends on the other rows, and those may change.
            text = comment if is_comment(comment.partition(",")[0]) else f"# {comment.lstrip('# ')}"
            above.setdefault(key, []).append(f"{text}\n")
        return above


def read_stored(root: Path, name: TableName, config: StudyConfig, problems: Problems) -> StoredTable:
    spec = input_specs(config)[name]
    path = find_table(root, spec.name, problems)
    found = path and read_table(
        path,
        path.relative_to(root).as_posix(),
        spec,
        problems,
        units=config.units,
        imported_ids=ImportedIds.of(config),
    )
    return StoredTable(spec, path, *found) if found else StoredTable(spec)


def as_cells(row: Row, spec: TableSpec) -> Cells:
    """Write as text the values that differ from their column's default."""
    defaults = spec.defaults
    return {
        name: value if type(value) is str else cell_text(value)
        for name, value in row.items()
        if value is not None and value != defaults.get(name)
    }
