"""The cells that a workbook shows as percentages. Calamine gives 85% as 0.85, and no formats."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

_BUILT_IN = {"9", "10"}
"""The ids of the formats 0% and 0.00%."""
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_STYLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d{1,9})"[^>]*? s="(\d{1,9})"')


def percent_cells(archive: ZipFile, sheet: str) -> Iterator[tuple[int, int]]:
    """Rows and columns, counted from 0."""
    if styles := _percent_styles(archive):
        for letters, row, style in _STYLED_CELL.findall(archive.read(_part(archive, sheet))):
            if int(style) in styles:
                yield int(row) - 1, column_number(letters) - 1


def column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _percent_styles(archive: ZipFile) -> set[int]:
    own = _elements(archive, "xl/styles.xml", "{*}numFmts/{*}numFmt")
    formats = _BUILT_IN | {f.get("numFmtId") for f in own if "%" in _LITERAL.sub("", f.get("formatCode", ""))}
    styles = _elements(archive, "xl/styles.xml", "{*}cellXfs/{*}xf")
    return {index for index, style in enumerate(styles) if style.get("numFmtId") in formats}


def _part(archive: ZipFile, name: str) -> str:
    sheets = {each.get("name"): each for each in _elements(archive, "xl/workbook.xml", "{*}sheets/{*}sheet")}
    ids = {key.rpartition("}")[2]: value for key, value in sheets[name].items()}
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "{*}Relationship")
    target = {link.get("Id"): link.get("Target", "") for link in links}[ids["id"]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _elements(archive: ZipFile, part: str, path: str) -> list[Element]:
    return fromstring(archive.read(part)).findall(path) if part in archive.namelist() else []
