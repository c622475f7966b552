"""Puts the sections of one cohort or pool in order: its standings or its answer first, then the detail."""

from dataclasses import replace

from benchpub.pages import labels
from benchpub.pages.page import SearchEntry
from benchpub.pages.templating import components
from benchpub.pages.views.experiment import rubrics
from benchpub.pages.views.experiment.cheapest import cheapest_by_cohort
from benchpub.pages.views.experiment.details import (
    write_checks,
    write_how_runs_went,
    write_runs,
    write_settings,
)
from benchpub.pages.views.experiment.figures import group_figures
from benchpub.pages.views.experiment.group_page import GroupPage
from benchpub.pages.views.experiment.rankings import (
    write_answer,
    write_breakdowns,
    write_measures,
    write_other_standings,
    write_ranking,
    write_rounds,
    write_side_by_side,
)

ON_COHORTS = "Each cohort ran under its own conditions, so their costs are not ranked together."


def write_group(page: GroupPage) -> None:
    _write_opening(page)
    if leading := page.leading:
        scoring = leading.measure.scoring
        heading = page.of_rubric("Standings", scoring) if scoring else ("Standings", "standings")
        with page.builder.section(*heading):
            write_ranking(page, leading)
        write_side_by_side(page)
    else:
        write_side_by_side(page)
        write_answer(page)
    write_other_standings(page, page.scorings_here)
    write_rounds(page)
    write_measures(page)
    write_breakdowns(page)
    if page.group.pool and page.brief:
        # Its runs and their checks are with their own cohorts.
        page.builder.add(*(rubrics.waivers_note(scoring, page.group) for scoring in page.group.scorings))
        write_settings(page)
    elif len(page.group.runs) == 1:
        write_runs(page)
        write_checks(page, page.scorings_here)
        _write_rubrics_apart(page)
        write_how_runs_went(page)
    else:
        write_settings(page)
        write_checks(page, page.scorings_here)
        _write_rubrics_apart(page)
        write_runs(page)
        write_how_runs_went(page)


def _write_opening(page: GroupPage) -> None:
    builder, group, experiment = page.builder, page.group, page.experiment
    summary = None if group.pool else group.cohorts[0].summary
    figures = group_figures(
        experiment, group, successes_only=page.config.successes_only, leads=not page.brief
    )
    builder.add(components.paragraph(summary), labels.pool_note(group), figures, labels.versions_note(group))
    leads = experiment.headline and experiment.headline.group is group
    if leads and not group.is_ranked and (cohorts := cheapest_by_cohort(experiment, builder.path)):
        builder.add(
            components.caption("The cheapest in each cohort"), cohorts, components.small_print(ON_COHORTS)
        )
    where = f"{group.noun.capitalize()} in {group.full_name}"
    where += " (demonstration)" * group.experiment.demonstration
    builder.search += [SearchEntry(setting.name, where, builder.anchor) for setting in group.settings]


def _write_rubrics_apart(page: GroupPage) -> None:
    here, hrefs = [scoring.rubric.id for scoring in page.scorings_here], {}
    with page.builder.section("Other rubrics", "rubrics", folded=page.brief):
        for scoring in page.group.scorings:
            if scoring.rubric.id not in here and any(scoring.rubric.id in r.finals for r in page.group.runs):
                branch = page.builder.branch(f"{scoring.rubric.name} in {page.group.name}", scoring.rubric.id)
                apart = replace(page, builder=branch, brief=False)
                write_other_standings(apart, [scoring])
                write_checks(apart, [scoring])
                hrefs[page.group.scores[scoring.rubric.id]] = page.links.to(branch.path)
        page.builder.table(rubrics.measures_table("Rubric", page.group, hrefs))
