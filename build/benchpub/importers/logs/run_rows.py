"""Turns one logged run into its rows of the study's tables."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any

from benchpub.importers.ids.public_ids import FREE_TEXT, PublicIds
from benchpub.importers.logs import metrics
from benchpub.importers.logs.columns import GAPS_COLUMN, MeasureIds
from benchpub.importers.logs.judgements import tasks_with_gaps
from benchpub.importers.logs.logged import LoggedRun, LoggedScores
from benchpub.importers.logs.means import BESIDE_A_MEAN
from benchpub.importers.logs.notes import run_note
from benchpub.importers.logs.placing import ExperimentPlan
from benchpub.importers.logs.sums import exact_sum
from benchpub.importers.logs.tasks import TaskTags, failed_outputs, task_measure_means, verdict_rows
from benchpub.importers.merge.batch import FailedOutput, Options, Row
from benchpub.study.measures import MeasureSpec
from benchpub.study.problems import Place, Problems
from benchpub.study.values import TableName


@dataclass(frozen=True)
class RunRows:
    """Holds one run's rows of each table, and the measures and outputs that go with them."""

    run: Row
    verdicts: Sequence[Row]
    scores: Sequence[Row]
    measures: Sequence[MeasureSpec] = ()
    headline: str | None = None
    """The id of the rubric or measure that leads, where the run leaves a choice."""
    outputs: Sequence[FailedOutput] = ()

    @property
    def tables(self) -> dict[TableName, Sequence[Row]]:
        return {"runs": [self.run], "verdicts": self.verdicts, "scores": self.scores}


@dataclass
class RowMaker:
    """Makes the rows of all the runs of one import."""

    ids: PublicIds
    options: Options
    tags: TaskTags
    measure_ids: MeasureIds
    stored_checks: Mapping[str, Set[str]]
    """The study's checks, by their set of tasks."""
    problems: Problems
    without_detail: dict[str, str] = field(default_factory=dict)
    """The metrics whose tasks' values are not imported, each with the first file that has them."""

    def rows(self, logged: LoggedRun, name: str, plan: ExperimentPlan) -> RunRows:
        """Make the rows of the run `name`, and add its cohort and rubrics to the plan."""
        experiment = plan.declared.id
        scorings = self._stored_forms(logged)
        run = replace(logged, scorings=[each for each in scorings if not metrics.is_measure(each)])
        checks = self._public_checks(run)
        cohort = self.options.cohort and self.ids.of(self.options.cohort)
        placement = plan.place(run, set(checks.values()), cohort)
        if unplaced := [each.name for each in run.scorings if each.name not in placement.rubrics]:
            message = f"Its verdicts go to your rubric, so these scores are left out: {', '.join(unplaced)}."
            self.problems.warn("import-passed-over", Place(run.file), message)
            scorings = [each for each in scorings if each.name not in unplaced]
            run = replace(run, scorings=[each for each in run.scorings if each.name not in unplaced])

        keys = {each.name: {"run": name, "rubric": placement.rubrics[each.name]} for each in run.scorings}
        judged = [each for each in run.scorings if each.judgements]
        verdicts = [
            row
            for each in judged
            for row in verdict_rows(each, keys[each.name], checks, is_first=each is judged[0])
        ]
        self.tags.add(logged, experiment, checks, verdicts)
        scores = [{**keys[each.name], **total} for each in run.scorings for total in metrics.totals_of(each)]
        outputs = [FailedOutput(name, checks[check], text) for check, text in failed_outputs(judged)]

        measures = {each.name: self._measure(each) for each in scorings if metrics.is_measure(each)}
        row: dict[str, object] = {"run": name, "experiment": experiment, "cohort": placement.cohort}
        row |= self._columns(run) | _costs(run, self.options, in_verdicts=bool(judged))
        row |= _note(logged, scorings) | ({} if judged else _without_verdicts(logged))
        row |= self._error_cells(logged, run.scorings)
        for each in filter(metrics.is_measure, scorings):
            row |= _measure_cells(each, measures[each.name])
        leads = [measures[s.name].id if s.name in measures else placement.rubrics[s.name] for s in scorings]
        headline = leads[0] if leads[1:] or measures else None
        return RunRows(row, verdicts, scores, list(measures.values()), headline, outputs)

    def _stored_forms(self, run: LoggedRun) -> list[LoggedScores]:
        """Give each metric the form in which the study holds it, and note those that lose their tasks."""
        found = []
        for each in run.scorings:
            title = self.ids.of(each.name)
            found += (stored := metrics.as_stored(each, title, is_summary=run.is_summary))
            had_values = not run.is_summary and any(own.score is not None for own in each.judgements)
            if had_values and not any(form.judgements for form in stored):
                self.without_detail.setdefault(title, run.file)
        return found

    def _public_checks(self, run: LoggedRun) -> dict[str, str]:
        """Return the id to publish for each of the run's checks."""
        given = {each.check for scoring in run.scorings for each in scoring.judgements}
        checks = self.ids.of_checks(given, self.stored_checks.get(self.ids.of(run.task_set), ()))
        self._count_redactions(run, given)
        return checks

    def measure(self, name: str) -> MeasureSpec:
        """Declare a measure of which only the name is known."""
        title = self.ids.of(name)
        return MeasureSpec(id=self.measure_ids.of(title), title=title)

    def _measure(self, scoring: LoggedScores) -> MeasureSpec:
        """Declare a metric as a measure. An unknown direction is left out, for the author to add."""
        named = self.measure(scoring.name)
        return MeasureSpec(
            id=named.id,
            title=named.title,
            unit=scoring.unit,
            better=None if scoring.better == "unknown" else scoring.better,
            stderr=f"{named.id}_stderr" if scoring.stderr else None,
            interval=(f"{named.id}_low", f"{named.id}_high") if scoring.interval else None,
        )

    def _error_cells(self, logged: LoggedRun, stored: Sequence[LoggedScores]) -> dict[str, object]:
        """Count the tasks with errors that totals hide, and empty what an earlier log of the run had."""
        counting = [each for each in logged.scorings if each.errors_earn_zero]
        gaps = [metrics.counted_as_zero(each) for each in stored]
        if any(each.errors_earn_zero and each.totals for each in stored):
            gaps = [tasks_with_gaps(counting[0].judgements)]
        titles = (form.format(self.ids.of(each.name)) for each in counting for form in BESIDE_A_MEAN)
        return {self.measure(title).id: None for title in titles} | {
            GAPS_COLUMN: max(gaps, default=0) or None
        }

    def _columns(self, run: LoggedRun) -> dict[str, Any]:
        columns = {"model": run.model or self.options.model, **run.columns}
        effort = columns.get("effort")
        # A setting would otherwise read "gpt-5-high / high".
        if effort and re.search(rf"(?i)\b{re.escape(str(effort))}\b", str(columns["model"])):
            columns["effort"] = None
        return {name: self._public(name, value) for name, value in columns.items()}

    def _public(self, column: str, value: object) -> object:
        if isinstance(value, tuple):
            return ", ".join(self.ids.of(part) for part in value if part) or None
        if not isinstance(value, str):
            return value
        return (self.ids.scrub(value) if column in FREE_TEXT else self.ids.of(value)) if value else None

    def _count_redactions(self, run: LoggedRun, checks: Set[str]) -> None:
        """Count what redaction changes in the run's names and notes, to tell the author."""
        cells = {
            "experiment": self.options.experiment or run.benchmark,
            "model": run.model or self.options.model,
        }
        for column, text in (
            *(cells | {"run": run.own_id, **run.columns}).items(),
            *(("rubric", scoring.name) for scoring in run.scorings),
            *(("check", check) for check in sorted(checks)),
            *(("note", each.note) for scoring in run.scorings for each in scoring.judgements if each.note),
        ):
            if isinstance(text, str):
                self.ids.count(Place(run.file, column=column), text)


