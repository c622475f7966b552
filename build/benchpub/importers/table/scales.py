"""Catches the values of a table that are not on their column's scale: fractions, placeholders and shares."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchpub.importers.merge.coded import CodedColumn
from benchpub.importers.table.columns import FRACTION, matching, substituted
from benchpub.importers.table.results import ResultColumns
from benchpub.importers.table.roles import ColumnRoles
from benchpub.importers.table.uncertainty import with_interval
from benchpub.reading.cells.reader import TypedColumn
from benchpub.reading.formats.sheet import Sheet
from benchpub.reading.wording import quoted
from benchpub.study.decimals import decimal_of
from benchpub.study.encoded import EncodedColumn
from benchpub.study.problems import Problems, first_few
from benchpub.study.question import QuestionError, ask, each_with

_GAP_IN_A_ROW, _GAP_IN_A_CELL = 10, 30
"""A value below 1 is doubtful if the rest are above this: throughout its row, or in one column alone."""
_MANY = 20


def scale_header(header: str) -> str:
    return f"{header} (out of)"


def as_written(column: TypedColumn) -> CodedColumn:
    """Return numbers as decimals with the places written, which give a reported total its precision."""
    places = [0] * len(column.by_cell) if column.places is None else column.places.tolist()
    return CodedColumn(list(map(_written, column.by_cell.to_pylist(), places)), column.codes)


@lru_cache(maxsize=1 << 16)
def _written(value: float | None, places: int) -> Decimal | None:
    return None if value is None else Decimal(f"{decimal_of(value):.{places}f}")


def prepared_cells(plan: ColumnRoles, results: ResultColumns, problems: Problems) -> Sheet:
    """Empty each -1 for "not measured", split 17/20 into a score and its scale, and join intervals."""
    sheet, columns = plan.columns.sheet, dict(plan.cells)
    for header in (*results.columns, *plan.headers_of("cost", "run_cost")):
        if (marked := plan.columns.placeholders(header)).any():
            rows = np.flatnonzero(columns[header].where(marked))
            written = quoted(columns[header][rows[0]])
            message = f"{written} is taken to mean not measured, in {len(rows):,} of the rows."
            fix = "If it is a value, pass --as-written with this header."
            problems.warn("table-placeholder", sheet.place(rows[0], header), message, fix)
            columns[header] = _emptied(columns[header], marked)
    for header, result in results.columns.items():
        if result.is_score and (is_fraction := matching(columns[header], FRACTION)).true_count:
            fractions = _emptied(columns[header], pc.invert(is_fraction))
            columns[scale_header(header)] = substituted(fractions, FRACTION, r"\2")
            columns[header] = substituted(columns[header], FRACTION, r"\1")
        if interval := result.errors.get("interval"):
            columns[header] = with_interval(columns[header], columns.pop(interval))
    return replace(sheet, columns=columns)


def _emptied(cells: EncodedColumn, marked: pa.Array) -> EncodedColumn:
    """Empty the distinct cells that are marked."""
    return cells.mapped(lambda texts: pc.if_else(marked, None, texts))


def on_one_scale(
    plan: ColumnRoles, results: ResultColumns, typed: Mapping[str, TypedColumn], problems: Problems
) -> dict[str, TypedColumn]:
    """Return the columns whose shares the author wants as percentages. Ask about others that mix the two."""
    shares = plan.find(plan.mapping.shares)
    settled = {*shares, *plan.find(plan.mapping.as_written)}
    scores = {
        header: typed[header].values.to_numpy(zero_copy_only=False)
        for header, column in results.columns.items()
        if column.is_score
        and column.better == "higher"
        and scale_header(header) not in typed
        and not typed[header].unit
    }
    if mixed := [header for header in _mixed(plan, scores) if header not in settled and not plan.is_saved]:
        listed = first_few(list(map(quoted, mixed)), 5)
        question = f"Under {listed}, values below 1 stand among much larger ones. Does 0.5 there mean 50%?"
        raise QuestionError(ask(question, [each_with("--shares", mixed), each_with("--as-written", mixed)]))
    for header, values in scores.items():
        small = np.flatnonzero((values > 0) & (values < 1))
        is_lone = len(small) == 1 and (values >= _GAP_IN_A_CELL).sum() >= _MANY and np.nanmax(values) <= 100
        if is_lone and values[values > 1].min() >= _GAP_IN_A_CELL and header not in settled:
            message = (
                "This value is below 1, and far from all others in its column. It is published as written."
            )
            fix = "Correct it if it is a slip, or pass --as-written with this header."
            problems.warn("table-scale", plan.columns.sheet.place(int(small[0]), header), message, fix)
    return {header: _as_percentages(typed[header]) for header in shares if header in results.columns}


def _mixed(plan: ColumnRoles, scores: Mapping[str, np.ndarray]) -> list[str]:
    percentages = {
        h: values for h, values in scores.items() if (values > 1).any() and not (values > 100).any()
    }
    if not percentages:
        return []
    is_small_row = ~np.logical_or.reduce([values > 1 for values in percentages.values()])
    checked = {h for name, average in plan.averages.items() for h in (name, *average.parts)}
    # Experiments may each have a scale of their own.
    groups, firsts = plan.columns.groups(plan.ranking_keys)

    def is_mixed(header: str, values: np.ndarray) -> bool:
        least = np.full(len(firsts), np.nan)
        np.fmin.at(least, groups[values > 1], values[values > 1])
        # Many percentages show the range in which a share, times 100, would have to lie.
        is_plausible = (100 if (values > 1).sum() >= _MANY else 400) * values >= least[groups]
        gap = np.where(is_small_row, _GAP_IN_A_ROW, np.inf if header in checked else _GAP_IN_A_CELL)
        return bool((is_plausible & (values < 1) & (least[groups] >= gap)).any())

    return [header for header, values in percentages.items() if is_mixed(header, values)]


def _as_percentages(column: TypedColumn) -> TypedColumn:
    is_share = pc.less_equal(column.by_cell, 1).fill_null(False).to_numpy(zero_copy_only=False)

    def scaled(part: TypedColumn | None) -> TypedColumn | None:
        if part is None:
            return None
        values = [
            v.scaleb(2) if v is not None and share else v
            for v, share in zip(as_written(part).values, is_share, strict=True)
        ]
        numbers = pa.array([None if value is None else float(value) for value in values], pa.float64())
        places = None if part.places is None else np.maximum(part.places - 2 * is_share, 0)
        return replace(part, by_cell=numbers, places=places)

    return replace(
        scaled(column) or column,
        margin=scaled(column.margin),
        low=scaled(column.low),
        high=scaled(column.high),
    )
