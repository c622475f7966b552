"""Follows the columns that give each row's metric, direction, unit or currency."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc

from benchpub.importers.table.columns import SheetColumns, differs_within, substituted
from benchpub.importers.table.header_meaning import find_header, names_cost, names_role, names_score, says
from benchpub.importers.table.reshaped import IDENTIFYING, ReshapedTable, header_for, identifying
from benchpub.reading import limits
from benchpub.reading.cells.units import currency_of
from benchpub.reading.cells.words import spell_boolean
from benchpub.reading.formats.sheet import Sheet
from benchpub.reading.grouping import repeated_rows
from benchpub.reading.wording import quoted
from benchpub.study.config import is_condition
from benchpub.study.encoded import Codes, EncodedColumn, with_null
from benchpub.study.measures import Direction
from benchpub.study.problems import Place, Problems, StudyError, first_few
from benchpub.study.question import QuestionError, ask

_NAMING_TASKS = ("experiment", "competition", "check")


def with_units(reshaped: ReshapedTable, problems: Problems) -> ReshapedTable:
    """Write the units and currencies that have a column of their own beside their numbers."""
    columns, consumed = dict(reshaped.sheet.columns), set(reshaped.consumed)
    if currency := header_for("currency", reshaped):
        costs = [header for header in columns if names_cost(header) and header != currency]
        names = columns[currency].distinct.to_pylist()
        if len({currency_of(name) or name for name in names}) > 1 and costs:
            message = (
                f"The costs are in {first_few(names, 3)}, which cannot be compared, so they are withheld."
            )
            problems.warn(
                "table-currencies", Place(reshaped.sheet.file, column=currency), message, "Convert them."
            )
            columns = {header: cells for header, cells in columns.items() if header not in costs}
        elif costs and all(map(currency_of, names)):
            columns |= {header: _with_unit(columns[header], columns[currency]) for header in costs}
            consumed.add(currency)
    if unit := header_for("unit", reshaped):
        numeric = list(filter(SheetColumns(reshaped.sheet).is_numeric, takewhile(unit.__ne__, columns)))
        if value := header_for("metric_value", reshaped) or next(reversed(numeric), None):
            # A unit in several words, such as "bits per byte", still has to be the same in each row.
            words = substituted(columns[unit], r"(?i)^percent(age)?$", "%")
            words = substituted(words, r"[^\pL%$€£/]", "")
            columns[value] = _with_unit(columns[value], words)
            consumed.add(unit)
    return replace(reshaped, sheet=replace(reshaped.sheet, columns=columns), consumed=frozenset(consumed))


def _with_unit(numbers: EncodedColumn, units: EncodedColumn) -> EncodedColumn:
    cells, words = numbers.decoded(), units.decoded()
    is_bare = pc.and_(pc.match_substring_regex(cells, r"^[-+.\d][\d.,e ±+-]*\d$|^\d$"), words.is_valid())
    joined = pc.utf8_rtrim_whitespace(pc.binary_join_element_wise(cells, words, " "))
    return EncodedColumn.of(pc.if_else(is_bare, joined, cells))


def with_metrics(reshaped: ReshapedTable, problems: Problems) -> ReshapedTable:
    """Follow a column that names each row's metric or direction, if there is one."""
    sheet, mapping, columns = reshaped.sheet, reshaped.mapping, SheetColumns(reshaped.sheet)
    metric, direction = header_for("metric", reshaped), header_for("direction", reshaped)
    if not (metric or direction):
        return reshaped
    chosen = [header for header in mapping.scores if header in sheet.columns and columns.is_numeric(header)]
    scores = [header for header in sheet.columns if names_score(header) and columns.is_numeric(header)]
    value = header_for("metric_value", reshaped)
    if not (measured := value or next(iter(chosen + scores), None)):
        return reshaped
    if metric:
        named = ~columns.cells[metric].is_empty()
        experiments = [h for h in sheet.columns if any(names_role(h, role) for role in _NAMING_TASKS)]
        experiments += filter(None, [header_for("experiment", reshaped)])
        known = SheetColumns(sheet.take(np.flatnonzero(named)))
        if (value and value not in chosen and named.all()) or differs_within(
            known.cells[metric], known.groups(experiments)
        ):
            return _pivot(reshaped, metric, measured, direction, problems)
    roles = {role: header for role, header in (("metric", metric), ("direction", direction)) if header}
    return replace(reshaped.with_roles(**roles), measured=measured)


