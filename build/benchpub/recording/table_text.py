"""Edits a study's CSV table as text, so that every row that is not changed keeps its bytes.

Plainly written cells are read here, without Arrow, which takes longer to load than a call may last.
Any other spelling is left to the reader that a build uses.
"""

import csv
import datetime as dt
import io
import tempfile
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from benchpub.reading import limits
from benchpub.reading.cells.spelling import MISSING
from benchpub.reading.evidence_table import is_authors_own, require_free_name
from benchpub.reading.formats.comments import is_comment, row_starts
from benchpub.reading.formats.header_keys import header_key
from benchpub.study import rows
from benchpub.study.config import StudyConfig
from benchpub.study.decimals import cell_text
from benchpub.study.problems import Place, Problems, StudyError
from benchpub.study.values import Model, TableName, tidy

RowValues = dict[str, Any]
"""A row's built-in columns, typed, with None for an empty cell."""

ROW_MODELS: dict[TableName, type[Model]] = {
    "runs": rows.RunRow,
    "verdicts": rows.VerdictRow,
    "scores": rows.ScoreRow,
    "readings": rows.ReadingRow,
    "turns": rows.TurnRow,
    "evidence": rows.EvidenceRow,
}
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_OTHER_TABLES = (".json", ".jsonl", ".ndjson", ".yml", ".yaml", ".xlsx", ".parquet", ".xls", ".ods")
_HOW_TO_SAVE = "Save it as UTF-8 CSV, with commas between the fields, and remove any other form of it."
_MISSING_WORDS = MISSING - {"none"}
"""The words for a missing value. `none` is also an effort and a hint."""
_HEADER_WITHIN_ROWS = 50
_BOM = "\ufeff"


class CannotAppendError(StudyError):
    """Reports a table that a build may be able to read, but that cannot be edited as text."""


