"""Where the table lies among what people type around it: titles above, totals below."""

import re
from collections.abc import Sequence
from statistics import mode

import numpy as np

from benchpub.reading.formats.sheet import Sheet, Sought, header_key
from benchpub.reading.wording import quoted
from benchpub.study.problems import Problems

TOP_ROWS = 50
_TOTALS = frozenset({"total", "totals", "grandtotal"})
_STATISTICS = frozenset({"sum", "average", "avg", "mean", "median"})


def find_header(top: Sequence[Sequence[str]], sought: Sought) -> tuple[int, int]:
    """Which of a table's top rows is the header, and how many of its cells are recognised."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in top]
    if not any(widths):
        return 0, 0
    # Group names can fill the row above the header, so the row after the widest may still be it.
    candidates = top[: widths.index(max(widths)) + 2]
    known = [
        sum(map(sought.is_header, row)) if width > 1 else 0
        for row, width in zip(candidates, widths, strict=False)
    ]
    usual = mode([width for width in widths if width > 1] or [1])
    first_full = next(index for index, width in enumerate(widths) if width >= max(usual - 1, min(usual, 2)))
    if max(known) > 1 or (max(known) == 1 and known.index(1) == first_full):
        return known.index(max(known)), max(known)
    return first_full, 0


def without_totals(sheet: Sheet, problems: Problems) -> Sheet:
    """Leave out closing rows that sum up the others, which would otherwise count as measurements."""
    end = len(sheet.lines)
    while end > 1 and (label := _lone_label(sheet, end - 1)) and header_key(label) in _TOTALS | _STATISTICS:
        end -= 1
        if header_key(label) in _TOTALS:
            problems.note("totals", sheet.place(end), f"The row {quoted(label)} was left out as a total.")
        else:
            message = f"The last row, {quoted(label)}, could be a summary of the others or a measurement."
            problems.error("totals", sheet.place(end), message, "Remove a summary; move a measurement up.")
    return sheet.take(np.arange(end)) if end < len(sheet.lines) else sheet


def _lone_label(sheet: Sheet, row: int) -> str | None:
    cells = (column[row].as_py() for column in sheet.columns.values())
    labels = [cell for cell in cells if cell and re.match(r"[^\W\d]{2}\D*$", cell)]
    return labels[0] if len(labels) == 1 else None