def direction_in(header: str, cell: str | None) -> Direction | None:
    """Read a cell of a direction column, such as `min`, or `false` under `higher_is_better`."""
    if (truth := spell_boolean(cell or "?")) in ("true", "false"):
        return "lower" if (truth == "true") == ("lower" in header.casefold()) else "higher"
    if re.match(r"(?i)low|min|less|small|down|↓", cell or ""):
        return "lower"
    return "higher" if re.match(r"(?i)high|max|more|great|large|up|↑", cell or "") else None


def _pivot(
    reshaped: ReshapedTable, metric: str, value: str, direction: str | None, problems: Problems
) -> ReshapedTable:
    """Give each metric a column. Other columns stay where they are the same in all rows of a run."""
    sheet, consumed = reshaped.sheet, reshaped.consumed | {metric, value, *filter(None, [direction])}
    others = {h: cells for h, cells in sheet.columns.items() if h not in consumed}
    grouping = groups, firsts = SheetColumns(sheet).groups(_keys_of_runs(reshaped, list(others), metric))
    columns = {h: cells.take(firsts) for h, cells in others.items() if not differs_within(cells, grouping)}
    for header in others:
        if header not in columns and names_cost(header) and reshaped.mapping.columns.get("cost", header):
            question = (
                f"{quoted(header)} differs between the measures of one run. Is each row a run of its own?"
            )
            apart = ("--column", "metric=", "--column", f"experiment={metric}")
            is_open = not reshaped.mapping.columns.keys() & {"metric", "experiment"}
            raise QuestionError(ask(question, [apart if is_open else (), ("--column", "cost=")]))
    errors = [header for header in others if says(header, "error", "low", "high")]
    columns = {header: cells for header, cells in columns.items() if header not in errors}
    metrics: dict[str, Direction | None] = {}
    for name, rows in _rows_by_metric(sheet, metric, groups, len(firsts), problems).items():
        header = f"{name} ({value})" if name in columns else name
        columns[header] = _cells_at(sheet.columns[value], rows)
        columns |= {f"{header} {error}": _cells_at(sheet.columns[error], rows) for error in errors}
        stated = _cells_at(sheet.columns[direction], rows).distinct if direction else []
        metrics[header] = direction_in(direction, stated[0].as_py()) if direction and len(stated) else None
    captions = {**sheet.captions, **dict.fromkeys(metrics, sheet.captions.get(value, ()))}
    pivoted = replace(sheet, columns=columns, lines=sheet.lines[firsts], captions=captions)
    return replace(
        reshaped,
        sheet=pivoted,
        consumed=consumed | set(errors),
        metrics=metrics,
        holds_scores=names_score(value),
    )


def _cells_at(cells: EncodedColumn, rows: Codes) -> EncodedColumn:
    """Take some rows of a column, with an empty cell for each -1."""
    codes = np.where(rows < 0, len(cells.distinct), cells.codes[rows])
    return EncodedColumn.taken(with_null(cells.distinct), codes)


def _keys_of_runs(reshaped: ReshapedTable, headers: Sequence[str], metric: str) -> list[str]:
    """Return the headers that tell runs apart: the usual ones, and any that a repeated metric needs."""
    columns, mapping = SheetColumns(reshaped.sheet), reshaped.mapping
    given = filter(None, (*map(mapping.columns.get, IDENTIFYING), *mapping.setting))
    keys = [*identifying(headers), *filter(is_condition, headers), *(find_header(h, headers) for h in given)]
    for header in sorted(headers, key=lambda h: (columns.is_numeric(h), columns.levels(h))):
        count = len(columns.groups([*keys, metric])[1])
        if count < columns.count and len(columns.groups([*keys, metric, header])[1]) > count:
            keys.append(header)
    return keys


def _rows_by_metric(
    sheet: Sheet, metric: str, runs: Codes, count: int, problems: Problems
) -> dict[str, Codes]:
    """Find for each metric the row that each of `count` runs has for it, or -1."""
    names = sheet.columns[metric]
    limits.check_shape(count, len(names.distinct), sheet.file)
    if names.null_count:
        place = sheet.place(int(names.is_empty().argmax()), metric)
        raise StudyError.at("empty-cell", place, "The measure has no name.")
    for row, first in repeated_rows([names.codes, runs], len(names)):
        message = f"This run already has {quoted(names[row])}, at {sheet.place(first)}."
        problems.error(
            "duplicate", sheet.place(row, metric), message, "Tell runs apart with --column run=HEADER."
        )
    problems.raise_errors()
    rows = np.full((len(names.distinct), count), -1)
    rows[names.codes, runs] = np.arange(len(names))
    return dict(zip(names.distinct.to_pylist(), rows, strict=True))
