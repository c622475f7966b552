"""Builds a page for each run. There may be 50,000, so what runs share is made once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparing.groups import Group
from benchpub.method.measures.registry import TOKEN_MEASURES
from benchpub.method.report import ExperimentReport, Report
from benchpub.method.runs import NOT_COMPLETED, Run
from benchpub.pages import labels, paths
from benchpub.pages.builder import PageBuilder
from benchpub.pages.page import Page
from benchpub.pages.phrases import sentence
from benchpub.pages.tables import cells
from benchpub.pages.tables.cells import Links
from benchpub.pages.templating import Macros, components, link, stencil
from benchpub.pages.views.compare.page import compare_link, run_state
from benchpub.pages.views.compare.sides import repeated_runs
from benchpub.pages.views.experiment import rubrics
from benchpub.pages.views.model.facts import model_facts
from benchpub.pages.views.run.checks import CheckRows
from benchpub.pages.views.run.evidence import attachments_by_run, beside_checks, write_evidence
from benchpub.pages.views.run.figures import RunFigures
from benchpub.pages.views.run.history import (
    assessments_table,
    declared_rows,
    readings_table,
    totals_table,
    turns_table,
)

FACTS = {
    "date": "Date",
    "round": "Round",
    "prompt_version": "Prompt version",
    "prompt_sha256": "Prompt SHA-256",
    "harness_version": "Harness version",
    "critical_passed": "Critical checks passed, as reported",
    **{measure.id: measure.title for measure in TOKEN_MEASURES},
    "missing_reason": "What is missing",
    "note": "Note",
}
ON_A_FAILED_RUN = (
    "This run timed out, crashed or hit a limit.",
    "It counts with its own score, or without one at the worst end of the scale.",
)

_opening = stencil(Macros("run.html"), "opening")


def run_outputs(report: Report, experiment: ExperimentReport, runs: Sequence[Run]) -> Iterator[Page]:
    wanted = {run.id for run in runs}
    for group in experiment.cohorts:
        if own := [run for run in group.runs if run.id in wanted]:
            writer = RunPages(report, experiment, group, own)
            for run in own:
                yield from writer.of(run)


class RunPages:
    """Writes the pages of one cohort's runs."""

    def __init__(
        self, report: Report, experiment: ExperimentReport, cohort: Group, runs: Sequence[Run]
    ) -> None:
        spec, config = experiment.spec, report.study.config
        self._report, self._corrected = report, bool(config.corrections)
        self._runs, self._under = report.runs, paths.experiment_page(spec.id)
        self._root = paths.root_of(paths.run_page(spec.id, runs[0].id))
        self._title, self._label = labels.experiment_title(spec), labels.demonstration_note(spec)
        self._cohort = cohort.name if len(experiment.cohorts) > 1 else None
        self._figures = RunFigures(cohort)
        self._repeats = {original.id: repeat for original, repeat in repeated_runs(cohort, experiment.runs)}
        self._compare = (path := compare_link(cohort)) and f"../{path.rpartition('/')[2]}"
        self._declared = {table: list(names) for table, names in config.columns.items()}
        self._totals = declared_rows(report.study, "scores", runs)
        self._evidence = attachments_by_run(report.study, runs)
        self._readings = declared_rows(report.study, "readings", runs)
        titles = FACTS | {name: cells.column_title(name) for name in config.further_columns("runs")}
        self._facts = {name: title for name, title in titles.items() if name in cohort.runs[0].facts}
        declared = config.further_columns("verdicts")
        of_tasks = [cohort.measures[name] for name in cohort.runs[0].setup.task_columns]
        self._checks = {
            scoring.rubric.id: (
                CheckRows(scoring, of_tasks, declared),
                rubrics.rubric_aside(scoring, cohort),
            )
            for scoring in cohort.scorings
        }

    def of(self, run: Run) -> list[Page]:
        path = paths.run_page(run.experiment, run.id)
        builder = PageBuilder(path, f"{run.name}, run {run.id} · {self._title}", self._under, self._label)
        model_page = self._root + paths.model_page(run.facts["model"])
        alone = run.counted and len(self._report.models[run.facts["model"]]) == 1
        elsewhere = self._figures.left_to_its_model(run) if alone else set()
        more = (
            f"See {display.counted(len(elsewhere), 'more reported score')}, with ranks" if elsewhere else None
        )
        builder.add(
            _opening(run.name, run.id, cells.status_badge(run), self._cohort, model_page, run.model_name),
            self._label,
            *labels.correction_notes(self._report.corrections_of([run])) if self._corrected else (),
            self._figures.of(run, elsewhere),
            more and components.more(f"{model_page}#measures", more),
            None if run.counted else _why_not_counted(run.shortfalls or (NOT_COMPLETED[run.status],)),
        )
        if run.counted and run.status == "failed":
            builder.add(components.note(*ON_A_FAILED_RUN))
        builder.add(labels.facts(fact for fact in self._facts_of(run, path) if fact[1]))
        if len(run.cards) > len(run.finals):
            with builder.section("Assessments", "assessments"):
                builder.table(assessments_table(run))
        if totals := self._totals.get(run.id):
            with builder.section("Reported with its totals", "totals"):
                builder.table(totals_table(totals, self._declared["scores"]))
        self._write_checks(builder, run)
        if attachments := self._evidence.get(run.id):
            write_evidence(builder, attachments)
        if run.stages:
            with builder.section("Cost readings", "readings"):
                rows = self._readings.get(run.id, ())
                builder.table(readings_table(run, rows, self._declared.get("readings", ())))
        if run.turns:
            with builder.section("Turns", "turns"):
                builder.table(turns_table(run, self._declared.get("turns", ())))
        return builder.pages()

    def _facts_of(self, run: Run, path: str) -> Iterator[tuple[str, str]]:
        for name, title in self._facts.items():
            value = run.facts[name]
            if value is not None and not (name == "missing_reason" and value == run.cost.reason):
                if any(each.row["seal"] == value for each in self._evidence.get(run.id, ())):
                    title = "Prompt's seal"
                yield title, components.hash(value) if name == "prompt_sha256" else cells.written(value)
        yield from model_facts(run) if run.model else ()
        if original := self._runs.get(run.facts.get("repeats") or ""):
            yield "Repeats", Links(path).run(original)
        if repeat := self._repeats.get(run.id):
            yield "Repeated by", Links(path).run(repeat)
        if self._compare:
            other = (
                "its repeat" if repeat else "its original" if original and self._repeats else "another run"
            )
            yield "Compare", link(self._compare + run_state(run.id), f"Set it beside {other}")

    def _write_checks(self, builder: PageBuilder, run: Run) -> None:
        evidence = beside_checks(self._evidence[run.id]) if run.id in self._evidence else {}
        with_verdicts = [card for card in run.cards if card.score.outcomes]
        for rubric, (rows, about) in self._checks.items() if with_verdicts else ():
            if cards := [card for card in with_verdicts if card.scoring.rubric.id == rubric]:
                title = f"Checks: {rows.scoring.rubric.name}" if len(self._checks) > 1 else "Checks"
                with builder.section(title, f"checks-{rubric}"):
                    builder.add(about)
                    builder.table(rows.table(cards, evidence), main=True)


@lru_cache(maxsize=1024)
def _why_not_counted(reasons: tuple[str, ...]) -> Markup:
    return components.note("In no mean.", *map(sentence, reasons))
