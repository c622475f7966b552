"""Finds a study's tables and reads them into typed `Table`s."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from benchpub.reading import limits
from benchpub.reading.cells.reader import CellReader
from benchpub.reading.cells.spelling import folded
from benchpub.reading.download import as_before_export
from benchpub.reading.evidence_table import is_authors_own
from benchpub.reading.formats.comments import NO_IMPORTED_IDS, ImportedIds
from benchpub.reading.formats.sheet import Sheet, TableHints, as_arrow
from benchpub.reading.summary_rows import RunColumns, without_summary_rows
from benchpub.reading.table_headers import check_absent, column_finder, match_headers
from benchpub.reading.wording import quoted
from benchpub.study.encoded import EncodedColumn
from benchpub.study.loaded import Table
from benchpub.study.problems import Place, Problems, StudyError
from benchpub.study.tables import ARROW_TYPES, INPUT_TABLES, TableSpec
from benchpub.study.values import ColumnKind

FORMATS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".json": "records",
    ".jsonl": "records",
    ".ndjson": "records",
    ".yml": "records",
    ".yaml": "records",
    ".xlsx": "workbook",
    ".parquet": "parquet",
}
"""By suffix, the module NAME in `formats` whose function `read_NAME` reads such a file."""
_UNREAD_SUFFIXES = (".xls", ".ods", ".numbers")
_GROUPING_COLUMNS = ("experiment", "cohort", "model", "effort", "rubric", "check")


class TableFile(NamedTuple):
    """Holds all that was read of one of a study's tables."""

    table: Table
    """The typed rows, in file order."""
    dropped: pa.Table
    """The unknown and hidden columns, as text."""
    header: Sequence[str] = ()
    """The columns of both, in the author's order."""
    comments: Mapping[int, str] = {}
    """The rows that are hidden or commented out, by line."""


def data_files(root: Path) -> list[Path]:
    """List what lies in a study's data/, which need not exist."""
    folder = root / "data"
    return [Path(entry) for entry in limits.list_folder(folder, "data")] if folder.is_dir() else []


def tables_in(folder: Path) -> list[Path]:
    """List the files in a folder that could be tables, without hidden files and spreadsheets' locks."""
    paths = map(Path, limits.list_folder(folder, folder.as_posix()))
    return [path for path in paths if path.suffix.lower() in FORMATS and path.name[0] not in ".~"]


def find_table(root: Path, name: str, problems: Problems, *, exported: bool = False) -> Path | None:
    """Find the one file in data/ that holds a table. Of a download's two, the Parquet is the exact one."""
    named = (path for path in data_files(root) if path.stem.casefold() == name)
    found = [path for path in named if exported or not is_authors_own(path)]
    readable = [path for path in found if path.suffix.lower() in FORMATS]
    if exported:
        readable = [path for path in readable if path.suffix == ".parquet"] or readable
    if not readable:
        readable = [path for path in found if path.suffix.lower() in _UNREAD_SUFFIXES][:1]
    if len(readable) > 1:
        message = f"The {name} table is in several files: {', '.join(path.name for path in readable)}."
        problems.error("two-files", Place(f"data/{readable[0].name}"), message, "Keep one.")
    try:
        for path in readable:
            limits.check_inside(root, f"data/{path.name}")
    except StudyError as error:
        problems.extend(error.problems)
        return None
    return readable[0] if readable else None


def read_sheet(path: Path, file: str, hints: TableHints, problems: Problems) -> Sheet:
    if (name := FORMATS.get(path.suffix.lower())) is None:
        fix = f"Save it as one of {', '.join(FORMATS)}."
        raise StudyError.at("unreadable", Place(file), "Tables are not read from this kind of file.", fix)
    # Imported on use: a study in CSV should not wait for the Parquet and workbook libraries.
    read = getattr(import_module(f"benchpub.reading.formats.{name}"), f"read_{name}")
    sheet: Sheet = read(path, file, hints, problems)
    return sheet


