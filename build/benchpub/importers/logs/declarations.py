"""Gathers the rows of logged runs into a batch, with all that study.yml must declare for them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from benchpub.importers.logs.columns import FURTHER_COLUMNS, SETTING_COLUMNS, TASK_MEASURES
from benchpub.importers.logs.placing import ExperimentPlan
from benchpub.importers.logs.run_rows import RunRows
from benchpub.importers.logs.tasks import TaskTags
from benchpub.importers.merge.batch import Batch, Row, holds_cost
from benchpub.importers.merge.target import TargetStudy
from benchpub.study.experiment import Experiment
from benchpub.study.measures import MeasureSpec
from benchpub.study.values import TableName


def batch_of(
    found: Sequence[RunRows], plans: Mapping[str, ExperimentPlan], tags: TaskTags, unit: str | None
) -> Batch:
    rows: dict[TableName, list[Row]] = {
        name: [row for each in found for row in each.tables[name]] for name in ("runs", "verdicts", "scores")
    }
    used = {name for own in rows.values() for row in own for name, value in row.items() if value is not None}
    by_experiment: dict[object, list[RunRows]] = {}
    for each in found:
        by_experiment.setdefault(each.run["experiment"], []).append(each)
    return Batch(
        rows,
        experiments=[
            _experiment(plans[name], by_experiment[name], unit)
            for name in sorted(plans)
            if name in by_experiment
        ],
        measures=[spec for spec in _measures(found) if spec.id in used],
        tags=sorted(tags.columns & used),
        # A run that 0.1.0 imported has no standard error.
        fills={*tags.columns, "reported_stderr"},
    )


def _measures(found: Sequence[RunRows]) -> list[MeasureSpec]:
    """List the measures, the source's first. Each has a column for its error if any run has one."""
    specs: dict[str, MeasureSpec] = {}
    for spec in (spec for each in found for spec in each.measures):
        held = specs.get(spec.id, spec)
        errors = {"stderr": held.stderr or spec.stderr, "interval": held.interval or spec.interval}
        specs[spec.id] = held.model_copy(update=errors)
    return [*specs.values(), *TASK_MEASURES.values()]


def _experiment(plan: ExperimentPlan, found: Sequence[RunRows], unit: str | None) -> Experiment:
    """Declare these runs' experiment."""
    has_costs = any(any(map(holds_cost, (each.run, *each.verdicts))) for each in found)
    cohorts = {each.run["cohort"] for each in found}
    return plan.experiment(cohorts).model_copy(update={"unit": unit if has_costs else None})


def with_declared_columns(batch: Batch, target: TargetStudy) -> Batch:
    """Declare the columns in use. One that the study has but leaves out of its `setting` stays out."""
    rows = (*batch.rows["runs"], *batch.amended.values())
    used = {name for row in rows for name, value in row.items() if value is not None}
    known = target.config.columns.get("runs", {})
    return replace(
        batch,
        setting=[name for name in SETTING_COLUMNS if name in used and name not in known],
        columns={"runs": {name: kind for name, kind in FURTHER_COLUMNS.items() if name in used}},
    )
