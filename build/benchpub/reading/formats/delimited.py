"""Reads CSV and TSV, with commas, semicolons, tabs or bars between the fields."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchpub.reading import limits
from benchpub.reading.documents import read_text
from benchpub.reading.formats.comments import is_comment, split_comments
from benchpub.reading.formats.header_keys import header_key
from benchpub.reading.formats.header_rows import read_header
from benchpub.reading.formats.layout import TOP_ROWS, find_header_row, is_footnote, without_footer
from benchpub.reading.formats.sheet import Sheet, TableHints, make_sheet
from benchpub.study.encoded import EncodedColumn
from benchpub.study.loaded import Indices
from benchpub.study.problems import Place, Problems, StudyError

SEPARATORS = ",;\t|"
_TOP_CHARACTERS = 1_000_000
_BLOCK_BYTES = 4 << 20
"""Each block lists its own distinct cells, which must then be merged, so blocks are large."""
_ROWS_COMPARED = 1000
_NUMBER = "0"


class _Row(NamedTuple):
    line: int
    last_line: int
    fields: list[str]


def read_delimited(path: Path, file: str, hints: TableHints, problems: Problems) -> Sheet:
    text = read_text(path, file)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    separator, top, index = _find_layout(text, file, hints)
    names, last, captions = read_header([row.fields for row in top], index, hints)
    header = _Row(top[index].line, top[last].last_line, list(names))
    body = "".join(text.split("\n", header.last_line)[header.last_line :])
    limits.check_shape(body.count("\n"), len(header.fields), file)
    body, comments = split_comments(body, separator, header.last_line, file, hints.imported_ids, problems)
    # Stripping copies the text, and Arrow needs that only for blank lines.
    regular = _regular(body.rstrip("\n") if body.endswith("\n\n") else body, separator, header)
    columns, lines = regular or _irregular(body, separator, header, file, problems)
    sheet = make_sheet(file, header.fields, columns, lines, header.line)
    return without_footer(replace(sheet, separator=separator, comments=comments, captions=captions), problems)


def _find_layout(text: str, file: str, hints: TableHints) -> tuple[str, list[_Row], int]:
    """Find the top rows and the header among them, under the separator that suits them best."""
    layouts = {}
    for separator in SEPARATORS:
        if top := _top_rows(text[:_TOP_CHARACTERS], separator, file):
            index, known = find_header_row([row.fields for row in top], hints)
            index = _live_header(top, index)
            width = len(top[index].fields)
            alike = Counter(len(row.fields) for row in top)[width] if width > 1 else 0
            layouts[separator] = ((known, alike, width), top, index)
    if not layouts:
        raise StudyError.at("empty", Place(file), "The file is empty.", "It needs a row of headers at least.")
    best = max(layouts, key=lambda separator: layouts[separator][0])
    return best, *layouts[best][1:]


def _live_header(top: Sequence[_Row], index: int) -> int:
    """Pass over an old header or a row that is commented out above the header. `# model,cost` may be one."""
    below = next((at for at in range(index, len(top)) if not is_comment(top[at].fields[0])), index)
    found, live = ({header_key(_likeness(cell)) for cell in top[at].fields} for at in (index, below))
    return below if _NUMBER not in live and (_NUMBER in found or len(found & live) > 1) else index


def _top_rows(text: str, separator: str, file: str) -> list[_Row]:
    rows = islice(_rows(text, separator, file, strict=False), TOP_ROWS)
    return [row for row in rows if not re.fullmatch(r"sep=.?", separator.join(row.fields))]


def _rows(text: str, separator: str, file: str, *, strict: bool, above: int = 0) -> Iterator[_Row]:
    """Yield the rows that are not blank. `above` counts the file's lines before `text`."""
    csv.field_size_limit(limits.MAX_FILE_BYTES)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = above + 1
    try:
        for fields in reader:
            if any(map(str.strip, fields)):
                yield _Row(line, above + reader.line_num, fields)
            line = above + reader.line_num + 1
    except csv.Error:
        message = "A quoted field in this row is never closed, or has text after its closing quote."
        raise StudyError.at("syntax", Place(file, line), message, 'Inside quotes, write " as "".') from None


