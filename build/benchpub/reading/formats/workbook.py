"""Excel workbooks."""

import io
import re
import zlib
from collections.abc import Iterable, Sequence
from itertools import chain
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
from benchpub.reading.formats.layout import TOP_ROWS, find_header, without_footer
from benchpub.reading.formats.percent_cells import column_number, percent_cells
from benchpub.reading.formats.sheet import Sheet, Sought, header_key, make_sheet
from benchpub.reading.wording import quoted
from benchpub.study.problems import Place, Problems, StudyError
from benchpub.study.question import QuestionError, ask

_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_BEYOND_Z = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>')
_FAR_DOWN = re.compile(rb'<c r="[A-Z]+(\d{4,})"[^>/]*>')
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_CELL = re.compile(rb't="s"[^>]*>\s*<(?:\w+:)?v>(\d{1,9})<')


def read_workbook(path: Path, file: str, sought: Sought, problems: Problems) -> Sheet:
    data = limits.read_bytes(path, file)
    try:
        _inspect(archive := ZipFile(io.BytesIO(data)), file)
        chosen = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), file, sought, problems)
        percentages = set(percent_cells(archive, chosen.name))
    except (BadZipFile, CalamineError, zlib.error, EOFError, RuntimeError, KeyError, ParseError):
        message = (
            "This is not a readable workbook: it is damaged, has a password, or is another kind of file."
        )
        raise StudyError.at("unreadable", Place(file), message, "Save it as .xlsx or as CSV.") from None
    rows = _rows(chosen, percentages=percentages)
    index, _ = find_header(rows[:TOP_ROWS], sought)
    body = rows[index + 1 :]
    limits.check_text(sum(map(len, chain.from_iterable(body))), file)
    columns = [pa.array([row[number] for row in body], pa.string()) for number in range(len(rows[index]))]
    sheet = make_sheet(file, rows[index], columns, np.arange(len(body)) + index + 2, index + 1)
    return without_footer(sheet, sought, problems)


def _inspect(archive: ZipFile, file: str) -> None:
    limits.check_archive(archive, file)
    names = archive.namelist()
    shared = b"".join(archive.read(name) for name in names if name.lower() == "xl/sharedstrings.xml")
    sizes = dict(enumerate(map(len, _SHARED_STRING.split(shared)[1:])))
    text = 0
    for name in names:
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            xml = archive.read(name)
            _check_extent(xml, file)
            _check_calculated(xml, file)
            # Calamine copies a shared string into every cell that refers to it.
            text += sum(sizes.get(int(index), 0) for index in _SHARED_CELL.findall(xml))
    limits.check_text(text, file)


def _check_extent(xml: bytes, file: str) -> None:
    """Calamine allocates the whole rectangle up to the farthest cell, and aborts if it cannot."""
    if letters := max(_BEYOND_Z.findall(xml), key=lambda name: (len(name), name), default=b""):
        limits.check_shape(max(map(int, _FAR_DOWN.findall(xml)), default=1), column_number(letters), file)


def _check_calculated(xml: bytes, file: str) -> None:
    """Scripts save formulas without their results, and those would read as empty cells."""
    for match in _UNCALCULATED.finditer(xml):
        cell = xml[xml.rfind(b"<c ", 0, match.start()) : match.start()]
        if b't="str"' not in cell and (name := re.search(rb'r="([A-Z]+)(\d+)"', cell)):
            place = Place(file, int(name[2]), name[1].decode())
            fix = "Open the workbook in a spreadsheet program and save it."
            raise StudyError.at("formula", place, "This formula was saved without its result.", fix)


def _choose_sheet(book: CalamineWorkbook, file: str, sought: Sought, problems: Problems) -> CalamineSheet:
    worksheets = [meta for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
    named = [meta for meta in worksheets if header_key(meta.name) == header_key(sought.name or "")]
    visible = [meta for meta in worksheets if meta.visible == SheetVisibleEnum.Visible]
    sheets = [book.get_sheet_by_name(meta.name, load_merged_cells=True) for meta in named or visible]
    fits = {sheet.name: _fit(sheet, sought) for sheet in sheets if sheet.height}
    if not fits:
        raise StudyError.at(
            "empty", Place(file), "The workbook is empty.", "It needs a row of headers at least."
        )
    best = [sheet for sheet in sheets if fits.get(sheet.name) == max(fits.values())]
    if sought.is_choice and not named and (sought.name or len(best) > 1):
        raise QuestionError(
            ask(f"Which sheet of {file} holds the table?", [("--sheet", name) for name in fits])
        )
    if len(best) > 1:
        message = f"The table could be on any of the sheets {_listed(best)}."
        raise StudyError.at("sheets", Place(file), message, f"Name the right one {sought.name}.")
    if others := [sheet for sheet in sheets if sheet is not best[0] and fits.get(sheet.name, (0,))[0] > 1]:
        problems.warn("sheets", Place(file), f"Read the sheet {_listed(best)}, and not {_listed(others)}.")
    return best[0]


def _listed(sheets: Sequence[CalamineSheet]) -> str:
    return ", ".join(quoted(sheet.name) for sheet in sheets)


def _fit(sheet: CalamineSheet, sought: Sought) -> tuple[int, bool]:
    return find_header(_rows(sheet, TOP_ROWS), sought)[1], sheet.width > 1 and sheet.height > 1


def _rows(
    sheet: CalamineSheet, count: int | None = None, percentages: Iterable[tuple[int, int]] = ()
) -> list[list[str]]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, nrows=count, preserve_errors=True)

    def held(row: int, column: int) -> object:
        return rows[row][column] if row < len(rows) and column < len(rows[row]) else None

    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        # A label merged down several rows belongs to each. A number there would be counted twice.
        if isinstance(label := held(top, left), str):
            is_heading = right > left and sum(cell != "" for cell in rows[top]) == 1
            for cells in rows[top : bottom + 1]:
                cells[left] = "" if is_heading else label
    for row, column in percentages:
        if isinstance(share := held(row, column), float):
            rows[row][column] = f"{_as_text(share * 100)}%"
    return [[cell if type(cell) is str else _as_text(cell) for cell in row] for row in rows]


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits; the rest is the noise of its binary arithmetic.
        return f"{cell:.15g}"
    return cell.value if isinstance(cell, CellError) else str(cell)
