"""Groups the rows of an imported table into runs, and names each run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchpub.importers.merge.batch import Options
from benchpub.importers.merge.coded import CodedColumn
from benchpub.importers.table.reshaped import ReshapedTable
from benchpub.importers.table.roles import CHECK_ROLES, TOKEN_ROLES, ColumnRoles, column_answer
from benchpub.reading.grouping import group_rows
from benchpub.reading.wording import quoted
from benchpub.study.loaded import Indices
from benchpub.study.problems import Place, Problems
from benchpub.study.question import QuestionError, ask

Values = dict[str, CodedColumn]
"""By role or published name, a value for each row."""
DEFAULT_EXPERIMENT = "results"
_SUMMED = ("cost", *TOKEN_ROLES)
_NOT_OF_A_RUN = (*CHECK_ROLES, "passed", "tasks", "max_points", *(f"run_{role}" for role in _SUMMED))


@dataclass(frozen=True)
class TableRuns:
    rows: list[dict[str, Any]]
    of_rows: CodedColumn
    """For each row of the table, the id of its run."""
    places: dict[str, Place]
    """Where each run starts."""
    check_cells: Values
    """The columns that runs could have, but that belong to checks in this table."""


def find_runs(
    reshaped: ReshapedTable,
    plan: ColumnRoles,
    values: Values,
    setting: Sequence[str],
    measures: Sequence[str],
    options: Options,
    problems: Problems,
) -> TableRuns:
    """Group the rows into runs.

    `setting` has the further columns that tell runs apart, and `measures` those that a check can have.
    """
    count = len(reshaped.sheet.lines)
    columns = _with_supplied(values, count, options)
    naming = [
        name for name in ("experiment", "cohort", "round", "model", "effort", *setting) if name in columns
    ]
    is_long = "check" in values and reshaped.origins is None
    if is_long or ("category" in plan.roles and "check" not in values):
        keys = [columns[name].groups() for name in (*naming, "run") if name in columns]
    else:
        keys = [np.arange(count) if reshaped.origins is None else reshaped.origins]
    groups, firsts = group_rows(keys, count)
    in_order, ends = np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1]
    members = np.split(in_order, ends)
    check_cells = {
        name: columns.pop(name) for name in ("cost", "note", *measures) if is_long and name in columns
    }
    if is_long:
        _ask_if_row_ids(plan, values, members)
        for role in _doubtful_sums(plan, values, members):
            columns.pop(role, None)
    summed = [role for role in TOKEN_ROLES if is_long and role in columns]
    columns |= {role: values[f"run_{role}"] for role in _SUMMED if f"run_{role}" in values}
    runs = [
        {"experiment": DEFAULT_EXPERIMENT} | _run(columns, summed, rows, reshaped, problems)
        for rows in members
    ]
    if options.run and len(runs) > 1:
        raise QuestionError(f"--run names one run, but the table holds {len(runs):,}.")
    if options.cost is not None and "cost" not in check_cells:
        _supply_cost(runs, options.cost)
    places = _name_runs(runs, naming, [reshaped.sheet.place(first) for first in firsts], problems)
    return TableRuns(runs, CodedColumn([run["run"] for run in runs], groups), places, check_cells)


def _ask_if_row_ids(plan: ColumnRoles, values: Values, members: Sequence[Indices]) -> None:
    """Ask whether the run ids only number the rows. Each run would seem to have skipped most checks."""
    is_assumed = "run" in plan.roles and "run" not in plan.mapping.columns
    if is_assumed and len(members) == len(values["check"]) and len(set(values["check"])) > 1:
        header = plan.roles["run"]
        question = (
            f"Each {quoted(header)} has only one check. Leave it out, so that a run has all its checks?"
        )
        raise QuestionError(ask(question, [column_answer("run"), column_answer("run", header)]))


def _doubtful_sums(plan: ColumnRoles, values: Values, members: Sequence[Indices]) -> list[str]:
    """Ask whether a figure that each row of a run repeats is the run's total, which must not be added up.

    Return such tokens where a saved mapping names them. It does not record whether the author was asked.
    """

    def is_repeated(role: str) -> bool:
        def sizes() -> Iterator[int]:
            return (len(values[role].take(rows).known()) for rows in members if len(rows) > 1)

        return any(sizes()) and all(size <= 1 for size in sizes())

    repeated = {role: is_repeated(role) for role in _SUMMED if role in values}
    # Tokens of one kind that differ by check show that the others are counted by check too.
    by_check = any(repeated.get(role) is False for role in TOKEN_ROLES)
    doubtful = [role for role in repeated if repeated[role] and not (by_check and role in TOKEN_ROLES)]
    for role in doubtful:
        if role not in plan.mapping.columns:
            header = plan.roles[role]
            question = f"{quoted(header)} is the same throughout each run. Is it the run's, or each check's?"
            raise QuestionError(
                ask(question, [column_answer(f"run_{role}", header), column_answer(role, header)])
            )
    return [role for role in doubtful if role in TOKEN_ROLES and plan.is_saved]


def _with_supplied(values: Values, count: int, options: Options) -> Values:
    columns = {name: cells for name, cells in values.items() if name not in _NOT_OF_A_RUN}
    supplied = {
        "model": options.model,
        "experiment": options.experiment,
        "cohort": options.cohort,
        "run": options.run,
    }
    for name, value in supplied.items():
        if value:
            columns[name] = _filled(columns.get(name, CodedColumn.constant(None, count)), value)
    return columns


def _filled(column: CodedColumn, value: str) -> CodedColumn:
    return column.mapped(lambda cell: cell or value)


def _supply_cost(runs: list[dict[str, Any]], cost: float) -> None:
    costless = [run for run in runs if run.get("cost") is None]
    if len(costless) > 1:
        raise QuestionError(f"--cost is one run's cost, but {len(costless):,} runs lack one.")
    for run in costless:
        run["cost"] = cost


def _run(
    columns: Values, summed: Sequence[str], rows: Indices, reshaped: ReshapedTable, problems: Problems
) -> dict[str, Any]:
    if len(rows) == 1 or reshaped.origins is not None:
        return {name: cells[rows[0]] for name, cells in columns.items()}
    run = {}
    for name, cells in columns.items():
        own = cells.take(rows)
        if name in summed:
            # A sum over part of the rows is no total.
            run[name] = None if None in own else sum(own)
        elif len(known := own.known()) <= 1 or name == "date":
            run[name] = min(known, default=None)
        else:
            message = f"The rows of the run that starts here differ in {name}, which a run has once."
            fix = f"Leave it out with --column {name}=, or tell the runs apart with --column run=HEADER."
            problems.error("varying", reshaped.sheet.place(rows[0]), message, fix)
    return run


def _name_runs(
    runs: list[dict[str, Any]], naming: Sequence[str], places: Sequence[Place], problems: Problems
) -> dict[str, Place]:
    """Keep the table's own ids, unless they only number the repetitions of each setting."""
    numbered = all(str(run.get("run", "")).isdigit() for run in runs)
    keeps_ids = "run" in runs[0] and not (numbered and len({run["run"] for run in runs}) < len(runs))
    seen: Counter[str] = Counter()
    first_places: dict[str, Place] = {}
    for run, place in zip(runs, places, strict=True):
        if not keeps_ids:
            # The values stay whole, so that redaction finds in an id what it finds in them.
            name = " / ".join(str(run[column]) for column in naming if run.get(column) is not None)
            seen[name] += 1
            number = run.get("run") or (seen[name] if seen[name] > 1 else None)
            run["run"] = f"{name} #{number}" if number else name
        if (first := first_places.setdefault(run["run"], place)) is not place:
            message = f"The run {quoted(run['run'])} is also at {first}."
            problems.error("duplicate", place, message, "Give each run its own id, or pass --column run=.")
    if repeated := [name for name, count in seen.items() if count > 1]:
        message = f"Rows with the same setting, such as {quoted(repeated[0])}, are averaged as repetitions."
        fix = "If they differ, pass --setting HEADER or --column experiment=HEADER."
        problems.note("table-repeats", Place(places[0].file), message, fix)
    return first_places