class TableText:
    """Holds one table's text, as a list of rows without their line feeds."""

    def __init__(self, root: Path, name: TableName, config: StudyConfig) -> None:
        self.name, self._config, self._model = name, config, ROW_MODELS[name]
        self.file = find_table_file(root, name)
        self.is_changed, self._root = False, root
        self._path = root / self.file
        if self._path.suffix.lower() not in _SEPARATORS:
            raise _cannot_append(self.file, "it is not a CSV or TSV file")
        self._separator = _SEPARATORS[self._path.suffix.lower()]
        self._as_read = self._on_disk()
        text = self._text()
        self._bom = _BOM if text.startswith(_BOM) else ""
        self._rows = _split(text.removeprefix(_BOM), self._separator)
        self._carriage_return = "\r" if self._rows[0].endswith("\r") else ""
        self._header_at = self._find_header()
        self._columns = [_column_of(header, name) for header in self._fields(self._header_at)]

    def rows(self, runs: Collection[str] | None = None) -> list[RowValues]:
        """Return the rows of these runs, or of all, in the file's order."""
        found = self._fields_of_runs(runs)
        try:
            if all(map(self._is_plain, found.values())):
                return [self._typed(fields) for fields in found.values()]
        except ValidationError:
            pass
        return self._read_as_a_build_does(runs)

    def text_pairs(self, first: str, second: str) -> list[tuple[str, str]]:
        """Return two text columns of every row, much faster than `rows` would. An absent cell is empty."""
        one, other = (
            self._columns.index(name) if name in self._columns else None for name in (first, second)
        )
        return [
            (_text_at(fields, one), _text_at(fields, other)) for fields in self._fields_of_runs(None).values()
        ]

    def mentions(self, text: str) -> bool:
        """Tell whether a text in lower case stands anywhere in the table, outside comments."""
        return any(text in row.lower() and not is_comment(row) for row in self._rows)

    def append(self, new: Iterable[Mapping[str, object]]) -> None:
        """Add rows below the last one, and above any closing notes."""
        require_free_name(self._root, self.file)
        cells = [{name: cell_text(value) for name, value in row.items() if value is not None} for row in new]
        self._add_columns(name for row in cells for name in row)
        end = (
            next(at for at in reversed(range(len(self._rows))) if at == self._header_at or self._is_row(at))
            + 1
        )
        self._rows[end:end] = [self._joined([row.get(name, "") for name in self._columns]) for row in cells]
        self.is_changed = True

    def update(self, runs: Collection[str], values: Mapping[str, object], seq: int | None = None) -> None:
        """Set cells in the rows of these runs, or only in those with this `seq`."""
        self._add_columns(values)
        for at, fields in self._fields_of_runs(runs).items():
            if seq is None or _spells_integer(_text_at(fields, self._columns.index("seq")), seq):
                fields += [""] * (len(self._columns) - len(fields))
                for name, value in values.items():
                    fields[self._columns.index(name)] = cell_text(value)
                self._rows[at] = self._joined(fields)
        self.is_changed = True

    def to_bytes(self) -> bytes:
        return (self._bom + "\n".join(self._rows) + "\n").encode()

    def was_edited(self) -> bool:
        """Tell whether the file has changed since it was read."""
        return self._on_disk() != self._as_read

    def _on_disk(self) -> bytes:
        is_there = self._path.exists() and not is_authors_own(self._path)
        return limits.read_bytes(self._path, self.file) if is_there else b""

    def _text(self) -> str:
        """Return the file's text, or a header for a table that is absent or empty."""
        try:
            text = self._as_read.decode()
        except UnicodeDecodeError:
            raise _cannot_append(self.file, "it is not UTF-8 text") from None
        if text.strip(f"{_BOM} \r\n"):
            return text
        # A header needs two columns to be told from a title.
        required = [name for name, field in self._model.model_fields.items() if field.is_required()]
        return self._separator.join(required if required[1:] else list(self._model.model_fields)[:2])

    def _find_header(self) -> int:
        for at, row in enumerate(self._rows[:_HEADER_WITHIN_ROWS]):
            if "\r" not in row[:-1] and self._is_row(at) and "run" in map(header_key, self._fields(at)):
                return at
        raise _cannot_append(self.file, "it has no header with `run` among comma-separated columns")

    def _is_row(self, at: int) -> bool:
        row = self._rows[at]
        return (
            self._separator in row
            and bool(row.strip(f"{self._separator} \r"))
            and not ("#" in row and is_comment(row.partition(self._separator)[0]))
        )

    def _fields(self, at: int) -> list[str]:
        row = self._rows[at].removesuffix("\r")
        if '"' not in row:
            return row.split(self._separator)
        try:
            return next(csv.reader([row], delimiter=self._separator, skipinitialspace=True, strict=True))
        except csv.Error:
            raise _cannot_append(self.file, "a quoted field is not closed properly") from None

    def _fields_of_runs(self, runs: Collection[str] | None) -> dict[int, list[str]]:
        """Return the fields of the runs' rows, by position."""
        positions: Iterable[int] = range(self._header_at + 1, len(self._rows)) if runs is None or runs else ()
        # A search for one plain id spares splitting every row.
        if runs is not None and len(runs) == 1 and (run := min(runs)).isascii() and not {" ", '"'} & {*run}:
            positions = [at for at, row in enumerate(self._rows) if run in row and at > self._header_at]
        column = self._columns.index("run")
        found = ((at, self._fields(at)) for at in positions if self._is_row(at))
        return {at: fields for at, fields in found if runs is None or _text_at(fields, column) in runs}

    def _is_plain(self, fields: list[str]) -> bool:
        """Tell whether a row can be read here: it has every field, and no word such as `n/a` for a value."""
        known = self._model.__pydantic_fields__
        return len(fields) == len(self._columns) and _MISSING_WORDS.isdisjoint(
            cell.strip().lower() for name, cell in zip(self._columns, fields, strict=True) if name in known
        )

    def _typed(self, fields: list[str]) -> RowValues:
        known = self._model.__pydantic_fields__
        cells = zip(self._columns, map(str.strip, fields), strict=True)
        values = vars(
            self._model.model_validate({name: cell for name, cell in cells if cell and name in known})
        )
        for name, value in values.items():
            if isinstance(value, dt.datetime) and not value.tzinfo:
                values[name] = value.replace(tzinfo=dt.UTC)
        return values

    def _read_as_a_build_does(self, runs: Collection[str] | None = None) -> list[RowValues]:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, self._path.name)).write_bytes(self.to_bytes())
            return read_as_a_build_does(path, self.file, self.name, self._config, runs)

    def _add_columns(self, names: Iterable[str]) -> None:
        """Add to the header, and to every row, those of these columns that the table lacks."""
        for name in (names := dict.fromkeys(names)):
            # A declared column's header, too, may be spelt in another way.
            alike = [at for at, header in enumerate(self._columns) if header_key(header) == header_key(name)]
            if alike and name not in self._columns:
                self._columns[alike[0]] = name
        if not (new := [name for name in names if name not in self._columns]):
            return
        widths = {at: len(fields) for at, fields in self._fields_of_runs(None).items()}
        if {*widths.values()} - {len(self._columns)}:
            # Filling up a row that lacks a field in its middle would hide that fault from a build.
            self._read_as_a_build_does()
        self._columns += new
        self._extend(self._header_at, self._separator + self._separator.join(new))
        for at, width in widths.items():
            self._extend(at, self._separator * (len(self._columns) - width))

    def _extend(self, at: int, text: str) -> None:
        self._rows[at] = self._rows[at].removesuffix("\r") + text + self._carriage_return

    def _joined(self, fields: list[str]) -> str:
        # Without quotes, a first cell that starts with # could read as a comment.
        is_marked = fields[0].lstrip().startswith("#")
        csv.writer(
            text := io.StringIO(),
            delimiter=self._separator,
            quoting=csv.QUOTE_ALL if is_marked else csv.QUOTE_MINIMAL,
        ).writerow(fields)
        return text.getvalue().removesuffix("\r\n") + self._carriage_return


