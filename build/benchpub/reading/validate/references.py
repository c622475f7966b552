"""Joins the tables to study.yml and to each other, and puts every row in its canonical place."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchpub.reading.grouping import combined_key, group_rows
from benchpub.reading.validate.assessments import (
    ReferenceResolver,
    RowPosition,
    RowReference,
    UnknownReferenceError,
    completed,
)
from benchpub.reading.validate.directions import with_directions
from benchpub.reading.validate.ordering import canonical_order, positions_in, ranks, starts_of
from benchpub.reading.validate.runs import WITHHELD, link_runs, report_unknown
from benchpub.reading.validate.tags import with_tags
from benchpub.study.config import StudyConfig
from benchpub.study.encoded import Codes
from benchpub.study.loaded import Indices, Study, Table, VerdictIndex
from benchpub.study.problems import Problem, Problems
from benchpub.study.tables import INPUT_TABLES
from benchpub.study.values import TableName


class DetailTable(NamedTuple):
    """Holds a table about runs, with each row's run and the distinct references that its rows make."""

    table: Table
    runs: Codes
    references: list[RowReference]
    reference_of_row: Codes


def link(config: StudyConfig, tables: Mapping[TableName, Table], problems: Problems) -> Study:
    """Join the tables into a study. Faulty rows are reported and left out, so that later checks can run."""
    known = tables["runs"].data["run"].drop_null().combine_chunks()
    config, runs = link_runs(config, _complete_rows("runs", tables["runs"]), problems)
    details = {name: _detail(name, tables[name], runs, known, problems) for name in tables if name != "runs"}
    config = _completed(config, [*details["verdicts"].references, *details["scores"].references])
    config = with_directions(config, problems)
    resolvers = {experiment.id: ReferenceResolver(experiment) for experiment in config.experiments}
    verdicts, index = _assessed("verdicts", details["verdicts"], resolvers, problems)
    linked: dict[TableName, Table] = {
        "runs": runs,
        "verdicts": verdicts,
        "scores": _assessed("scores", details["scores"], resolvers, problems)[0],
        "readings": _sequenced(details["readings"], resolvers, problems),
        "turns": _sequenced(details["turns"], resolvers, problems),
        "evidence": _sequenced(details["evidence"], resolvers, problems),
    }
    return Study(with_tags(config, runs, verdicts, problems), linked, index)


def _complete_rows(name: TableName, table: Table) -> Table:
    """Leave out the rows in which a needed cell was unreadable. Those are already reported."""
    needed = [c.name for c in INPUT_TABLES[name].columns.values() if c.required or c.default]
    gaps = [table.data[column].is_null().to_numpy() for column in needed if table.data[column].null_count]
    return table.take(np.flatnonzero(~np.any(gaps, axis=0))) if gaps else table


def _detail(name: TableName, table: Table, runs: Table, known: pa.Array, problems: Problems) -> DetailTable:
    table, run_of_row = _of_published_runs(_complete_rows(name, table), runs, known, problems)
    cohort_of_run = group_rows([ranks(runs, "experiment"), ranks(runs, "cohort")], runs.data.num_rows).of_rows
    named = [column for column in ("rubric", "step", "check") if column in INPUT_TABLES[name].columns]
    keys = [cohort_of_run.take(run_of_row), *(ranks(table, column) for column in named)]
    reference_of_row, firsts = group_rows(keys, table.data.num_rows)
    said = runs.data.select(["experiment", "cohort"]).take(run_of_row[firsts]).to_pydict()
    said |= table.data.select(named).take(firsts).to_pydict()
    columns = [said.get(field) or [None] * len(firsts) for field in RowReference._fields]
    references = list(map(RowReference._make, zip(*columns, strict=True)))
    return DetailTable(table, run_of_row, references, reference_of_row)


def _of_published_runs(table: Table, runs: Table, known: pa.Array, problems: Problems) -> tuple[Table, Codes]:
    """Leave out the rows of unknown and withheld runs. Return the others, with the position of their runs."""
    run_of_row = positions_in(table, "run", runs.data["run"].combine_chunks())
    is_kept = run_of_row >= 0
    if not is_kept.all():
        report_unknown(table, "run", known, problems)
    for status in WITHHELD:
        # The extra entry is what an unknown run's -1 looks up.
        withheld = np.append(pc.equal(runs.data["status"], status).to_numpy(), False).take(run_of_row)
        if withheld.any():
            message = f"Rows of {status} runs are not published."
            problems.note(status, table.place(int(withheld.argmax())), message)
            is_kept &= ~withheld
    return (
        (table, run_of_row) if is_kept.all() else (table.take(np.flatnonzero(is_kept)), run_of_row[is_kept])
    )


