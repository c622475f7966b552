"""Turns the score columns of an imported table into rubrics and their reported totals."""

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchpub.importers.merge.coded import CodedColumn, CodedRows
from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.declarations import rubric_of
from benchpub.importers.table.results import ResultColumn, ResultColumns
from benchpub.importers.table.roles import ColumnRoles
from benchpub.importers.table.scales import as_written, scale_header
from benchpub.importers.table.uncertainty import read_errors
from benchpub.reading.cells.reader import TypedColumn
from benchpub.study.experiment import Rubric

OVERALL = "Overall"


class Totals(NamedTuple):
    """Holds what each row of the table gives the scores table for one rubric."""

    columns: dict[str, CodedColumn]
    is_scored: NDArray[np.bool_]


def read_scores(
    typed: Mapping[str, TypedColumn], plan: ColumnRoles, results: ResultColumns
) -> dict[Rubric, Totals]:
    scores = {header: column for header, column in results.columns.items() if column.is_score}
    found: dict[Rubric, Totals] = {}
    if passed := plan.roles.get("passed"):
        counts = _totals(passed, typed, plan, is_alone=False)
        if category := plan.roles.get("category"):
            return _by_category(counts, CodedColumn.of_typed(typed[category]))
        found[Rubric(id=passed)] = counts
    for header in sorted(scores, key=lambda header: header != results.headline):
        is_alone = len(scores) == 1 and not _has_errors(header, scores[header], typed)
        totals = _totals(header, typed, plan, is_alone=is_alone)
        if "points" in totals.columns:
            errors = read_errors(header, scores[header].errors, typed)
            totals.columns.update({f"reported_{name}": cells for name, cells in errors.items()})
        found[rubric_of(header, scores[header], typed[header].unit)] = totals
    return found


def _has_errors(header: str, column: ResultColumn, typed: Mapping[str, TypedColumn]) -> bool:
    return bool(column.errors or typed[header].margin or typed[header].low)


def _by_category(counts: Totals, categories: CodedColumn) -> dict[Rubric, Totals]:
    """Make a rubric of each category, and one that pools them by task unless the table has its own."""

    def rubric_id(name: str | None) -> str:
        return (
            name
            if name and not meaning.is_overall(name) and name.casefold() not in ("all", "total")
            else OVERALL
        )

    names = categories.mapped(rubric_id)
    parts = [name for name in dict.fromkeys(names) if name != OVERALL]
    rubrics = [
        Rubric(id=OVERALL, parts=tuple(parts)),
        *(Rubric(id=name, lower_is_better=False) for name in parts),
    ]
    return {r: Totals(counts.columns, counts.is_scored & names.where(r.id.__eq__)) for r in rubrics}


def _totals(header: str, typed: Mapping[str, TypedColumn], plan: ColumnRoles, *, is_alone: bool) -> Totals:
    values, is_scored = (
        as_written(typed[header]),
        typed[header].values.is_valid().to_numpy(zero_copy_only=False),
    )

    def beside(other: str | None) -> CodedColumn:
        return (
            as_written(typed[other]) if other and other in typed else CodedColumn.constant(None, len(values))
        )

    scales, tasks = beside(scale_header(header)), beside(plan.roles.get("tasks"))
    if header == plan.roles.get("passed") or (meaning.names_role(header, "passed") and any(scales.values)):
        given = CodedColumn.combined(lambda scale, count: _whole(scale or count), scales, tasks)
        return Totals({"passed": values, "tasks": given}, is_scored)
    top = plan.mapping.max_score or _scale(header, typed[header])
    tops = CodedColumn.combined(
        lambda scale, most: scale or most or top, scales, beside(plan.roles.get("max_points"))
    )
    # With several scores, the count of tasks may be any one's.
    may_count = is_alone and meaning.names_rate(header) and any(tasks.values)
    # Scores over different numbers of tasks are ranked apart.
    tasks_differ = len(tasks.known()) > 1
    if not (may_count or tasks_differ):
        return Totals({"points": values, "max_points": tops}, is_scored)

    def total(value: Decimal | None, top: Decimal | None, tasks: Decimal | None) -> dict[str, object]:
        if value is None or not top:
            return {"points": value, "max_points": top}
        if may_count and tasks and (passed := _passes(value, top, tasks)) is not None:
            return {"passed": passed, "tasks": int(tasks)}
        return {"points": value, "max_points": top} | (
            {"tasks": _whole(tasks)} if tasks_differ and value >= 0 else {}
        )

    totals = CodedColumn.combined(total, values, tops, tasks)
    return Totals(CodedRows.of(totals.values).take(totals.codes).columns, is_scored)


def _scale(header: str, column: TypedColumn) -> Decimal | None:
    """Return the top of the scale, where the header, a per cent sign or a rate's range shows it."""
    if top := meaning.scale_of(header):
        return Decimal(top)
    least, most = pc.min_max(column.by_cell).as_py().values()
    if least is None or least < 0 or most > 100:
        return None
    says_percent = "%" in header or "percent" in header.lower()
    if column.unit == "%" or (most > 1 and (says_percent or meaning.names_rate(header))):
        return Decimal(100)
    # A spreadsheet stores 85% as 0.85, so small values under a per cent header could be either.
    return Decimal(1) if meaning.names_rate(header) and not says_percent else None


def _passes(rate: Decimal, top: Decimal, tasks: Decimal) -> int | None:
    """Return the count of passes that a rate stands for, if only one count can give it."""
    step, passed = Decimal(1).scaleb(int(rate.as_tuple().exponent)), round(rate / top * tasks)
    fits = abs(passed * top / tasks - rate) <= step / 2
    return passed if fits and (step < top / tasks or passed * top == rate * tasks) else None


def _whole(count: Decimal | None) -> int | Decimal | None:
    return int(count) if count is not None and count == int(count) else count