def _measure_cells(scoring: LoggedScores, spec: MeasureSpec) -> dict[str, object]:
    cells: dict[str, object] = {spec.id: scoring.value}
    if spec.stderr:
        cells[spec.stderr] = scoring.stderr
    return cells | dict(zip(spec.interval or (), scoring.interval or (), strict=True))


def _note(logged: LoggedRun, scorings: Sequence[LoggedScores]) -> dict[str, object]:
    """Note which tasks the score leaves out or does not credit, unless the file has a note."""
    note = run_note(
        sum(each.is_invalidated for each in logged.first_judgements),
        len(logged.first_judgements),
        source_leaves_out=any(map(metrics.leaves_out_tasks, scorings)),
        both_leave_out=any(map(metrics.left_out, scorings)),
    )
    return {"note": note} if note and not logged.columns.get("note") else {}


def _without_verdicts(run: LoggedRun) -> dict[str, object]:
    """Return what the runs table must hold where no verdicts do."""
    trials = max(run.trials, metrics.most_trials(run.scorings))
    return {**task_measure_means(run.first_judgements), **({"trials_per_task": trials} if trials > 1 else {})}


def _costs(run: LoggedRun, options: Options, *, in_verdicts: bool) -> dict[str, object]:
    """Return the run's cost columns. Tasks' costs are added up here only if no verdict carries them."""
    if not has_cost(run):
        return {} if options.cost is None else {"cost": options.cost, "missing_reason": None}
    # Empty ones are given too, so that a replaced run loses its old values.
    costs = {name: run.columns.get(name) for name in ("cost", "reported_cost", "missing_reason")}
    in_verdicts = in_verdicts and any(e.cost is not None for s in run.scorings for e in s.judgements)
    return costs if in_verdicts else costs | summed_costs(run.task_costs, run.columns.get("status"))


def summed_costs(task_costs: Sequence[float | None], status: object) -> dict[str, object]:
    """Return the cost columns that a run's tasks give. A part is not passed off as the whole."""
    if (total := exact_sum(task_costs)) is None:
        return {}
    if None in task_costs and status != "unfinished":
        return {"reported_cost": total, "missing_reason": "Only some tasks have a cost."}
    return {"cost": total}


def has_cost(run: LoggedRun) -> bool:
    return any(cost is not None for cost in (run.columns.get("cost"), *run.task_costs))
