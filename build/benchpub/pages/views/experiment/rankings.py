"""Writes a group's answer and its standings: on each measure, in each round and by each tag."""

from collections.abc import Sequence
from dataclasses import replace

from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standings
from benchpub.method.measures.measure import Measure
from benchpub.method.scoring.score import Scoring
from benchpub.pages.builder import EXCERPT_ROWS
from benchpub.pages.charts import Chart
from benchpub.pages.charts.frontier import frontier_chart
from benchpub.pages.charts.history import history_chart
from benchpub.pages.charts.readings import readings_chart
from benchpub.pages.charts.standings import standings_chart
from benchpub.pages.tables.breakdowns import breakdown_table
from benchpub.pages.tables.side_by_side import Side, absent_table, round_side, side_by_side_table
from benchpub.pages.tables.standings import (
    paired_tests_aside,
    paired_tests_table,
    standings_aside,
    standings_table,
)
from benchpub.pages.templating import Macros, components
from benchpub.pages.views.compare.page import compare_link
from benchpub.pages.views.experiment import rubrics
from benchpub.pages.views.experiment.answers import answer_of
from benchpub.pages.views.experiment.details import write_comparisons
from benchpub.pages.views.experiment.group_page import GroupPage
from benchpub.pages.views.experiment.history import write_changes
from benchpub.pages.views.experiment.score_answers import standings_answer

MOST_MEASURES = 3
LONGEST_LEADERBOARD = 200

_show = Macros("cohort.html")


def lead_chart(group: Group) -> Chart | None:
    standings = group.main_standings
    if standings and group.is_ranked:
        return frontier_chart(group, standings.measure, group.cost)
    costed = sum(run.cost.number is not None for run in group.runs)
    return readings_chart(group, group.cost) if costed > 1 else None


def write_answer(page: GroupPage) -> None:
    group, answer = page.group, answer_of(page.group)
    path = compare_link(group) if group.overall.attempted else None
    compare = _show.compare(page.links.to(path), group.noun) if path else None
    page.builder.add(answer and answer.html(compare))
    page.chart(lead_chart(group), "lead")
    page.builder.add(None if answer else compare)


def write_ranking(page: GroupPage, standings: Standings) -> None:
    """Show the table first, then what it says in words, and then the evidence."""
    builder, group, measure = page.builder, page.group, standings.measure
    structural = measure.scoring and measure.scoring.rubric.structural
    builder.add(components.note(rubrics.STRUCTURAL) if structural else None)
    # The leaderboard writes out only the intervals of the measure that leads.
    repeated = standings is not group.main_standings and not standings.has_intervals
    elsewhere = page.on_leaderboard(measure) if repeated else None
    table = standings_table(group, standings, page.links, _rows_needed(len(standings.rows), elsewhere))
    builder.table(table, standings_aside(standings), most_rows=LONGEST_LEADERBOARD, elsewhere=elsewhere)
    if standings is page.leading:
        write_answer(page)
    else:
        answer = standings_answer(group, standings)
        builder.add(answer and answer.html())
        page.chart(frontier_chart(group, measure, group.cost) if measure.scoring else None, "frontier")
    page.chart(standings_chart(standings), "rates")
    with builder.section("Tests of pairs", "paired-tests", folded=True):
        builder.table(paired_tests_table(standings), paired_tests_aside(standings))


def write_other_standings(page: GroupPage, scorings: Sequence[Scoring]) -> None:
    wanted = {scoring.rubric.id for scoring in scorings}
    for standings in sorted(page.group.standings, key=lambda found: found is not page.group.main_standings):
        scoring = standings.measure.scoring
        if scoring and scoring.rubric.id in wanted and standings.rows[1:] and standings is not page.leading:
            with page.builder.section(*page.of_rubric("Standings", scoring), folded=page.brief):
                write_ranking(page, standings)