def _completed(config: StudyConfig, references: list[RowReference]) -> StudyConfig:
    by_experiment: dict[str, list[RowReference]] = {}
    for reference in references:
        by_experiment.setdefault(reference.experiment, []).append(reference)
    experiments = tuple(completed(spec, by_experiment.get(spec.id, [])) for spec in config.experiments)
    return config.model_copy(update={"experiments": experiments})


def _assessed(
    name: TableName, detail: DetailTable, resolvers: Mapping[str, ReferenceResolver], problems: Problems
) -> tuple[Table, VerdictIndex]:
    """Sort verdicts or totals by run, rubric, assessment, step and check, and fill in their rubrics."""
    table, targets = detail.table, _targets(detail, resolvers, problems)
    rubric, step, check, waived = (column.take(detail.reference_of_row) for column in targets.T)
    if name == "verdicts":
        _check_waivers(table, (rubric >= 0) & (waived == 0), problems)
    is_final = positions_in(table, "assessment", ["first", "final"])
    assessment = combined_key([detail.runs, rubric, is_final, step], len(check))
    key = INPUT_TABLES[name].key
    within = [ranks(table, column) for column in key if column in ("trial", "attempt", "subcase")]
    rubrics = [
        resolvers[reference.experiment].experiment.rubrics[position].id if position >= 0 else None
        for reference, position in zip(detail.references, targets[:, 0].tolist(), strict=True)
    ]
    table = table.with_column("rubric", pa.array(rubrics, pa.string()).take(detail.reference_of_row))
    if has_faults := None in rubrics:
        # A row at fault is a duplicate of no other.
        check = np.where(rubric < 0, np.arange(len(check)), check)
    order = canonical_order(table, [assessment, check, *within], key, problems)
    if has_faults:
        order = order[rubric[order] >= 0]
    starts = np.flatnonzero(starts_of(assessment[order]))
    return table.take(order), VerdictIndex(starts, check[order].astype(np.int64))


def _targets(detail: DetailTable, resolvers: Mapping[str, ReferenceResolver], problems: Problems) -> Codes:
    """Return the numbers of a `RowPosition` for each reference."""
    targets: list[int] = []
    faults: dict[int, UnknownReferenceError] = {}
    for number, reference in enumerate(detail.references):
        try:
            targets += resolvers[reference.experiment].resolve(reference)
        except UnknownReferenceError as fault:
            targets += RowPosition()
            faults[number] = fault
    _report(detail, faults, problems)
    return np.array(targets, np.int32).reshape(-1, len(RowPosition._fields))


def _report(detail: DetailTable, faults: Mapping[int, UnknownReferenceError], problems: Problems) -> None:
    for column in sorted({fault.column for fault in faults.values()}):
        numbers = [number for number, fault in faults.items() if fault.column == column]
        rows = np.flatnonzero(np.isin(detail.reference_of_row, numbers))
        # One row of each fault first, so that a common one does not hide the others.
        _, firsts = np.unique(detail.reference_of_row[rows], return_index=True)
        rows = np.concatenate([rows[np.sort(firsts)], np.delete(rows, firsts)])

        def describe(index: int, rows: Indices = rows) -> Problem:
            fault = faults[detail.reference_of_row[rows[index]]]
            place = detail.table.place(rows[index], fault.column)
            return Problem("error", f"unknown-{fault.column}", place, fault.message, fault.fix)

        problems.add_many(len(rows), describe)


def _check_waivers(verdicts: Table, unwaived: NDArray[np.bool_], problems: Problems) -> None:
    rows = np.flatnonzero(unwaived & (positions_in(verdicts, "verdict", ["not-required"]) == 0))

    def describe(index: int) -> Problem:
        check = verdicts.data["check"][rows[index]].as_py()
        fix = f"Declare it under the experiment's `waivers`: {{check: {check}, reason: ...}}."
        message = f"Check {check} is not-required, but no waiver gives a reason."
        return Problem("error", "undeclared-waiver", verdicts.place(rows[index], "verdict"), message, fix)

    problems.add_many(len(rows), describe)


def _sequenced(detail: DetailTable, resolvers: Mapping[str, ReferenceResolver], problems: Problems) -> Table:
    """Sort readings, turns or evidence by run and `seq`, and check the steps that they name."""
    faults: dict[int, UnknownReferenceError] = {}
    for number, reference in enumerate(detail.references):
        resolver = resolvers[reference.experiment]
        try:
            # Here seq gives the order, so steps need no declaring. Where there are some, they hold.
            resolver.step(reference.step if len(resolver.experiment.steps) > 1 else None)
        except UnknownReferenceError as fault:
            faults[number] = fault
    _report(detail, faults, problems)
    table = detail.table
    return table.take(canonical_order(table, [detail.runs, ranks(table, "seq")], ("run", "seq"), problems))
