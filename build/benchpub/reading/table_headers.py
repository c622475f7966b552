"""Matches the headers of a study's table to its columns, and reports those that are missing."""

import difflib
import re
from collections.abc import Callable, Collection
from functools import cache

from benchpub.reading.cells.spelling import folded
from benchpub.reading.cells.units import currency_of, same_unit
from benchpub.reading.formats.header_keys import header_key, header_words
from benchpub.reading.formats.sheet import Sheet
from benchpub.reading.wording import quoted
from benchpub.study.problems import Place, Problems
from benchpub.study.rows import COST
from benchpub.study.tables import ColumnSpec, TableSpec


def column_finder(spec: TableSpec, units: Collection[str]) -> Callable[[str], ColumnSpec | None]:
    """Return a function that finds the column which a header names, in any spelling and with any unit."""
    by_key = {header_key(name): column for name, column in reversed(spec.columns.items())}

    @cache
    def column_for(header: str) -> ColumnSpec | None:
        if column := spec.columns.get(header) or by_key.get(header_key(header)):
            return column
        name, _, unit = folded(header).removesuffix(")").partition("(")
        if not (column := by_key.get(header_key(name))) or column.is_measure:
            return column
        is_unit = (currency_of(unit) and not re.search(r"\W\w", unit)) or unit in map(folded, units)
        return column if column.unit == COST and is_unit else None

    return column_for


def match_headers(
    sheet: Sheet, spec: TableSpec, units: Collection[str], problems: Problems
) -> dict[str, ColumnSpec]:
    """Return the column for each header that names one."""
    headers: dict[str, str] = {}
    column_for = column_finder(spec, units)
    for header in sheet.columns:
        column = column_for(header)
        if column and (first := headers.setdefault(column.name, header)) != header:
            message = f"Both {quoted(first)} and {quoted(header)} name the column {column.name}."
            problems.error("duplicate-header", Place(sheet.file), message, "Rename or remove one.")
        unit = header.removesuffix(")").partition("(")[2] if column and header != column.name else ""
        if column and column.is_measure and unit and not same_unit(unit, column.unit):
            message = (
                f"This column is in {unit}, but study.yml counts the measure in {column.unit or 'no unit'}."
            )
            fix = "Convert the values, or change the measure's `unit`."
            problems.error("two-units", Place(sheet.file, column=header), message, fix)
    return {header: spec.columns[name] for name, header in headers.items()}


def check_absent(
    sheet: Sheet,
    spec: TableSpec,
    present: Collection[ColumnSpec],
    dropped: Collection[str],
    problems: Problems,
) -> bool:
    """Report absent columns that are required or probably misspelt. Return whether the table is usable."""
    absent = spec.columns.keys() - {column.name for column in present}
    meant = {name: header for header in dropped if (name := _near_miss(header, absent))}
    missing = [name for name, column in spec.columns.items() if column.required and name in absent]
    if not sheet.columns:
        return True
    for name in missing:
        fix = f"Did you mean {name} for the header {quoted(meant[name])}?" if name in meant else None
        problems.error(
            "missing-column", Place(sheet.file, column=name), "This required column is missing.", fix
        )
    for name, header in meant.items():
        if name not in missing:
            place = Place(sheet.file, column=header)
            problems.warn(
                "near-miss", place, "This column is unknown, and is not read.", f"Did you mean {name}?"
            )
    return not missing


def _near_miss(header: str, names: Collection[str]) -> str | None:
    words = header_words(header)
    close = difflib.get_close_matches("_".join(words), sorted(names), n=1, cutoff=0.75)
    return next((name for name in (*close, *words[:1], *words[-1:]) if name in names), None)