def _regular(body: str, separator: str, header: _Row) -> tuple[list[EncodedColumn], Indices] | None:
    """Read with Arrow, which is ten times faster than `csv`. Return None unless each row is one line."""
    if '"' in body and not _is_plainly_quoted(body, separator):
        return None
    names = [str(number) for number in range(len(header.fields))]
    with suppress(pa.ArrowInvalid):
        table = pyarrow.csv.read_csv(
            pa.py_buffer(body.encode()),
            pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
            ),
        )
        lines = np.arange(header.last_line + 1, header.last_line + 1 + len(table))
        return list(map(EncodedColumn.of, table.columns)), lines
    return None


def _is_plainly_quoted(body: str, separator: str) -> bool:
    """Return whether all quotes enclose whole fields on one line. Arrow would not report others."""
    mark = f"\\x{ord(separator):02x}"
    field = rf'(?:"(?:[^"\n]|"")*"|[^"\n{mark}]*)'
    matches = pc.match_substring_regex(pa.scalar(body), rf"\A{field}(?:[\n{mark}]{field})*\z")
    return bool(matches.as_py())


def _irregular(
    body: str, separator: str, header: _Row, file: str, problems: Problems
) -> tuple[list[pa.Array], Indices]:
    width = len(header.fields)
    named = max(number for number, name in enumerate(header.fields, 1) if name.strip())
    found = list(_rows(body, separator, file, strict=True, above=header.last_line))
    full = [row.fields for row in found[:_ROWS_COMPARED] if named <= len(row.fields) <= width]
    seen = [{_likeness(fields[index]) for fields in full} for index in range(named)]
    last_wide = max((row.line for row in found if len(row.fields) > 1), default=0)

    def may_be_short(row: _Row, above: _Row) -> bool:
        if row.line > last_wide:
            return is_footnote(row.fields[0], is_apart=row.line > above.last_line + 1)
        may_be_cut_off = row is found[-1] and not body.endswith("\n")
        return not may_be_cut_off and _lacks_only_its_end(row.fields, seen)

    rows, lines = [], []
    for above, row in pairwise([header, *found]):
        count = len(row.fields)
        if named <= count <= width or (count < named and may_be_short(row, above)):
            rows.append(row.fields + [""] * (width - count))
            lines.append(row.line)
        elif count > 1 or not row.fields[0].startswith("```"):
            _report_width(count, width, Place(file, row.line), problems)
    columns = [pa.array([row[index] for row in rows], pa.string()) for index in range(width)]
    return columns, np.array(lines, np.int64)


def _lacks_only_its_end(fields: Sequence[str], seen: Sequence[Set[str]]) -> bool:
    """Return whether a short row's last value looks more like its own column's than a later one's."""
    last = max(index for index, field in enumerate(fields) if field.strip())
    cell = _likeness(fields[last])
    fits = [
        (cell in values) + (cell != _NUMBER and bool(values - {_NUMBER, ""}))
        for values in seen[last : last + len(seen) - len(fields) + 1]
    ]
    return last > 0 and fits[0] > max(fits[1:])


def _likeness(field: str) -> str:
    """Return a field in a form for comparing, in which all numbers are alike."""
    return _NUMBER if re.fullmatch(r"[\W\d]*\d[\W\d]*", field) else field.strip()


def _report_width(found: int, width: int, place: Place, problems: Problems) -> None:
    fix = (
        'Put quotes around a value that holds the separator, such as "1,573", and remove spare separators.'
        if found > width
        else "Give it a separator for each empty field, so that no value lands in the wrong column."
    )
    problems.error("row-width", place, f"The header has {width} fields, but this row has {found}.", fix)
