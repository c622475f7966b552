"""Says what study.yml must declare for an imported table: experiments, rubrics, measures and models."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from benchpub.importers.merge.coded import CodedColumn, CodedRows
from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.metrics import direction_in
from benchpub.importers.table.results import ResultColumn, ResultColumns
from benchpub.importers.table.roles import FACT_ROLES, ColumnRoles
from benchpub.importers.table.runs import TableRuns, Values
from benchpub.importers.table.uncertainty import read_errors
from benchpub.reading.cells.reader import TypedColumn
from benchpub.reading.cells.spelling import MISSING, folded
from benchpub.reading.directions import direction_of
from benchpub.reading.wording import quoted
from benchpub.study.experiment import Experiment, Rubric
from benchpub.study.measures import BUILT_IN_MEASURES, Direction, MeasureSpec, ModelFacts
from benchpub.study.question import QuestionError, ask
from benchpub.study.tables import PUBLISHED_TABLES
from benchpub.study.values import TableName


def rubric_of(header: str, column: ResultColumn, unit: str | None) -> Rubric:
    is_unit_unsaid = unit not in (None, "%") and not meaning.words_of(str(unit)) <= meaning.words_of(header)
    return Rubric(
        id=header,
        title=f"{header} ({unit})" if is_unit_unsaid else None,
        lower_is_better=_is_lower(header, column.better, may_be_implied=bool(column.parts)),
        parts=tuple(column.parts),
    )


def _is_lower(name: str, better: Direction, *, may_be_implied: bool = False) -> bool | None:
    """Leave the direction out where it is the usual one, unless a build would take it to be lower."""
    return True if better == "lower" else False if may_be_implied or direction_of(name) == "lower" else None


def declared_measures(
    results: ResultColumns, typed: Mapping[str, TypedColumn], taken: Iterable[str]
) -> tuple[dict[str, MeasureSpec], Values]:
    """Declare the results that are no scores, by header. Also return their cells, by the columns' names."""
    reserved = {
        *taken,
        *BUILT_IN_MEASURES,
        *PUBLISHED_TABLES["runs"].columns,
        *PUBLISHED_TABLES["verdicts"].columns,
    }
    measures, values = {}, {}
    for header, column in results.columns.items():
        if column.is_score:
            continue
        name = f"{header} (measure)" if header in reserved else header
        errors = read_errors(header, column.errors, typed)
        values[name] = CodedColumn.of_typed(typed[header])
        values |= {f"{name} ({kind})": cells for kind, cells in errors.items()}
        measures[header] = MeasureSpec(
            id=name,
            title=header,
            unit=typed[header].unit,
            better=column.better,
            interval=(f"{name} (low)", f"{name} (high)") if "low" in errors else None,
            stderr=f"{name} (stderr)" if "stderr" in errors else None,
        )
    return measures, values


def declared_experiments(
    rows: Mapping[TableName, CodedRows], rubrics: Sequence[Rubric], unit: str | None
) -> list[Experiment]:
    """Declare each experiment with the rubrics that its runs have."""
    experiment_of = {row["run"]: str(row["experiment"]) for row in rows["runs"]}
    judged = (rows["scores"], rows["verdicts"]) if rubrics else ()
    scored: set[tuple[str, str]] = set()
    for each in judged:
        pairs = {"experiment": each.column("run").mapped(experiment_of.get), "rubric": each.column("rubric")}
        scored.update(CodedRows(pairs, len(each)).counts(list(pairs)))

    def own_rubrics(name: str) -> Iterable[Rubric]:
        for rubric in rubrics:
            parts = tuple(part for part in rubric.parts if (name, part) in scored)
            if parts or (name, rubric.id) in scored:
                yield rubric.model_copy(update={"parts": parts})

    return [
        Experiment(id=name, unit=unit, rubrics=tuple(own_rubrics(name)))
        for name in dict.fromkeys(experiment_of.values())
    ]


def with_lead(experiment: Experiment, headline: str | None, measures: Sequence[str]) -> Experiment:
    """Say which of several results leads, or that none does."""
    names = [*(rubric.id for rubric in experiment.rubrics), *measures]
    if not names[1:]:
        return experiment
    if headline in names:
        return experiment.model_copy(update={"main_measure": headline})
    # A lone score still leads the times and tokens beside it.
    is_lone = len(experiment.rubrics) == 1 and all(map(meaning.names_resource, measures))
    return experiment if is_lone else experiment.model_copy(update={"side_by_side": True})


def with_own_metrics(
    experiments: Sequence[Experiment], header: str, plan: ColumnRoles, labels: Values, runs: TableRuns
) -> list[Experiment]:
    """Give the rubric `header` the name and the direction of the metric that each experiment's rows state."""
    experiment_of = {run["run"]: run["experiment"] for run in runs.rows}
    stated: dict[str, dict[str, str]] = {}
    for role in ("metric", "direction"):
        for run, cell in zip(runs.of_rows, labels.get(role, ()), strict=False):
            if cell and stated.setdefault(experiment_of[run], {}).setdefault(role, cell) != cell:
                raise QuestionError(
                    f"Rows that would be ranked together differ in {quoted(plan.roles[role])}. "
                    "Name what tells them apart with --column experiment=HEADER."
                )
    directions = {
        name: direction_in(plan.roles.get("direction", ""), own.get("direction"))
        or meaning.named_direction(own.get("metric", ""))
        for name, own in stated.items()
    }
    given: Direction | None = "lower" if header in plan.lower else "higher" if header in plan.higher else None
    # One direction for the whole column cannot be meant for metrics that run both ways.
    overrides = given if not set(directions.values()) >= {"higher", "lower"} else None

    def rubric_in(name: str, rubric: Rubric) -> Rubric:
        metric, better = stated.get(name, {}).get("metric"), overrides or directions.get(name)
        if better == "unknown" or (better is None and not meaning.names_score(header)):
            better = given or ("higher" if header in plan.scores and better is None else "unknown")
        if better == "unknown":
            answers = [("--higher-is-better", header), ("--lower-is-better", header)]
            raise QuestionError(ask(f"Is higher or lower better for {quoted(metric or header)}?", answers))
        title = f"{header} ({metric})" if metric else rubric.title
        return rubric.model_copy(update={"title": title, "lower_is_better": (better or given) == "lower"})

    return [
        each.model_copy(
            update={"rubrics": tuple(rubric_in(each.id, r) if r.id == header else r for r in each.rubrics)}
        )
        for each in experiments
    ]


def model_facts(plan: ColumnRoles, models: Sequence[str | None], labels: Values) -> dict[str, ModelFacts]:
    facts: dict[str, Sequence[Any]] = {role: labels[role] for role in FACT_ROLES if role in labels}
    if not facts:
        return {}
    if "size" in facts and (
        multiple := re.search(r"(?i)[(\[_ ]([bm])(illions?)?[)\]]?$", plan.roles["size"])
    ):
        facts["size"] = [
            f"{size}{multiple[1].upper()}" if size and size[-1].isdigit() else size for size in facts["size"]
        ]
    rows = {model: row for row, model in enumerate(models) if model}
    return {
        model: ModelFacts(
            **{
                role: cells[row]
                for role, cells in facts.items()
                if folded(str(cells[row])) not in MISSING and not str(cells[row]).startswith("-")
            }
        )
        for model, row in rows.items()
    }