def find_table_file(root: Path, name: TableName) -> str:
    """Return the path in the study of a table's file, which need not exist yet."""
    paths = [Path(entry) for entry in limits.list_folder(root / "data", "data")]
    suffixes = (*_SEPARATORS, *_OTHER_TABLES)
    named = (path for path in paths if path.stem.casefold() == name and path.suffix.lower() in suffixes)
    found = [path.name for path in named if not is_authors_own(path)]
    file = f"data/{found[0]}" if found else f"data/{name}.csv"
    if len(found) > 1:
        message = f"The {name} table is in several files: {', '.join(found)}."
        raise StudyError.at("two-files", Place(file), message, "Keep one.")
    limits.check_inside(root, file)
    return file


def read_as_a_build_does(
    path: Path, file: str, name: TableName, config: StudyConfig, runs: Collection[str] | None
) -> list[RowValues]:
    """Return the rows of these runs, or of all, from a table in any format and spelling."""
    from benchpub.reading.tables import read_table
    from benchpub.study.tables import input_specs

    found = read_table(path, file, input_specs(config)[name], problems := Problems(), units=config.units)
    problems.raise_errors()
    typed = found.table.data.select(ROW_MODELS[name].model_fields).to_pylist() if found else []
    return [row for row in typed if runs is None or row["run"] in runs]


def _text_at(fields: list[str], at: int | None) -> str:
    text = tidy(fields[at].strip()) if at is not None and at < len(fields) else ""
    return "" if text.lower() == "n/a" else text


def _spells_integer(text: str, number: int) -> bool:
    """Tell whether a cell is this number, also as a spreadsheet may write it: `02` or `2.0`."""
    return text.partition(".")[0].lstrip("0") == str(number).lstrip("0")


def _split(text: str, separator: str) -> list[str]:
    """Split a table into rows, keeping together the lines of a quoted field."""
    lines = text.removesuffix("\n").split("\n")
    if '"' not in text or not any(line.count('"') % 2 for line in lines):
        return lines
    starts = [*row_starts(text, separator), len(lines)]
    return ["\n".join(lines[start:end]) for start, end in pairwise(starts) if start < end]


@cache
def _column_of(header: str, table: TableName) -> str:
    """Return the built-in column that a header such as `Cost (USD)` names, or else the header."""
    names = {header_key(name): name for name in ROW_MODELS[table].model_fields}
    without_unit = names.get(header_key(header.partition("(")[0]), "")
    return names.get(header_key(header)) or (without_unit if "cost" in without_unit else header.strip())


def _cannot_append(file: str, reason: str) -> StudyError:
    message = f"Rows cannot be recorded in this table, as {reason}."
    return CannotAppendError.at("cannot-append", Place(file), message, _HOW_TO_SAVE)
