"""Finds a table among what people type around it: titles above and notes below."""

import re
from collections.abc import Sequence
from statistics import mode

import numpy as np

from benchpub.reading.formats.sheet import Sheet, TableHints
from benchpub.study.problems import Problems

TOP_ROWS = 50
_NOTE = re.compile(r"(?i)[*†‡#¹²³]|(sources?|notes?|(last )?updated|generated|exported|as of)[: ]")
_SENTENCE_WORDS = 4


def find_header_row(top: Sequence[Sequence[str]], hints: TableHints) -> tuple[int, int]:
    """Return which of a table's top rows is the header, and how many of its cells are recognised."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in top]
    if not any(widths):
        return 0, 0
    known = [_recognised(row, hints) if width > 1 else 0 for row, width in zip(top, widths, strict=True)]
    # Below the widest row come values, unless that row is itself no header: group names, say.
    down_to_widest = known[: widths.index(max(widths)) + 1]
    if (most := max(down_to_widest) or max(known)) > 1:
        return known.index(most), most
    usual = mode([width for width in widths if width > 1] or [1])
    first_full = next(index for index, width in enumerate(widths) if width >= max(usual - 1, min(usual, 2)))
    return first_full, known[first_full]


def _recognised(row: Sequence[str], hints: TableHints) -> int:
    return sum(map(hints.is_header, {cell for cell in row if cell.lstrip()[:1].isalpha()}))


def without_footer(sheet: Sheet, problems: Problems) -> Sheet:
    """Leave out the notes below a table, which would otherwise count as measurements."""
    end = _start_of_notes(sheet)
    if end < len(sheet.lines):
        problems.note("footnotes", sheet.place(end), "From here on the rows were left out as notes.")
    return sheet.take(np.arange(end)) if end < len(sheet.lines) else sheet


def is_footnote(text: str, *, is_apart: bool) -> bool:
    """Return whether a row's only cell is marked as a note, or is a sentence below a blank row."""
    return bool(_NOTE.match(text.strip())) or (is_apart and len(text.split()) >= _SENTENCE_WORDS)


def _start_of_notes(sheet: Sheet) -> int:
    """Return the position of the first footnote among the closing rows that have one cell each."""
    start = len(sheet.lines)
    for row in range(start - 1, max(0, start - TOP_ROWS), -1):
        text, *others = filter(None, (column[row] for column in sheet.columns.values()))
        if others or len(sheet.columns) == 1:
            break
        if is_footnote(text, is_apart=sheet.lines[row] > sheet.lines[row - 1] + 1):
            start = row
    return start