def write_side_by_side(page: GroupPage) -> None:
    """Show every measure in one table, where there are several scores or no measure leads."""
    group, main = page.group, page.group.main_standings
    several = sum(bool(found.measure.scoring) for found in group.standings) > 1 or not main
    if several and group.is_ranked and group.standings[1:]:
        ordered = sorted(group.standings, key=lambda found: found is not main)
        sides = [Side(found.measure.title, found) for found in ordered]
        elsewhere = page.on_leaderboard()
        first = _rows_needed(max(len(found.rows) for found in ordered), elsewhere)
        table = side_by_side_table(f"Every measure in {group.name}", sides, ranked=bool(main), first=first)
        with page.builder.section("Side by side", "side-by-side", folded=page.brief):
            page.builder.table(table, most_rows=LONGEST_LEADERBOARD, elsewhere=elsewhere)


def _rows_needed(rows: int, elsewhere: str | None) -> int | None:
    """Count the rows to make of a long table that another page has whole. None means all."""
    return EXCERPT_ROWS if elsewhere and rows > LONGEST_LEADERBOARD else None


def write_rounds(page: GroupPage) -> None:
    """Show the settings that this round lacks, and the leading measure in each round so far."""
    builder, main = page.builder, page.group.main_standings
    if not main or not page.group.round:
        return
    with builder.section("Not in this round", "absent", folded=page.brief):
        builder.table(absent_table({"Last result": page.experiment.absent_from(page.group)}, page.links))
    sides = [
        round_side(group, standings)
        for group in reversed(page.experiment.history(page.group))
        if (standings := group.standings_like(main.measure))
    ]
    with builder.section("History", "history", folded=page.brief):
        page.chart(history_chart(page.experiment, page.group, main), "rounds")
        write_changes(builder, page.experiment, main)
        table = side_by_side_table(f"{main.measure.quantity} in each round", sides, ranked=True)
        with builder.section("Every round", "rounds", folded=True):
            builder.table(table if sides[1:] else None, components.small_print("Rounds are never averaged."))


def write_measures(page: GroupPage) -> None:
    """Show each declared measure. Of many, only the one that leads is here, and the others get pages."""
    featured, main, hrefs = page.group.featured, page.group.main_standings, {}
    for measure in sorted(featured, key=lambda measure: not main or measure is not main.measure):
        if len(featured) <= MOST_MEASURES or (main and measure is main.measure):
            _write_measure(page, measure)
        else:
            branch = page.builder.branch(f"{measure.title} in {page.group.name}", f"measure-{measure.id}")
            _write_measure(replace(page, builder=branch, brief=False), measure)
            hrefs[measure] = page.links.to(branch.path)
    with page.builder.section("Other measures", "measures", folded=page.brief):
        page.builder.table(rubrics.measures_table("Measure", page.group, hrefs))


def _write_measure(page: GroupPage, measure: Measure) -> None:
    """Show a measure that the author declared: its standings, and how it goes with the score."""
    group, main, standings = page.group, page.group.main_standings, page.group.standings_on(measure)
    score = main.measure if main else next(iter(group.scores.values()), None)
    with page.builder.section(measure.title, f"measure-{measure.id}", folded=page.brief):
        if not standings or not standings.rows[1:]:
            page.chart(readings_chart(group, measure), "readings")
        elif standings is not page.leading:
            write_ranking(page, standings)
        if score and score is not measure:
            page.chart(frontier_chart(group, score, measure), "frontier")
        write_comparisons(page, measure)


def write_breakdowns(page: GroupPage) -> None:
    """Show the first breakdown by each tag, which is that of a score, and fold the others."""
    builder, tags = page.builder, dict.fromkeys(found.tag for found in page.group.breakdowns)
    for name in tags:
        with builder.section(f"By {name}", f"by-{name}", folded=page.brief):
            first, *others = (found for found in page.group.breakdowns if found.tag == name)
            if table := breakdown_table(page.group, first):
                builder.add(components.caption(table.title))
                builder.table(table)
            for found in others:
                with builder.section(f"{found.measure.title} by {name}", found.measure.id, folded=True):
                    builder.table(breakdown_table(page.group, found))
