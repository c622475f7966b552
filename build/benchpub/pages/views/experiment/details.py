"""Writes the detail behind a group's results: its settings, its checks and its runs."""

from collections.abc import Sequence

from benchpub.method.measures.measure import Measure
from benchpub.method.scoring.score import Scoring
from benchpub.pages import labels
from benchpub.pages.charts.readings import readings_chart
from benchpub.pages.charts.stages import stages_chart
from benchpub.pages.charts.times import build_time_chart
from benchpub.pages.tables.comparisons import (
    comparisons_aside,
    comparisons_table,
    cost_basis_note,
    findings_table,
)
from benchpub.pages.tables.matrix import matrix_tables
from benchpub.pages.tables.runs import (
    first_and_final_table,
    prompts_table,
    runs_table,
    stages_table,
    steps_table,
)
from benchpub.pages.tables.settings import settings_table
from benchpub.pages.templating import components
from benchpub.pages.views.experiment import rubrics
from benchpub.pages.views.experiment.figures import mean_figures
from benchpub.pages.views.experiment.group_page import GroupPage

ON_STAGES = "Readings are running totals, each above what its stage added."
ON_GUIDANCE = "Later guidance is the spend after the first assessment."
ON_PROMPTS = (
    "Authoring prompts are the build, planned prompts, corrections and clarifications.",
    "A self-review is in the cost, but in neither that count nor the build time.",
)


def write_settings(page: GroupPage) -> None:
    builder, group = page.builder, page.group
    if group.is_ranked:
        with builder.section(f"Cost by {group.noun}", "settings", folded=True):
            builder.add(
                None if group.provisional else labels.key_figures(*mean_figures(page.experiment, group))
            )
            page.chart(readings_chart(group, group.cost), "readings")
            table = settings_table(group, page.links) if group.has_costs else None
            builder.table(table, components.small_print(cost_basis_note(group)))
    elif group.overall.counts.pending < len(group.runs):
        with builder.section(f"{group.noun.capitalize()}s", "settings", folded=page.brief):
            builder.table(settings_table(group, page.links))
        with builder.section(f"What the dearer {group.noun}s passed", "findings", folded=page.brief):
            builder.table(findings_table(group))
    write_comparisons(page, group.cost)


def write_comparisons(page: GroupPage, measure: Measure) -> None:
    title = f"{page.group.noun.capitalize()}s compared in pairs"
    with page.builder.section(title, "comparisons", folded=True):
        table = comparisons_table(page.group, measure, page.links)
        page.builder.table(table, comparisons_aside(page.group, measure))


def write_checks(page: GroupPage, scorings: Sequence[Scoring]) -> None:
    builder, group = page.builder, page.group
    for scoring in scorings:
        rubric, tables = scoring.rubric, matrix_tables(group, scoring, page.links)
        scored = any(rubric.id in run.finals for run in group.runs)
        awaited = not scored and not tables and group.overall.counts.pending
        if not (tables or awaited or (scored and (rubric.gate or rubric.structural))):
            continue
        with builder.section(*page.of_rubric("Checks", scoring), folded=page.brief):
            builder.add(rubrics.rubric_aside(scoring, group), rubrics.waivers_note(scoring, group))
            builder.add(rubrics.suspects_note([s for s in group.suspects if s.rubric.id == rubric.id], group))
            if awaited:
                builder.table(rubrics.planned_checks(scoring))
            elif not tables:
                builder.add(components.small_print("Final scores were given only as totals."))
            for step, table in tables.items():
                builder.add(components.caption(f"After {step}") if step else None)
                builder.table(table)


def write_runs(page: GroupPage) -> None:
    group, config = page.group, page.config
    declared = [name for name in config.further_columns("runs") if name not in config.setting]
    in_standings = group.is_ranked and len(group.runs) == len(group.standings[0].rows)
    with page.builder.section("Runs", "runs", folded=len(group.runs) > 1 and (page.brief or in_standings)):
        page.builder.table(runs_table(group, page.links, declared))


def write_how_runs_went(page: GroupPage) -> None:
    builder, group, links = page.builder, page.group, page.links
    with builder.section("First against final assessment", "first-and-final", folded=True):
        builder.table(first_and_final_table(group, links))
    with builder.section("Steps and regressions", "steps", folded=True):
        builder.table(steps_table(group, links))
    with builder.section("Cost by stage", "stages", folded=True):
        page.chart(stages_chart(group), "stages")
        guided = any(run.later_guidance is not None for run in group.runs if run.stages)
        builder.table(stages_table(group, links), components.small_print(ON_STAGES, ON_GUIDANCE * guided))
    with builder.section("Prompts and build time", "prompts", folded=True):
        page.chart(build_time_chart(group), "time")
        builder.table(prompts_table(group, links), components.small_print(*ON_PROMPTS))
    with builder.section("Failures by cause", "causes", folded=True):
        builder.table(rubrics.failures_table(group))
    with builder.section("Checks that no run passed", "never-passed", folded=True):
        builder.table(rubrics.suspects_table(group) if len(group.suspects) > rubrics.FEW else None)
