"""Finds the columns of which a table's own average or total is made."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.columns import Numbers, SheetColumns
from benchpub.reading.cells.units import time_unit_of_header

_ROWS_TRIED = 200
_MOST_COLUMNS = 300
_AGREEING = 0.8
"""The share of rows in which the average must follow from its parts. Owners make slips."""
_SPARE_ROWS = 4
"""With fewer rows beyond the number of weights, any column could be fitted."""


class Average(NamedTuple):
    parts: Sequence[str]
    counts_gaps: bool
    """Whether the owner's figure allows for a missing part, and does not simply skip it."""


def find_averages(columns: SheetColumns, numeric: Sequence[str]) -> dict[str, Average]:
    """Give the parts of each column that is named like an average and follows from other columns."""
    results = [
        header for header in numeric if not (meaning.names_cost(header) or time_unit_of_header(header))
    ][:_MOST_COLUMNS]
    named = [
        header
        for header in results
        if (meaning.says(header, "overall") or meaning.is_overall(header) or _may_be_sum(header, results))
        and not meaning.names_resource(header)
    ]
    values = {header: columns.numbers(header) for header in results} if named else {}
    found = ((header, _average(header, values)) for header in named)
    return {header: average for header, average in found if average}


def _may_be_sum(header: str, headers: Sequence[str]) -> bool:
    # Beside a count of passes, the total is the number of tasks.
    return "total" in meaning.words_of(header) and not any(meaning.names_role(h, "passed") for h in headers)


def _average(header: str, values: Mapping[str, Numbers]) -> Average | None:
    rows = np.flatnonzero(~np.isnan(values[header]))
    others = [other for other in values if other != header and not meaning.names_rank(other)]
    if len(others) < 2 or not len(rows):
        return None
    tried = rows[:: len(rows) // _ROWS_TRIED + 1]
    stated, table = values[header][tried], np.column_stack([values[other][tried] for other in others])
    slack = 2 * _rounding(stated)
    # Tables often put a raw figure, on another scale, beside each part.
    alike = np.flatnonzero((np.nan_to_num(table).max(axis=0) <= 1) == (stated.max() <= 1))
    fits = [
        (fit, among[start:end])
        for among in (np.arange(len(others)), alike)
        for is_sum in {False, _may_be_sum(header, others)}
        for fit, start, end in _neighbours(stated, table[:, among], slack, is_sum=is_sum)
    ]
    chosen = (
        max(fits, key=lambda each: each[0])[1] if fits else alike[_weighted(stated, table[:, alike], slack)]
    )
    if len(chosen) < 2:
        return None
    parts = np.column_stack([values[others[at]][rows] for at in chosen])
    known = (~np.isnan(parts)).sum(axis=1)
    gaps = known < len(chosen)
    skipped = np.abs(np.nansum(parts, axis=1) / np.maximum(known, 1) - values[header][rows]) <= slack
    return Average([others[at] for at in chosen], bool(fits and gaps.any() and not skipped[gaps].any()))


def _rounding(numbers: Numbers) -> float:
    """Return half a unit of the last decimal that the numbers need, up to the third."""
    places = next((n for n in range(3) if np.allclose(numbers, numbers.round(n), rtol=0)), 3)
    return 0.5 * 10.0 ** -max(places, 2 if np.abs(numbers).max() <= 1 else 0) + 1e-9


def _neighbours(
    stated: Numbers, table: Numbers, slack: float, *, is_sum: bool
) -> Iterator[tuple[tuple[float, ...], int, int]]:
    """Yield each span of columns whose mean or sum is the stated figure, with how well it fits."""
    for start in range(table.shape[1] - 1):
        sums, known = np.nancumsum(table[:, start:], axis=1), np.cumsum(~np.isnan(table[:, start:]), axis=1)
        widths = np.arange(1, known.shape[1] + 1)
        errors = np.abs((sums if is_sum else sums / np.maximum(known, 1)) - stated[:, None])
        whole = known == widths
        judged = np.where(whole.any(axis=0), whole, known > 1)
        agreeing = ((errors <= slack) & judged).sum(axis=0)
        for at in np.flatnonzero((agreeing >= np.maximum(_AGREEING * judged.sum(axis=0), 1)) & (widths > 1)):
            error = round(float(np.median(errors[judged[:, at], at])), 9)
            yield (agreeing[at] / judged[:, at].sum(), -error, int(at)), start, start + int(at) + 1


def _weighted(stated: Numbers, table: Numbers, slack: float) -> list[int]:
    """Return the columns of which the stated figure is a weighted mean in every row, if there are any."""
    whole = ~np.isnan(table).any(axis=1)
    if table.shape[1] < 2 or len(np.unique(stated[whole])) < table.shape[1] + _SPARE_ROWS:
        return []
    weights = np.linalg.lstsq(table[whole], stated[whole], rcond=None)[0]
    is_mean = abs(weights.sum() - 1) < 0.02 and weights.min() > -0.02
    fits = np.abs(table[whole] @ weights - stated[whole]).max() <= slack
    return np.flatnonzero(weights > 0.2 / len(weights)).tolist() if is_mean and fits else []
