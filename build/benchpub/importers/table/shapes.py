"""Brings wide and long tables into one of two shapes: a row for each run, or for each check of a run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchpub.importers.table.header_meaning import find_header, find_headers, names_role, names_score
from benchpub.importers.table.metrics import with_metrics, with_units
from benchpub.importers.table.reshaped import HEADINGS, NAMES, VALUES, ReshapedTable, identifying
from benchpub.reading import limits
from benchpub.reading.cells.spelling import MISSING, folded
from benchpub.reading.cells.words import is_verdict
from benchpub.reading.formats.header_keys import header_key
from benchpub.reading.formats.sheet import Sheet
from benchpub.reading.wording import quoted
from benchpub.study.config import ColumnMapping
from benchpub.study.encoded import EncodedColumn
from benchpub.study.problems import Problems
from benchpub.study.question import QuestionError


def reshape(sheet: Sheet, mapping: ColumnMapping, problems: Problems) -> ReshapedTable:
    reshaped = with_units(ReshapedTable(_with_headings(_without_repeated_headers(sheet)), mapping), problems)
    if mapping.check_columns and mapping.model_columns:
        raise QuestionError("Pass --check-columns or --model-columns, not both.")
    if mapping.check_columns:
        return _melt_checks(reshaped, _matching(mapping.check_columns, reshaped))
    if mapping.model_columns:
        reshaped = _melt_models(reshaped, _matching(mapping.model_columns, reshaped))
    if (measured := with_metrics(reshaped, problems)) is not reshaped:
        return measured
    return _melt_checks(reshaped, [lone]) if (lone := _lone_verdict(reshaped)) else reshaped


def _lone_verdict(reshaped: ReshapedTable) -> str | None:
    """Find the column of verdicts in a table that names no checks. Each run then has one check."""
    columns, given = reshaped.sheet.columns, reshaped.mapping.columns
    if given.get("check") or ("check" not in given and any(names_role(h, "check") for h in columns)):
        return None
    if "verdict" in given:
        return given["verdict"] and find_header(given["verdict"], columns)
    named = [h for h in columns if names_role(h, "verdict") and not names_role(h, "status")]
    # Ones and zeros here could as well be counts.
    worded = [
        h
        for h in named
        if holds_verdicts(columns[h]) and not pc.utf8_is_digit(columns[h].distinct).true_count
    ]
    has_score = reshaped.mapping.scores or any(map(names_score, columns))
    return worded[0] if len(worded) == 1 and not has_score else None


def holds_verdicts(cells: EncodedColumn) -> bool:
    """Tell whether most cells are verdicts, and none is another number. The rest will be reported."""
    balance = 0
    for cell, times in zip(cells.distinct, np.bincount(cells.codes).tolist(), strict=False):
        if is_verdict(text := cell.as_py()):
            balance += times
        elif text[-1].isdigit():
            return False
        elif folded(text) not in MISSING:
            balance -= times
    return balance > 0


def _melt_checks(reshaped: ReshapedTable, headers: Sequence[str]) -> ReshapedTable:
    origins = np.repeat(np.arange(len(reshaped.sheet.lines)), len(headers))
    return replace(_melt(reshaped, headers), origins=origins).with_roles(check=NAMES, verdict=VALUES)


def _melt_models(reshaped: ReshapedTable, headers: Sequence[str]) -> ReshapedTable:
    melted, given = _melt(reshaped, headers).with_roles(model=NAMES), reshaped.mapping.columns
    label = given.get("metric") or given.get("check") or _label_of_rows(reshaped, headers)
    if not given.get("metric") and (given.get("check") or holds_verdicts(melted.sheet.columns[VALUES])):
        return melted.with_roles(check=label, verdict=VALUES)
    return melted.with_roles(metric=label, metric_value=VALUES)


def _label_of_rows(reshaped: ReshapedTable, models: Sequence[str]) -> str:
    """Find the column that names each row's check or measure: the first that has no other use."""
    headers, mapping = reshaped.sheet.columns, reshaped.mapping
    options = {find_header(h, headers): f"--column {role}=" for role, h in mapping.columns.items() if h}
    options |= {find_header(header, headers): "--setting" for header in mapping.setting}
    others = [header for header in headers if header not in models]
    if free := [header for header in others if header not in options]:
        return free[0]
    message = "--model-columns leaves no column to name the checks or measures."
    if others:
        message += (
            f" Without {options[others[0]]}, each value of {quoted(others[0])} becomes one,"
            " and measures are ranked apart."
        )
    raise QuestionError(message)


