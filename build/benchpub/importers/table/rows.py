"""Makes the runs, verdicts and scores of an imported table whose columns have their roles."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from benchpub.importers.merge.batch import Batch, Options
from benchpub.importers.merge.coded import CodedColumn, CodedRows
from benchpub.importers.table.declarations import (
    declared_experiments,
    declared_measures,
    model_facts,
    with_lead,
    with_own_metrics,
)
from benchpub.importers.table.header_meaning import unit_of
from benchpub.importers.table.repetitions import rounds_of_dates
from benchpub.importers.table.reshaped import ReshapedTable
from benchpub.importers.table.results import ResultColumns
from benchpub.importers.table.roles import CHECK_ROLES, LABEL_ROLES, ROLES, TOKEN_ROLES, ColumnRoles
from benchpub.importers.table.runs import TableRuns, Values, find_runs
from benchpub.importers.table.scales import on_one_scale, prepared_cells, scale_header
from benchpub.importers.table.scores import Totals, read_scores
from benchpub.reading.cells.number_column import ANY_MEASURE
from benchpub.reading.cells.reader import CellReader, TypedColumn
from benchpub.reading.formats.header_keys import header_words
from benchpub.reading.formats.sheet import Sheet
from benchpub.reading.grouping import group_rows, repeated_rows
from benchpub.reading.wording import quoted
from benchpub.study.config import NO_UNIT, StudyConfig, is_condition
from benchpub.study.encoded import Codes
from benchpub.study.experiment import DEFAULT_RUBRIC, Rubric
from benchpub.study.measures import MeasureSpec
from benchpub.study.problems import Place, Problem, Problems
from benchpub.study.question import QuestionError
from benchpub.study.tables import INPUT_TABLES, PUBLISHED_TABLES, ColumnSpec
from benchpub.study.values import ColumnKind, TableName

_CHECKS = Rubric(id=DEFAULT_RUBRIC)
_ESSENTIAL = ("model", "cost", "run_cost", "check", "verdict", "passed")
_SCORES = INPUT_TABLES["scores"].columns


def make_batch(
    reshaped: ReshapedTable, plan: ColumnRoles, results: ResultColumns, options: Options, problems: Problems
) -> tuple[Batch, dict[str, Place]]:
    """Return the table's batch, and where each of its runs starts."""
    sheet = prepared_cells(plan, results, problems)
    further = _further_columns(sheet, plan)
    typed = _read_cells(sheet, plan, results, further, options, problems)
    typed |= on_one_scale(plan, results, typed, problems)
    values: Values = {role: CodedColumn.of_typed(typed[header]) for role, header in plan.roles.items()}
    labels = {role: values.pop(role) for role in LABEL_ROLES if role in values}
    values |= {column.name: CodedColumn.of_typed(typed[header]) for header, column in further.items()}
    if "round" in values and plan.roles["round"] == plan.roles.get("date"):
        values["round"] = CodedColumn.of(rounds_of_dates(values, [further[h].name for h in plan.setting]))
    measures, measured = declared_measures(results, typed, taken=[*ROLES, *values])
    setting = [further[header].name for header in plan.setting]
    conditions = [further[header].name for header in plan.publish if is_condition(header)]
    runs = find_runs(
        reshaped, plan, values | measured, [*setting, *conditions], list(measured), options, problems
    )
    tags = {"category": labels["category"]} if "category" in labels and "check" in values else {}
    scores = read_scores(typed, plan, results)
    verdicts = _verdicts(reshaped, values, tags, runs, problems) if "check" in values else CodedRows.of([])
    rows: dict[TableName, CodedRows] = {
        "runs": CodedRows.of(runs.rows),
        "verdicts": verdicts,
        "scores": _score_rows(scores, runs),
    }
    problems.raise_errors()
    rubrics = list(scores)
    if rubrics and rows["verdicts"]:
        rows["verdicts"] = verdicts.with_constant("rubric", _CHECKS.id)
        rubrics.append(_CHECKS)
    if scores and "check" not in values and not plan.is_saved:
        measures |= {plan.roles[role]: MeasureSpec(id=role) for role in TOKEN_ROLES[:2] if role in plan.roles}
    experiments = declared_experiments(rows, rubrics, _unit(sheet, plan, typed, options, problems))
    headline = measures[results.headline].id if results.headline in measures else results.headline
    if "check" not in values and "category" not in labels:
        experiments = [with_lead(each, headline, [m.id for m in measures.values()]) for each in experiments]
    if reshaped.measured in results.columns:
        experiments = with_own_metrics(experiments, str(reshaped.measured), plan, labels, runs)
    batch = Batch(
        {name: found for name, found in rows.items() if found},
        experiments,
        setting,
        {"runs": {column.name: column.kind for column in further.values()}},
        measures=list(measures.values()),
        tags=list(tags),
        models=model_facts(plan, values.get("model", []), labels),
    )
    return batch, runs.places


def _further_columns(sheet: Sheet, plan: ColumnRoles) -> dict[str, ColumnSpec]:
    # The keys of a JSON object are headed by a star, which has no words.
    names = {h: "_".join(header_words(h)) or "group" for h in (*plan.setting, *plan.publish)}
    reserved = {*(ROLES.keys() - LABEL_ROLES), *PUBLISHED_TABLES["runs"].columns}
    taken = Counter([*names.values(), *reserved])
    for header, name in names.items():
        if taken[name] > 1:
            way = f"pass --column {name}=HEADER" if name in ROLES else "rename it"
            raise QuestionError(f"The name of the column {quoted(header)} is taken. To publish it, {way}.")
    kinds = {names[h]: "text" if h in plan.setting or is_condition(h) else _kind(sheet, h) for h in names}
    declared = INPUT_TABLES["runs"].with_declared(StudyConfig(columns={"runs": kinds})).columns
    return {header: declared[name] for header, name in names.items()}


