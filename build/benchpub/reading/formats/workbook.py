"""Reads Excel workbooks."""

import csv
import io
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from benchpub.reading import limits
from benchpub.reading.formats import workbook_xml
from benchpub.reading.formats.comments import numbered_places
from benchpub.reading.formats.header_keys import header_key
from benchpub.reading.formats.header_rows import read_header
from benchpub.reading.formats.layout import TOP_ROWS, find_header_row, without_footer
from benchpub.reading.formats.sheet import Sheet, TableHints, make_sheet
from benchpub.reading.wording import quoted
from benchpub.study.problems import Place, Problems, StudyError
from benchpub.study.question import QuestionError, ask

_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_CELL = re.compile(rb't="s"[^>]*>\s*<(?:\w+:)?v>(\d{1,9})<')
_DAMAGE = (
    BadZipFile,
    CalamineError,
    zlib.error,
    EOFError,
    RuntimeError,
    LookupError,
    ValueError,
    OverflowError,
    ParseError,
)


@dataclass(frozen=True)
class _Worksheet:
    cells: CalamineSheet
    xml: bytes
    hidden: workbook_xml.Hidden

    @property
    def name(self) -> str:
        return self.cells.name

    def top(self, rows: Sequence[Sequence[str]]) -> dict[int, list[str]]:
        """Return the first rows that show, by position. Their hidden cells are empty."""
        visible = (at for at, row in enumerate(rows) if at not in self.hidden.rows and any(row))
        return {
            row: ["" if at in self.hidden.columns else cell for at, cell in enumerate(rows[row])]
            for row in islice(visible, TOP_ROWS)
        }

    def header(self, rows: Sequence[Sequence[str]], hints: TableHints) -> tuple[int, int]:
        """Return the header's row and how many of its cells are recognised, or -1 where nothing is shown."""
        top = self.top(rows)
        index, known = find_header_row(list(top.values()), hints)
        return (list(top)[index], known) if any(chain.from_iterable(top.values())) else (0, -1)


