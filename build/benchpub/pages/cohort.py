"""The sections of one cohort or pool: its answer first, then the evidence."""

from dataclasses import dataclass

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparisons import ALL_PAIRS_UP_TO
from benchpub.method.groups import Group
from benchpub.method.report import Headline
from benchpub.method.standings import Standings
from benchpub.pages import labels, rubrics, run_tables, setting_tables, standings_tables
from benchpub.pages.cells import Links, sample
from benchpub.pages.charts import Chart
from benchpub.pages.charts.frontier import cost_score_chart
from benchpub.pages.charts.rates import rates_chart
from benchpub.pages.charts.readings import readings_chart
from benchpub.pages.charts.stages import stages_chart
from benchpub.pages.charts.times import build_time_chart
from benchpub.pages.compare import compare_link
from benchpub.pages.draft import Draft
from benchpub.pages.findings import answer_of, main_standings, standings_answer
from benchpub.pages.labels import key_figure
from benchpub.pages.markup import aside, link, listed, note, tag
from benchpub.pages.matrix import matrix_table
from benchpub.pages.page import SearchEntry
from benchpub.study.config import StudyConfig


def group_figures(group: Group, headline: Headline | None, config: StudyConfig) -> Markup:
    paired = (
        headline if headline and headline.group is group and headline.summary is not group.overall else None
    )
    return labels.key_figures(
        paired
        and key_figure(
            "Mean cost with repeats", str(paired.summary), labels.mean_basis(paired.summary), paired.label
        ),
        best_score_figure(group) if not group.gated else None,
        _mean(group),
        _cheapest(group),
        None if group.experiment.demonstration else _counts(group, config),
    )


def _mean(group: Group) -> str | None:
    summary = group.overall
    if group.provisional:
        return key_figure("Repeats", group.provisional, "No mean is given until every pair is complete")
    if not labels.has_costs(group):
        return None
    if summary.mean is None:
        return labels.mean_figure(summary, summary.unknown_reason)
    details = labels.mean_basis(summary), labels.cost_range(summary), labels.cost_includes(group)
    return labels.mean_figure(summary, *details)


def _cheapest(group: Group) -> str | None:
    if not group.findings or (group.standings and not group.gated):
        return None
    cheapest = group.findings.cheapest
    among = "Of those whose cost is fully known" if group.findings.left_out else None
    return key_figure("Cheapest setting", str(cheapest), f"{cheapest.name}, {sample(cheapest)}", among)


def best_score_figure(group: Group) -> str | None:
    standings = main_standings(group)
    if not standings:
        return None
    best, rubric = standings.rows[0], standings.scoring.rubric
    label = "Best score" if len(standings.rows) > 1 else "Score"
    interval = standings_tables.interval_text(best)
    return key_figure(
        f"{label} on {rubric.name}" if len(group.scorings) > 1 else label,
        standings.show(best),
        listed([row.summary.name for row in standings.rows if row.rank == 1], most=2),
        interval and f"95% interval {interval}, over {display.counted(best.tasks or 0, 'task')}",
        "A reported total" if best.reported else None,
        "Structure only" if rubric.structural else None,
    )


def _counts(group: Group, config: StudyConfig) -> str:
    counts = group.overall.counts
    finished = (
        counts.accepted is not None and counts.finished != counts.accepted and not config.successes_only
    )
    return key_figure(
        "Runs",
        counts.describe(successes_only=config.successes_only),
        f"{counts.finished:,} finished" if finished else None,
        f"{counts.spend_only:,} with spend only, in no mean" if counts.spend_only else None,
    )


def is_ranked(group: Group) -> bool:
    """Whether scores, not a gate, tell its settings apart."""
    return not group.gated and any(len(standings.rows) > 1 for standings in group.standings)


def lead_chart(group: Group) -> Chart | None:
    standings = main_standings(group)
    if standings and is_ranked(group):
        return cost_score_chart(group, standings.scoring)
    return readings_chart(group) if len(group.runs) > 1 else None