def read_table(
    path: Path,
    file: str,
    spec: TableSpec,
    problems: Problems,
    *,
    units: Collection[str] = (),
    exported: bool = False,
    imported_ids: ImportedIds = NO_IMPORTED_IDS,
) -> TableFile | None:
    """Read a table, or return None where it is of no use.

    A bad cell is reported and becomes null. `units` are the study's cost units, which a currency
    sign must not contradict. Text in an `exported` table is taken as it stands.
    """
    hints = replace(_hints(spec, units), imported_ids=imported_ids)
    try:
        sheet = read_sheet(path, file, hints, problems)
    except StudyError as error:
        problems.extend(error.problems)
        return None
    if exported and path.suffix == ".csv":
        sheet = as_before_export(sheet)
    if not exported:
        is_known = cache(lambda run: _is_in_other_table(run, path.parent, spec))
        sheet = without_summary_rows(sheet, _run_columns(sheet, spec), is_known, problems)
    return table_of_sheet(sheet, spec, problems, units=units, exported=exported)


def table_of_sheet(
    sheet: Sheet, spec: TableSpec, problems: Problems, *, units: Collection[str] = (), exported: bool = False
) -> TableFile | None:
    """Check and type the cells of a sheet, as `read_table` does for a file."""
    columns = match_headers(sheet, spec, units, problems)
    dropped = {header: cells for header, cells in sheet.columns.items() if header not in columns}
    table = _typed_table(CellReader(sheet, columns, problems, units, exact_text=exported), spec)
    if not check_absent(sheet, spec, columns.values(), dropped, problems):
        return None
    _warn_of_lookalikes(table, problems)
    header = [columns[name].name if name in columns else name for name in (*sheet.columns, *sheet.hidden)]
    return TableFile(table, as_arrow({**dropped, **sheet.hidden}), header, sheet.comments)


def _hints(spec: TableSpec, units: Collection[str] = ()) -> TableHints:
    column_for = column_finder(spec, units)
    return TableHints(lambda header: column_for(header) is not None, spec.name)


def _run_columns(sheet: Sheet, spec: TableSpec) -> RunColumns:
    headers = {column.name: header for header, column in match_headers(sheet, spec, (), Problems()).items()}
    required = [header for name, header in headers.items() if spec.columns[name].required]
    return RunColumns(headers.get("model"), headers.get("run"), required)


def _is_in_other_table(run: str, folder: Path, spec: TableSpec) -> bool:
    """Return whether the runs table and a table of results both name this run, so that it is no summary."""
    for other in (each for each in INPUT_TABLES.values() if (each.name == "runs") != (spec.name == "runs")):
        # Any fault in that table is reported when its own turn comes.
        with suppress(StudyError):
            if path := find_table(folder.parent, other.name, Problems()):
                sheet = read_sheet(path, path.name, _hints(other), Problems())
                header = _run_columns(sheet, other).run
                if header and sheet.columns[header].distinct.index(run).as_py() >= 0:
                    return True
    return False


def _typed_table(reader: CellReader, spec: TableSpec) -> Table:
    typed = {column.name: reader.read(header) for header, column in reader.columns.items()}

    @cache
    def absent(kind: ColumnKind, default: str | None) -> pa.Array:
        count = len(reader.sheet.lines)
        return pa.repeat(default, count) if default else pa.nulls(count, ARROW_TYPES[kind])

    arrays = [
        typed[name].values if name in typed else absent(c.kind, c.default) for name, c in spec.columns.items()
    ]
    decimals = {name: places for name, column in typed.items() if (places := column.decimals) is not None}
    texts = {
        name: EncodedColumn.taken(column.by_cell, column.codes)
        for name, column in typed.items()
        if spec.columns[name].kind == "text"
    }
    data = pa.table(arrays, schema=spec.arrow_schema)
    return Table(data, reader.sheet.file, reader.sheet.lines, decimals, frozenset(typed)).with_encoded(texts)


def _warn_of_lookalikes(table: Table, problems: Problems) -> None:
    """Warn of ids such as `High` and `high`, which would split one group of runs in two."""
    for name in (name for name in _GROUPING_COLUMNS if name in table.given):
        seen: dict[str, str] = {}
        for value in table.encoded(name).distinct.to_pylist():
            if (first := seen.setdefault(" ".join(folded(value).rstrip(".").split()), value)) != value:
                message = f"{quoted(value)} and {quoted(first)} differ only in spelling, but count as two."
                place = table.place(table.data[name].index(value).as_py(), name)
                problems.warn("lookalike", place, message, "Spell them alike if they are one.")