def read_workbook(path: Path, file: str, hints: TableHints, problems: Problems) -> Sheet:
    data = limits.read_bytes(path, file)
    try:
        _inspect(archive := ZipFile(io.BytesIO(data)), file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [_load(book, archive, name, file) for name in _candidates(book, file, hints, problems)]
        chosen = _choose_sheet(sheets, file, hints, problems)
        workbook_xml.check_calculated(chosen.xml, chosen.hidden, file)
        rows, merged = _rows(chosen.cells, percentages=set(workbook_xml.percent_cells(archive, chosen.xml)))
    except _DAMAGE:
        message = (
            "This is not a readable workbook: it is damaged, has a password, or is another kind of file."
        )
        raise StudyError.at("unreadable", Place(file), message, "Save it as .xlsx or as CSV.") from None
    limits.check_text(sum(map(len, chain.from_iterable(rows))), file)
    _report_hidden(rows, chosen.hidden, file, problems)
    index, _ = chosen.header(rows, hints)
    captions = {}
    if index in (top := chosen.top(rows)):
        names, last, above = read_header(list(top.values()), list(top).index(index), hints)
        captions = {name: (*texts, chosen.name) for name, texts in above.items()}
        names = [name or hidden for name, hidden in zip(names, rows[index], strict=True)]
        rows[index := list(top)[last]] = names
    headings = {
        row + 1: " ".join(text.split())
        for (row, column), text in merged.items()
        if row > index and row not in chosen.hidden.rows and column not in chosen.hidden.columns
    }
    sheet = replace(_visible_table(rows, index, chosen.hidden, file), headings=headings, captions=captions)
    return without_footer(sheet, problems)


def _report_hidden(rows: list[list[str]], hidden: workbook_xml.Hidden, file: str, problems: Problems) -> None:
    """Warn of what is left out, since a forgotten filter changes the results."""
    lines = [at + 1 for at in sorted(hidden.rows) if 0 <= at < len(rows) and any(rows[at])]
    columns = [at for at in range(len(rows[0])) if at in hidden.columns and any(row[at] for row in rows)]
    letters = [workbook_xml.column_letters(at + 1) for at in columns]
    for noun, places in (("row", lines), ("column", letters)):
        if places:
            message = f"Left out the hidden {numbered_places(noun, places)}."
            problems.warn("hidden", Place(file), message, "Unhide what should be published.")


def _visible_table(rows: list[list[str]], index: int, hidden: workbook_xml.Hidden, file: str) -> Sheet:
    """Make a sheet of the rows below the header, which is row `index`."""
    body = rows[index + 1 :]
    headers, columns, withheld = [], [], {}
    for at, header in enumerate(rows[index]):
        cells = pa.array([row[at] for row in body], pa.string())
        if at not in hidden.columns:
            headers.append(header)
            columns.append(cells)
        elif any(row[at] for row in body):
            # The prefix keeps the column unread if an import writes the table again as CSV.
            withheld[" ".join(["hidden", workbook_xml.column_letters(at + 1), *header.split()])] = cells
    sheet = make_sheet(file, headers, columns, np.arange(len(body)) + index + 2, index + 1, withheld)
    is_hidden = np.isin(sheet.lines - 1, list(hidden.rows))
    comments = _as_comments(sheet.take(np.flatnonzero(is_hidden)))
    return replace(sheet.take(np.flatnonzero(~is_hidden)), comments=comments)


def _as_comments(sheet: Sheet) -> dict[int, str]:
    comments = {}
    columns = [cells.to_pylist() for cells in (*sheet.columns.values(), *sheet.hidden.values())]
    for line, *cells in zip(sheet.lines.tolist(), *columns, strict=True):
        csv.writer(text := io.StringIO()).writerow(cells)
        comments[line] = f"# {' '.join(text.getvalue().splitlines())}"
    return comments


def _inspect(archive: ZipFile, file: str) -> None:
    limits.check_archive(archive, file)
    names = archive.namelist()
    shared = b"".join(archive.read(name) for name in names if name.lower() == "xl/sharedstrings.xml")
    sizes = dict(enumerate(map(len, _SHARED_STRING.split(shared)[1:])))
    text = 0
    for name in names:
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            xml = archive.read(name)
            # Calamine copies a shared string into every cell that refers to it.
            text += sum(sizes.get(int(index), 0) for index in _SHARED_CELL.findall(xml))
    limits.check_text(text, file)


def _candidates(book: CalamineWorkbook, file: str, hints: TableHints, problems: Problems) -> list[str]:
    """Name the sheets that could hold the table: the one that is sought, or else all visible ones."""
    worksheets = [meta for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
    visible = [meta.name for meta in worksheets if meta.visible == SheetVisibleEnum.Visible]
    hidden = [meta.name for meta in worksheets if meta.name not in visible]
    named = [name for name in visible if _is_named(name, hints)]
    if hints.is_choice and not named and any(_is_named(name, hints) for name in hidden):
        message = f"The sheet {quoted(hints.name)} is hidden, and hidden sheets are never read."
        raise StudyError.at("hidden", Place(file), message, "Unhide it to publish it.")
    if hidden:
        problems.note("hidden", Place(file), f"Left out {len(hidden)} hidden sheet{'s' * (len(hidden) > 1)}.")
    return named or visible


def _is_named(name: str, hints: TableHints) -> bool:
    return header_key(name) == header_key(hints.name or "")


def _load(book: CalamineWorkbook, archive: ZipFile, name: str, file: str) -> _Worksheet:
    xml = workbook_xml.sheet_xml(archive, name)
    workbook_xml.check_extent(xml, file)
    cells = book.get_sheet_by_name(name, load_merged_cells=True)
    return _Worksheet(cells, xml, workbook_xml.find_hidden(xml))


def _choose_sheet(
    sheets: Sequence[_Worksheet], file: str, hints: TableHints, problems: Problems
) -> _Worksheet:
    fits = {sheet.name: fit for sheet in sheets if sheet.cells.height and (fit := _fit(sheet, hints))}
    if not fits:
        message = "The workbook is empty, or all of it is hidden."
        raise StudyError.at("empty", Place(file), message, "It needs a row of headers at least.")
    best = [sheet for sheet in sheets if fits.get(sheet.name) == max(fits.values())]
    named = _is_named(best[0].name, hints)
    if hints.is_choice and not named and (hints.name or len(best) > 1):
        raise QuestionError(
            ask(f"Which sheet of {file} holds the table?", [("--sheet", name) for name in fits])
        )
    if len(best) > 1:
        message = f"The table could be on any of the sheets {_listed(best)}."
        raise StudyError.at("sheets", Place(file), message, f"Name the right one {hints.name}.")
    if others := [sheet for sheet in sheets if sheet is not best[0] and fits.get(sheet.name, (0,))[0] > 1]:
        problems.warn("sheets", Place(file), f"Read the sheet {_listed(best)}, and not {_listed(others)}.")
    return best[0]


def _listed(sheets: Sequence[_Worksheet]) -> str:
    return ", ".join(quoted(sheet.name) for sheet in sheets)


def _fit(sheet: _Worksheet, hints: TableHints) -> tuple[int, bool] | None:
    """Rate how much a sheet looks like the table, or return None if its top shows nothing."""
    first = sheet.cells.start[0] if sheet.cells.start else 0
    top, _ = _rows(sheet.cells, first + TOP_ROWS + len(sheet.hidden.rows))
    _, known = sheet.header(top, hints)
    return None if known < 0 else (known, sheet.cells.width > 1 and sheet.cells.height > 1)


def _rows(
    sheet: CalamineSheet, count: int | None = None, percentages: Iterable[tuple[int, int]] = ()
) -> tuple[list[list[str]], dict[tuple[int, int], str]]:
    """Return the cells as text, and apart from them the headings that are merged across a row."""
    headings = {}
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, nrows=count, preserve_errors=True)

    def held(row: int, column: int) -> object:
        return rows[row][column] if row < len(rows) and column < len(rows[row]) else None

    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        # A label merged down several rows belongs to each. A number there would be counted twice.
        if isinstance(label := held(top, left), str):
            is_heading = right > left and sum(cell != "" for cell in rows[top]) == 1
            if is_heading and label.strip():
                headings[top, left] = label
            for cells in rows[top : bottom + 1]:
                cells[left] = "" if is_heading else label
    for row, column in percentages:
        if isinstance(share := held(row, column), float):
            rows[row][column] = f"{_as_text(share * 100)}%"
    return [[cell if type(cell) is str else _as_text(cell) for cell in row] for row in rows], headings


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits; the rest is the noise of its binary arithmetic.
        return f"{cell:.15g}"
    return cell.value if isinstance(cell, CellError) else str(cell)