@dataclass(frozen=True)
class GroupSections:
    draft: Draft
    group: Group
    config: StudyConfig
    headline: Headline | None
    brief: bool
    """Whether to fold all but the answer, as for a cohort that shares the page with the leading one."""

    @property
    def links(self) -> Links:
        return Links(self.draft.path)

    def write(self) -> None:
        self._answer()
        self._standings()
        self._settings()
        if not self.group.pool or not self.brief:
            self._checks()
            self._runs()
        self._further_evidence()

    def _answer(self) -> None:
        draft, group = self.draft, self.group
        summary = None if group.pool else group.cohorts[0].summary
        draft.add(tag("p", "", summary) if summary else None, labels.pool_note(group))
        draft.add(group_figures(group, self.headline, self.config), labels.versions_note(group))
        answer = answer_of(group)
        draft.add(answer and answer.html())
        draft.chart(lead_chart(group), "lead")
        draft.search += [
            SearchEntry(s.name, f"Setting in {group.experiment.name}: {group.name}", draft.anchor)
            for s in group.settings
        ]

    def _standings(self) -> None:
        contested = [standings for standings in self.group.standings if len(standings.rows) > 1]
        main = main_standings(self.group)
        for standings in sorted(contested, key=lambda standings: standings is not main):
            rubric = standings.scoring.rubric
            title = f"Standings on {rubric.name}" if len(self.group.scorings) > 1 else "Standings"
            with self.draft.section(
                title, f"standings-{rubric.id}", folded=self.brief and standings is not main
            ):
                self._one_standings(standings, answered=standings is main and not self.group.gated)

    def _one_standings(self, standings: Standings, *, answered: bool) -> None:
        draft = self.draft
        if not answered:
            answer = standings_answer(standings, named=len(self.group.scorings) > 1)
            draft.add(answer and answer.html())
            draft.chart(cost_score_chart(self.group, standings.scoring), "frontier")
        draft.add(note(rubrics.STRUCTURAL) if standings.scoring.rubric.structural else None)
        draft.chart(rates_chart(standings), "rates")
        table = standings_tables.standings_table(standings, self.links)
        draft.table(table, standings_tables.standings_aside(standings))
        with draft.section("Paired tests", "paired-tests", folded=True):
            table = standings_tables.paired_tests_table(standings)
            draft.table(table, standings_tables.paired_tests_aside(standings))

    def _settings(self) -> None:
        draft, group = self.draft, self.group
        ranked = is_ranked(group)
        if len(group.runs) < 2 or (ranked and not labels.has_costs(group)):
            return
        with draft.section("Cost by setting" if ranked else "Settings", "settings", folded=self.brief):
            if ranked:
                draft.chart(readings_chart(group), "readings")
            if not ranked or len(group.runs) > len(group.settings):
                draft.table(setting_tables.settings_table(group, self.links))
        if not ranked:
            with draft.section("What the extra cost bought", "findings", folded=self.brief):
                draft.table(setting_tables.findings_table(group))
        if path := compare_link(group):
            draft.add(tag("p", "bp-more", link(self.links.to(path), "Compare any two settings or runs")))

    def _checks(self) -> None:
        draft, group = self.draft, self.group
        assessed = [s for s in group.scorings if any(s.rubric.id in run.finals for run in group.runs)]
        for scoring in assessed:
            rubric = scoring.rubric
            title = f"Checks: {rubric.name}" if len(assessed) > 1 else "Checks"
            table = matrix_table(group, scoring, self.links)
            if table or rubric.gate or rubric.structural:
                with draft.section(title, f"checks-{rubric.id}", folded=self.brief):
                    draft.add(rubrics.rubric_aside(scoring), rubrics.waivers_note(scoring))
                    draft.add(rubrics.suspects_note([s for s in group.suspects if s.rubric.id == rubric.id]))
                    draft.add(
                        None if table else aside("Only totals were reported, so no verdict can be shown.")
                    )
                    draft.table(table)

    def _runs(self) -> None:
        declared = [name for name in self.config.columns.get("runs", {}) if name not in self.config.setting]
        with self.draft.section("Runs", "runs", folded=self.brief and len(self.group.runs) > 1):
            self.draft.table(run_tables.runs_table(self.group, self.links, declared))

    def _further_evidence(self) -> None:
        draft, group, links = self.draft, self.group, self.links
        with draft.section("Every comparison of two settings", "comparisons", folded=True):
            many = len(group.settings) > ALL_PAIRS_UP_TO
            draft.table(
                setting_tables.comparisons_table(group),
                aside(
                    "Like for like means that every run on both sides passed the same checks",
                    "on the gating rubrics." if group.gated else "on every rubric.",
                    "With so many settings, only neighbours in cost are listed." * many,
                ),
            )
        if group.pool and self.brief:
            return
        with draft.section("First against final assessment", "first-and-final", folded=True):
            draft.table(run_tables.first_and_final_table(group, links))
        with draft.section("Steps and regressions", "steps", folded=True):
            draft.table(run_tables.steps_table(group, links))
        with draft.section("Cost by stage", "stages", folded=True):
            draft.chart(stages_chart(group), "stages")
            draft.table(
                run_tables.stages_table(group, links),
                aside("Readings are running totals. Later guidance is the spend after the first assessment."),
            )
        with draft.section("Prompts and build time", "prompts", folded=True):
            draft.chart(build_time_chart(group), "time")
            draft.table(
                run_tables.prompts_table(group, links),
                aside("Authoring prompts are the build, planned prompts, corrections and clarifications."),
            )
        with draft.section("Failures by cause", "causes", folded=True):
            draft.table(rubrics.failures_table(group))
        with draft.section("Checks that no run passed", "never-passed", folded=True):
            draft.table(rubrics.suspects_table(group) if len(group.suspects) > rubrics.FEW else None)
