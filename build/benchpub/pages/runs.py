"""A page for each run. There may be 50,000, so what runs share is made once."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from markupsafe import Markup, escape

from benchpub.method import display
from benchpub.method.progress import first_to_final, step_to_step
from benchpub.method.report import ExperimentReport, Report
from benchpub.method.runs import NOT_COMPLETED, Run
from benchpub.method.scorecards import Scorecard
from benchpub.pages import cells, labels, paths, rubrics
from benchpub.pages.cells import Links
from benchpub.pages.draft import Draft
from benchpub.pages.labels import key_figure
from benchpub.pages.markup import facts, note, sentence
from benchpub.pages.page import Page
from benchpub.pages.run_checks import CheckRows, card_name
from benchpub.pages.run_tables import PROMPT_KINDS, VERSIONS, change_cell, column_title
from benchpub.pages.tables import Column, Table, tabulate, text

FACTS = {"date": "Date", **VERSIONS, "prompt_sha256": "Prompt SHA-256"} | {
    f"{kind}_tokens": f"{column_title(kind)} tokens"
    for kind in ("input", "output", "cache_read", "cache_write")
}
COST_SOURCES = {
    "readings": "The last of its readings",
    "checks": "The sum over its tasks",
    "estimated": "From its tokens and the declared prices",
}
TURN_COLUMNS = {"kind": "Kind", "step": "Step", "submitted_at": "Sent", "last_busy_at": "Last busy"} | {
    "idle_at": "Idle",
    "words": "Words",
    "issue_groups": "Issue groups",
}


def run_outputs(report: Report, experiment: ExperimentReport, runs: Sequence[Run]) -> Iterator[Page]:
    pages = RunPages(report, experiment)
    for run in runs:
        yield from pages.of(run)


class RunPages:
    def __init__(self, report: Report, experiment: ExperimentReport) -> None:
        self.report, self.experiment, config = report, experiment, report.study.config
        self.under, self.label = (
            paths.experiment_page(experiment.spec.id),
            labels.demonstration_note(experiment.spec),
        )
        self.title = labels.experiment_title(experiment.spec)
        self.cohorts = {group.id: group for group in experiment.cohorts}
        self.costed = any(map(labels.has_costs, experiment.cohorts))
        self.repeats = {pair.original.id: pair.repeat for r in experiment.repeats for pair in r.pairs}
        self.declared = config.columns
        named = (
            FACTS | {name: column_title(name) for name in config.columns.get("runs", {})} | {"note": "Note"}
        )
        self.facts = {name: title for name, title in named.items() if report.study.tables["runs"].has(name)}
        self._rows: dict[int, tuple[CheckRows, Markup]] = {}

    def of(self, run: Run) -> list[Page]:
        path = paths.run_page(run.experiment, run.id)
        draft = Draft(path, f"{run.setting}, run {run.id} · {self.title}", under=self.under, label=self.label)
        draft.add(
            self._opening(run), self._figures(run), _why_not_counted(run), self._facts(run, Links(path))
        )
        if len(run.cards) > len(run.finals):
            with draft.section("Assessments", "assessments"):
                draft.table(_assessments(run))
        self._write_checks(draft, run)
        if run.stages:
            with draft.section("Cost readings", "readings"):
                draft.table(_readings(run))
        if run.turns:
            with draft.section("Turns", "turns"):
                draft.table(self._turns(run))
        return [page for page in draft.finish() if isinstance(page, Page)]

    def _opening(self, run: Run) -> Markup:
        cohort = f" in {escape(self.cohorts[run.cohort].name)}" if len(self.cohorts) > 1 else ""
        return Markup(
            f'<p class="bp-kicker">Run</p><h1>{escape(run.setting)}</h1>'
            f'<p class="bp-byline">{cells.status_badge(run)} '
            f"<span><code>{escape(run.id)}</code>{cohort}</span></p>{self.label}"
        )

    def _figures(self, run: Run) -> Markup:
        several, time = len(run.finals) > 1, run.build_time
        scores = [_score_figure(card, named=several) for card in run.finals.values()]
        prompts = run.prompts.authoring
        return labels.key_figures(
            self._cost_figure(run),
            *scores[:50],
            None if prompts is None else key_figure("Authoring prompts", f"{prompts:,}"),
            None
            if time.upper is None
            else key_figure(
                "Build time, at most",
                display.duration(time.upper),
                (time.lower and cells.time_bounds(time).capitalize()) or None,
            ),
        )

    def _cost_figure(self, run: Run) -> str | None:
        cost, reported = run.cost, cells.reported_cost(run)
        if not (self.costed or reported or run.facts.get("missing_reason")):
            return None
        per_task = cost.per_task
        return key_figure(
            "Spend only" if run.spend_only else "Cost",
            str(cost),
            cost.reason or COST_SOURCES.get(cost.source or ""),
            None if per_task is None else f"{display.cost(per_task, cost.unit)} a costed task",
            reported and f"The {reported}",
            labels.cost_includes(self.cohorts[run.cohort]) if cost.amount is not None else None,
        )

    def _facts(self, run: Run, links: Links) -> Markup:
        found = [
            (title, cells.written(value))
            for name, title in self.facts.items()
            if (value := run.facts[name]) is not None
        ]
        if run.prompts[:4] != (None,) * 4:
            counts = (
                (title, getattr(run.prompts, kind))
                for kind, title in PROMPT_KINDS.items()
                if kind != "authoring"
            )
            found[:0] = [(title, display.number(value)) for title, value in counts]
        if run.stages and run.later_guidance is not None:
            found.insert(0, ("Cost of later guidance", display.cost(run.later_guidance, run.cost.unit)))
        if run.turns and run.build_time.upper is None:
            found.append(("Build time", f"Unavailable: {run.build_time.reason}"))
        if original := self.report.runs.get(run.facts.get("repeats") or ""):
            found.append(("Repeats", links.run(original)))
        if repeat := self.repeats.get(run.id):
            found.append(("Repeated by", links.run(repeat)))
        if (reason := run.facts.get("missing_reason")) and reason != run.cost.reason:
            found.append(("What is missing", cells.written(reason)))
        return facts(found)

    def _write_checks(self, draft: Draft, run: Run) -> None:
        judged = [card for card in run.cards if card.score.outcomes]
        by_rubric = [list(cards) for _, cards in groupby(judged, lambda card: card.scoring.rubric.id)]
        for cards in by_rubric:
            scoring = cards[0].scoring
            if id(scoring) not in self._rows:
                rows = CheckRows(scoring, self.experiment.unit, list(self.declared.get("verdicts", ())))
                self._rows[id(scoring)] = rows, rubrics.rubric_aside(scoring)
            rows, about = self._rows[id(scoring)]
            title = f"Checks: {scoring.rubric.name}" if len(run.finals) > 1 else "Checks"
            with draft.section(title, f"checks-{scoring.rubric.id}"):
                draft.add(about)
                draft.table(rows.table(cards), main=True)

    def _turns(self, run: Run) -> Table | None:
        titles = (
            {"seq": "Turn"}
            | TURN_COLUMNS
            | {name: column_title(name) for name in self.declared.get("turns", ())}
        )
        columns = [cells.written_column(name, title) for name, title in titles.items()]
        return tabulate("Turns", run.turns, *columns)


def _score_figure(card: Scorecard, *, named: bool) -> str:
    remarks = ", ".join(cells.score_remarks(card))
    return key_figure(
        card.rubric.name if named else "Score",
        str(card.score),
        card.unknown_reason,
        remarks and remarks[0].upper() + remarks[1:],
        card.step and f"After {card.step}",
        "Structure only" if card.rubric.structural else None,
    )


def _why_not_counted(run: Run) -> Markup | None:
    if run.counted:
        return None
    reasons = run.shortfalls or (NOT_COMPLETED[run.status],)
    return note(*map(sentence, reasons), "Its cost is in no mean." if run.spend_only else None)


def _assessments(run: Run) -> Table | None:
    changes = {id(change.after): change for change in (*first_to_final(run), *step_to_step(run))}
    several = len({card.rubric.id for card in run.cards}) > 1
    return tabulate(
        "Assessments",
        run.cards,
        Column("Assessment", lambda card: text(card_name(card))),
        Column("Rubric", lambda card: text(card.rubric.name) if several else None),
        Column("Score", cells.score_cell, True),
        Column(
            "Since the one before",
            lambda card: change_cell(changes[id(card)]) if id(card) in changes else None,
        ),
    )


def _readings(run: Run) -> Table | None:
    unit = run.cost.unit
    return tabulate(
        "Cost readings",
        run.stages,
        Column(
            "Stage", lambda stage: text(stage.name, stage.assessment and f"{stage.assessment} assessment")
        ),
        Column(
            "Spent in the stage",
            lambda stage: cells.amount_cell(stage.added, unit),
            True,
            cells.unit_of(unit),
        ),
        Column(
            "Running total",
            lambda stage: cells.amount_cell(stage.cumulative, unit),
            True,
            cells.unit_of(unit),
        ),
    )
