"""Finds and reads the intervals and standard errors that a table gives for its results."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from operator import itemgetter
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from benchpub.importers.merge.coded import CodedColumn
from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.columns import substituted
from benchpub.importers.table.roles import ColumnRoles
from benchpub.reading.cells.number_column import parse_cell
from benchpub.reading.cells.reader import TypedColumn
from benchpub.reading.cells.spelling import MISSING, folded
from benchpub.study.decimals import decimal_of
from benchpub.study.encoded import EncodedColumn

ErrorKind = Literal["low", "high", "stderr", "interval"]
"""An `interval` column holds a margin, two offsets or two ends in each cell."""
_KINDS: tuple[ErrorKind, ...] = ("low", "high", "stderr")
_HOLDING = 0.9
"""The share of rows in which two columns must enclose a result to be its interval."""


def find_errors(plan: ColumnRoles, results: Sequence[str]) -> dict[str, dict[ErrorKind, str]]:
    """Give for each result the headers of its interval or standard error."""
    if "check" in plan.roles:
        return {}
    open_to_it = {*plan.measures, *(() if plan.is_saved else plan.free())}
    kinds = {header: kind for header in plan.cells if header in open_to_it and (kind := _kind(header))}
    by_words = {meaning.words_of(header): header for header in results if header not in kinds}
    found: dict[str, dict[ErrorKind, str]] = {}
    before = None
    for header in plan.cells:
        if header not in kinds:
            before = header if header in results else before if meaning.says(header, "error") else None
            continue
        # Without its result's name, it belongs to the column that it follows. Ends are checked below.
        may_follow = not _subject(header) or kinds[header] in ("low", "high")
        if result := by_words.get(_subject(header)) or (before if may_follow else None):
            found.setdefault(result, {}).setdefault(kinds[header], header)
    return {result: _fitting(plan, result, columns) for result, columns in found.items()}


def _kind(header: str) -> ErrorKind | None:
    words = meaning.words_of(header)
    if "better" in words:
        return None
    if words & {"standard", "std"} and words & {"error", "err"}:
        return "stderr"
    is_interval = words & {"ci", "ci95", "interval", "moe"} or header.strip() in ("±", "+/-")
    return next((kind for kind in _KINDS if meaning.says(header, kind)), "interval" if is_interval else None)


def _subject(header: str) -> frozenset[str]:
    """Return the words of a header that name its result, such as `acc` in `acc_stderr`."""
    about = {"95", "ci95", "bound", "confidence", "err", "error"}.union(
        *map(meaning.vocabulary, ("error", *_KINDS))
    )
    return meaning.words_of(header) - about


def _fitting(plan: ColumnRoles, result: str, columns: Mapping[ErrorKind, str]) -> dict[ErrorKind, str]:
    """Keep the columns whose cells can be what their headers say."""
    numbers, kept = plan.columns.numbers, dict(columns)
    if not (kept.keys() >= {"low", "high"} and _encloses(*map(numbers, (kept["low"], result, kept["high"])))):
        kept = {kind: header for kind, header in kept.items() if kind not in ("low", "high")}
    if "stderr" in kept and (
        not plan.columns.is_numeric(kept["stderr"]) or (numbers(kept["stderr"]) < 0).any()
    ):
        del kept["stderr"]
    if "interval" in kept:
        cells = with_interval(plan.cells[result], plan.cells[kept["interval"]]).distinct.to_pylist()
        if "low" in kept or not all(parse_cell(cell) or folded(cell) in MISSING for cell in cells):
            del kept["interval"]
    return kept


def _encloses(low: np.ndarray, values: np.ndarray, high: np.ndarray) -> bool:
    known = np.count_nonzero(~np.isnan(low + values + high))
    return bool(np.count_nonzero((low <= values) & (values <= high)) >= max(_HOLDING * known, 1))


def with_interval(results: EncodedColumn, intervals: EncodedColumn) -> EncodedColumn:
    """Write each interval beside its value, where the reader of cells understands it."""
    values, written = results.decoded(), substituted(intervals, r"^([\d.]+%?)$", r"±\1").decoded()
    has_both = pc.and_(*(pc.match_substring_regex(cells, r"\d") for cells in (values, written)))
    joined = pc.binary_join_element_wise(values, written, " ")
    return EncodedColumn.of(pc.if_else(has_both.fill_null(False), joined, values))


def read_errors(
    header: str, columns: Mapping[ErrorKind, str], typed: Mapping[str, TypedColumn]
) -> dict[str, CodedColumn]:
    """Give a result's `low`, `high` and `stderr` in each row, as far as the table has them."""
    own = typed[header]
    if not (columns or own.margin or own.low):
        return {}

    # After a ±, the header alone tells a standard error or a deviation from half an interval.
    margin_is_stderr = _kind(header) == "stderr"
    margin_is_interval = not (margin_is_stderr or meaning.words_of(header) & {"sd", "std", "stdev"})

    def errors(*cells: float | None) -> tuple[Decimal | None, ...]:
        value, margin, low, high, stderr = (None if cell is None else decimal_of(cell) for cell in cells)
        if value is not None and margin is not None:
            stderr = margin if margin_is_stderr else stderr
            low, high = (value - margin, value + margin) if margin_is_interval else (low, high)
        if value is None or low is None or high is None or not low <= value <= high:
            return None, None, stderr
        return low, high, stderr

    given = [own, own.margin, *(typed[columns[k]] if k in columns else getattr(own, k, None) for k in _KINDS)]
    absent = CodedColumn.constant(None, len(own.codes))
    found = CodedColumn.combined(errors, *(CodedColumn.of_typed(each) if each else absent for each in given))
    by_kind = {kind: found.mapped(itemgetter(at)) for at, kind in enumerate(_KINDS)}
    return {kind: column for kind, column in by_kind.items() if column.known()}
