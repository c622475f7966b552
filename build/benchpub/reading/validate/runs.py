"""Checks each run's experiment and cohort against study.yml, and withholds what may not be published."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchpub.reading.grouping import group_rows
from benchpub.reading.validate.ordering import canonical_order, positions_in, ranks
from benchpub.study.config import StudyConfig
from benchpub.study.experiment import DEFAULT_COHORT, Cohort, Experiment
from benchpub.study.loaded import Table
from benchpub.study.problems import Problem, Problems, did_you_mean
from benchpub.study.sorting import natural

WITHHELD = ("omitted", "running")
"""The statuses of runs of which no measurement is published."""
KEPT_OF_A_WITHHELD_RUN = {
    "run",
    "experiment",
    "cohort",
    "round",
    "model",
    "effort",
    "status",
    "missing_reason",
    "repeats",
}


def link_runs(config: StudyConfig, runs: Table, problems: Problems) -> tuple[StudyConfig, Table]:
    """Complete the config from the runs, and put them in order. Rows that are at fault are left out."""
    names = sorted(runs.data["experiment"].unique().drop_null().to_pylist(), key=natural)
    experiments = config.experiments or tuple(Experiment(id=name) for name in names)
    ids = [experiment.id for experiment in experiments]
    report_unknown(runs, "experiment", ids, problems)
    runs = runs.take(canonical_order(runs, [ranks(runs, "run")], ["run"], problems))
    report_unknown(runs, "repeats", runs.data["run"].combine_chunks(), problems, noun="run")
    position = positions_in(runs, "experiment", ids)
    order = np.argsort(position, kind="stable")
    runs = _with_cohorts(experiments, runs.take(order[position[order] >= 0]))
    for status in WITHHELD:
        runs = _without_measurements(status, config, runs, problems)
    unmarked = config.exported and config.method == 1
    experiments = _with_run_cohorts(experiments, runs, problems, unmarked=unmarked)
    return config.model_copy(update={"experiments": experiments}), runs


def report_unknown(
    table: Table, column: str, known: list[str] | pa.Array, problems: Problems, noun: str | None = None
) -> None:
    values = table.data[column]
    rows = np.flatnonzero((positions_in(table, column, known) < 0) & values.is_valid().to_numpy())

    def describe(index: int) -> Problem:
        name = values[rows[index]].as_py()
        fix = did_you_mean(name, known if isinstance(known, list) else known.to_pylist())
        kind = noun or column
        return Problem(
            "error", f"unknown-{kind}", table.place(rows[index], column), f"Unknown {kind} {name}.", fix
        )

    problems.add_many(len(rows), describe)


def _with_cohorts(experiments: Iterable[Experiment], runs: Table) -> Table:
    """Put runs that name no cohort in their experiment's only declared one, unless others name theirs."""
    cohorts = runs.data["cohort"]
    if not cohorts.null_count:
        return runs
    naming = set(runs.data["experiment"].filter(cohorts.is_valid()).unique().to_pylist())
    defaults = {
        e.id: e.implied_cohort if e.implied_cohort and e.id not in naming else DEFAULT_COHORT
        for e in experiments
    }
    filler = pa.array(defaults.values(), pa.string()).take(positions_in(runs, "experiment", list(defaults)))
    return runs.with_column("cohort", pc.coalesce(cohorts, filler))


def _with_run_cohorts(
    experiments: Iterable[Experiment], runs: Table, problems: Problems, *, unmarked: bool
) -> tuple[Experiment, ...]:
    """Add the undeclared cohorts after the declared ones: originals before repeats, then by name.

    A download of method 1 lists them already, but `unmarked`.
    """
    rows: dict[str, dict[str, int]] = {}
    firsts = group_rows([ranks(runs, "experiment"), ranks(runs, "cohort")], runs.data.num_rows).firsts
    cohorts = runs.data.select(["experiment", "cohort"])
    for row, first in zip(firsts.tolist(), cohorts.take(firsts).to_pylist(), strict=True):
        rows.setdefault(first["experiment"], {})[first["cohort"]] = row
    repeating = set(zip(*cohorts.filter(runs.data["repeats"].is_valid()).to_pydict().values(), strict=True))
    completed = []
    for spec in experiments:
        declared = [cohort.id for cohort in spec.cohorts]
        found = {name: row for name, row in rows.get(spec.id, {}).items() if name not in declared}
        for name, row in found.items():
            for meant in difflib.get_close_matches(name, declared, n=1, cutoff=0.85):
                message = f"Cohort {name} is not declared, so it stands apart."
                problems.warn(
                    "undeclared-cohort", runs.place(row, "cohort"), message, f"Did you mean {meant}?"
                )
        in_order = sorted(
            rows.get(spec.id, ()),
            key=lambda name: ((spec.id, name) in repeating, name != "original", natural(name)),
        )
        own = _authors_cohorts(spec.cohorts, in_order) if unmarked else spec.cohorts
        taken = {cohort.id for cohort in own}
        inferred = (Cohort(id=name, inferred=True) for name in in_order if name not in taken)
        completed.append(spec.model_copy(update={"cohorts": (*own, *inferred)}))
    return tuple(completed)


def _authors_cohorts(cohorts: Sequence[Cohort], in_order: list[str]) -> Sequence[Cohort]:
    """Leave off the last cohorts, while they have only an id and stand in the order of undeclared ones."""
    while cohorts and cohorts[-1].id in in_order and cohorts[-1].model_fields_set == {"id"}:
        cohorts, in_order = cohorts[:-1], in_order[: in_order.index(cohorts[-1].id)]
    return cohorts


def _without_measurements(status: str, config: StudyConfig, runs: Table, problems: Problems) -> Table:
    """Empty the measurements of runs with this status, and their note, which might hold one."""
    withheld = pc.equal(runs.data["status"], status)
    if not pc.any(withheld).as_py():
        return runs
    columns = {name: runs.data[name] for name in runs.data.column_names}
    for name in sorted(columns.keys() - KEPT_OF_A_WITHHELD_RUN - {*config.setting, *config.conditions}):
        if (row := pc.and_(withheld, columns[name].is_valid()).index(True).as_py()) >= 0:
            problems.note(status, runs.place(row, name), f"The run is {status}, so this is not published.")
            columns[name] = pc.if_else(withheld, pa.scalar(None, columns[name].type), columns[name])
    return replace(runs, data=pa.table(columns))