def _kind(sheet: Sheet, header: str) -> ColumnKind:
    """Treat a column as numbers only if that loses nothing, as it would in 007 or 5.10."""
    cells = sheet.columns[header].distinct.to_pylist()
    return "number" if all(re.fullmatch(r"-?(0|[1-9]\d{0,11})(\.\d*[1-9])?", c) for c in cells) else "text"


def _read_cells(
    sheet: Sheet,
    plan: ColumnRoles,
    results: ResultColumns,
    further: Mapping[str, ColumnSpec],
    options: Options,
    problems: Problems,
) -> dict[str, TypedColumn]:
    columns = dict.fromkeys((header for header in results.headers if header in sheet.columns), ANY_MEASURE)
    scales = map(scale_header, results.columns)
    columns |= {header: _SCORES["max_points"] for header in scales if header in sheet.columns}
    for role, header in plan.roles.items():
        if role == "round" and header == plan.roles.get("date"):
            continue
        supplied = role == "verdict" or (role in ("model", "experiment") and getattr(options, role))
        column = replace(ROLES[role], required=False) if supplied else ROLES[role]
        if columns.setdefault(header, column).kind != column.kind:
            raise QuestionError(
                f"The column {quoted(header)} cannot be both {columns[header].name} and {role}."
            )
    found = Problems()
    reader = CellReader(
        sheet,
        {**further, **columns},
        found,
        [options.unit] if options.unit else [],
        uncertain=results.columns,
    )
    typed = {header: reader.read(header) for header in reader.columns}
    optional = {header: role for role, header in plan.roles.items() if role not in _ESSENTIAL}
    for problem in found:
        needless = optional.get(problem.place.column or "")
        if needless in ("date", "released", "open_weights"):
            # No figure depends on it, and leaderboards often give only a month.
            problems.add(replace(problem, severity="warning", message=f"{problem.message} It is left empty."))
            continue
        way_out = needless and f"{problem.fix or ''} --column {needless}= leaves the column out.".lstrip()
        problems.add(replace(problem, fix=way_out or problem.fix))
    problems.raise_errors()
    return typed


def _verdicts(
    reshaped: ReshapedTable, values: Values, tags: Values, runs: TableRuns, problems: Problems
) -> CodedRows:
    """Make the verdict rows. An empty verdict is untested, unless its run has no verdict at all."""
    columns = {role: values[role] for role in CHECK_ROLES if role in values} | tags | runs.check_cells
    if "verdict" not in columns:
        columns["verdict"] = values["value"].mapped(
            lambda v: None if v is None else "pass" if v == 1 else "fail"
        )
    columns["run"] = runs.of_rows
    judged = columns["verdict"].where(bool)
    if "cost" in columns:
        judged |= columns["cost"].where(lambda cost: cost is not None)
    kept = _with_any(runs.of_rows.groups(), judged)
    if reshaped.origins is not None:
        kept &= ~_other_experiments_checks(values)
    columns["verdict"] = columns["verdict"].mapped(lambda verdict: verdict or "untested")
    _refuse_repeats(reshaped.sheet, columns, problems)
    rows = CodedRows(columns, len(kept))
    return rows if kept.all() else rows.take(np.flatnonzero(kept))


def _other_experiments_checks(values: Values) -> NDArray[np.bool_]:
    """Mark the empty cells of a wide table that belong to another experiment's checks."""
    judged = values["verdict"].where(bool)
    pairs, _ = group_rows(
        [values[role].groups() for role in ("experiment", "check") if role in values], len(judged)
    )
    return _with_any(values["check"].groups(), judged) & ~_with_any(pairs, judged)


def _with_any(groups: Codes, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Mark all rows of each group that has a marked row."""
    has_any = np.zeros(groups.max(initial=0) + 1, bool)
    has_any[groups[marked]] = True
    return has_any.take(groups)


def _refuse_repeats(sheet: Sheet, columns: Values, problems: Problems) -> None:
    keys = [columns[name].groups() for name in INPUT_TABLES["verdicts"].key if name in columns]
    repeats = repeated_rows(keys, len(sheet.lines))

    def describe(index: int) -> Problem:
        row, first = repeats[index]
        message = f"This run's check {quoted(columns['check'][row])} is also at {sheet.place(first)}."
        fix = "Name what tells them apart: --column trial=HEADER, --column run=HEADER or --setting HEADER."
        return Problem("error", "duplicate", sheet.place(row), message, fix)

    problems.add_many(len(repeats), describe)


def _score_rows(scores: Mapping[Rubric, Totals], runs: TableRuns) -> CodedRows:
    """Make the score rows. A score that is repeated beside each of a run's checks counts once."""
    count, parts = len(runs.of_rows), []
    for rubric, totals in scores.items():
        columns = {"run": runs.of_rows, "rubric": CodedColumn.constant(rubric.id, count), **totals.columns}
        rows = CodedRows(columns, count).take(np.flatnonzero(totals.is_scored))
        parts.append(rows if len(runs.rows) == count else rows.without_repeats())
    return CodedRows.joined(parts)


def _unit(
    sheet: Sheet, plan: ColumnRoles, typed: Mapping[str, TypedColumn], options: Options, problems: Problems
) -> str | None:
    header = plan.roles.get("cost") or plan.roles.get("run_cost")
    if options.unit or not header:
        return options.unit
    unit = unit_of(header, typed[header].unit)
    if unit is None or unit.startswith(NO_UNIT):
        message = "The table does not say what its costs are counted in."
        problems.note("table-unit", Place(sheet.file, column=header), message, "--unit names it.")
    return unit