def _matching(patterns: Sequence[str], reshaped: ReshapedTable) -> list[str]:
    """Return the headers that the patterns name. A wildcard passes over columns with another use."""
    headers, mapping = reshaped.sheet.columns, reshaped.mapping
    # Where the columns are models, a score is named by a row.
    scores = [header for header in mapping.scores if mapping.check_columns or header in headers]
    given = filter(None, (*mapping.columns.values(), *mapping.setting, *mapping.publish, *scores))
    taken = {find_header(header, headers) for header in given}
    taken |= {*identifying(headers), *(h for h in headers if header_key(h) in ("cost", "total", "score"))}
    return find_headers(patterns, headers, [h for h in headers if h not in taken and h != HEADINGS])


def _melt(reshaped: ReshapedTable, headers: Sequence[str]) -> ReshapedTable:
    """Turn each cell under `headers` into a row."""
    sheet, count = reshaped.sheet, len(reshaped.sheet.lines)
    consumed = frozenset(headers)
    rest = replace(sheet, columns={h: cells for h, cells in sheet.columns.items() if h not in consumed})
    limits.check_shape(count * len(headers), len(rest.columns) + 2, sheet.file)
    rows, across = np.divmod(np.arange(count * len(headers)), len(headers))
    stacked = EncodedColumn.of(pa.chunked_array([sheet.columns[header].decoded() for header in headers]))
    values = stacked.take(across * count + rows)
    names = EncodedColumn.taken(pa.array(_without_path(headers, reshaped.mapping), pa.string()), across)
    rest = rest.take(rows)
    melted = replace(rest, columns={**rest.columns, NAMES: names, VALUES: values})
    melted = replace(melted, captions={**sheet.captions, VALUES: sheet.captions.get(headers[0], ())})
    return replace(reshaped, sheet=melted, consumed=reshaped.consumed | consumed, across=headers)


def _without_path(headers: Sequence[str], mapping: ColumnMapping) -> list[str]:
    """Remove a pattern's path from the headers: `results.*` names a check by what follows the dot."""
    patterns = (*mapping.check_columns, *mapping.model_columns)
    path = patterns[0].removesuffix("*") if len(patterns) == 1 and patterns[0].endswith(".*") else ""
    return [header.removeprefix(path) for header in headers]


def _with_headings(sheet: Sheet) -> Sheet:
    """Turn the headings inside a table into a column."""
    headings = sheet.heading_of_rows() if sheet.headings else None
    first, *others = sheet.columns.values()
    if headings is None and others[1:] and not any(cells[0] for cells in others):
        # A lone cell may be a model without results, unless the table starts with one and has more.
        is_lone = np.logical_and.reduce([cells.is_empty() for cells in others])
        if is_lone.sum() > 1 and not is_lone[-1] and not (is_lone[1:] & is_lone[:-1]).any():
            headings = first.take(np.flatnonzero(is_lone)[np.cumsum(is_lone)[~is_lone] - 1])
            sheet = sheet.take(np.flatnonzero(~is_lone))
    return sheet if headings is None else replace(sheet, columns={**sheet.columns, HEADINGS: headings})


def _without_repeated_headers(sheet: Sheet) -> Sheet:
    repeats = np.ones(len(sheet.lines), bool)
    for header, cells in sheet.columns.items():
        repeats &= cells.codes == cells.distinct.index(header).as_py()
        if not repeats.any():
            return sheet
    return sheet.take(np.flatnonzero(~repeats))
