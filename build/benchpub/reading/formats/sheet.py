"""Defines the `Sheet`, a table as it was written, before any cell has a meaning."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchpub.reading.formats.comments import NO_IMPORTED_IDS, ImportedIds
from benchpub.reading.wording import quoted
from benchpub.study.encoded import Codes, EncodedColumn
from benchpub.study.loaded import Indices
from benchpub.study.problems import Place, Problem, StudyError


@dataclass(frozen=True)
class TableHints:
    """Tells a reader how to find the table among the titles, notes and other sheets around it."""

    is_header: Callable[[str], bool]
    name: str | None = None
    """The sheet, or the key above the records, to prefer."""
    is_choice: bool = False
    """The table is imported. Its sheet can be asked for, and its header may take several rows."""
    imported_ids: ImportedIds = NO_IMPORTED_IDS


@dataclass(frozen=True)
class Sheet:
    """Holds a table's cells as text, with the line on which each row stands."""

    file: str
    columns: Mapping[str, EncodedColumn]
    """By header: text without surrounding spaces, null where empty, nested values as JSON."""
    lines: Indices
    separator: str | None = None
    """Of a delimited file, where it hints at the decimal mark."""
    nested: Mapping[str, int] = field(default_factory=dict)
    """For each column that holds lists or objects, the line of the first."""
    comments: Mapping[int, str] = field(default_factory=dict)
    """By line: the rows that are commented out, and a workbook's hidden rows in the same form."""
    hidden: Mapping[str, EncodedColumn] = field(default_factory=dict)
    """A workbook's hidden columns. They are never published, but may name identities."""
    headings: Mapping[int, str] = field(default_factory=dict)
    """By line: the headings among the rows of a workbook or a Markdown table. They are no rows themselves."""
    captions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By header: the titles and group names above an imported column, the nearest first."""

    def heading_of_rows(self) -> EncodedColumn:
        """Return the heading that each row stands under, which is null above the first."""
        starts = sorted(self.headings)
        texts = pa.array([None, *(self.headings[line] for line in starts)], pa.string())
        return EncodedColumn.taken(texts, np.searchsorted(starts, self.lines))

    def take(self, rows: Codes) -> "Sheet":
        columns = {header: cells.take(rows) for header, cells in self.columns.items()}
        hidden = {header: cells.take(rows) for header, cells in self.hidden.items()}
        return replace(self, columns=columns, hidden=hidden, lines=self.lines[rows])

    def place(self, row: int, header: str | None = None) -> Place:
        return Place(self.file, int(self.lines[row]), header)


def make_sheet(
    file: str,
    headers: Sequence[str],
    columns: Iterable[pa.Array | EncodedColumn],
    lines: Indices,
    header_line: int | None = None,
    hidden: Mapping[str, pa.Array] | None = None,
) -> Sheet:
    """Trim the cells, and leave out blank rows and columns with neither header nor values."""
    headers = [" ".join(header.split()) for header in headers]
    refuse_repeats(headers, Place(file, header_line))
    trimmed = {}
    for number, (header, cells) in enumerate(zip(headers, map(_trimmed, columns), strict=True), 1):
        if header or cells.null_count < len(cells):
            trimmed[header or f"(column {number})"] = cells
    hidden = {header: _trimmed(cells) for header, cells in (hidden or {}).items()}
    return _without_blank_rows(Sheet(file, trimmed, lines, hidden=hidden))


def refuse_repeats(headers: Sequence[str], place: Place) -> None:
    if repeated := [header for header, count in Counter(headers).items() if header and count > 1]:
        messages = (f"The header {quoted(header)} stands twice." for header in repeated)
        raise StudyError(
            Problem("error", "duplicate-header", place, m, "Rename or remove one.") for m in messages
        )


def as_arrow(columns: Mapping[str, EncodedColumn]) -> pa.Table:
    return pa.table({header: cells.decoded() for header, cells in columns.items()})


def _trimmed(cells: pa.Array | EncodedColumn) -> EncodedColumn:
    def trim(texts: pa.Array) -> pa.Array:
        texts = pc.utf8_trim_whitespace(texts)
        return pc.if_else(pc.equal(texts, ""), None, texts)

    return (cells if isinstance(cells, EncodedColumn) else EncodedColumn.of(cells)).mapped(trim)


def _without_blank_rows(sheet: Sheet) -> Sheet:
    if any(cells.null_count == 0 for cells in sheet.columns.values()):
        return sheet
    filled = np.zeros(len(sheet.lines), bool)
    for cells in sheet.columns.values():
        filled |= ~cells.is_empty()
    return sheet.take(np.flatnonzero(filled))
