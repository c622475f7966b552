"""Gives the setting in first place, or a setting's rank, in a cohort or in a suite."""

from collections.abc import Callable
from fractions import Fraction

from benchpub.method import display
from benchpub.method.calls.figure import CallError, Figure, OneOrMore, with_labels
from benchpub.method.calls.lookup import group_of, measure_of, standings_for
from benchpub.method.calls.scope import (
    GroupScope,
    Scope,
    scope_of,
    standing_of,
    suite_scope_of,
    suite_standing_of,
)
from benchpub.method.comparing.standings import Standing, Standings
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.summaries import LeftOut
from benchpub.method.report import Report


def best(
    report: Report,
    measure: str,
    experiment: OneOrMore,
    cohort: OneOrMore | None = None,
    tag: str | None = None,
) -> Figure:
    group = group_of(report, experiment, cohort)
    found = measure_of(group, measure, tag)
    # First place averages no mix of settings, so it stands even where `scope_of` would forbid that mean.
    scope = GroupScope(group.full_name, group, group.overall)
    return _first_place(
        scope, f"{found.extreme.capitalize()} {found.noun}", found, standings_for(group, found)
    )


def overall_best(report: Report, suite: str) -> Figure:
    scope = suite_scope_of(report, suite)
    return _first_place(scope, "First place", scope.measure, scope.standings)


def rank(
    report: Report,
    measure: str,
    experiment: OneOrMore,
    cohort: OneOrMore | None,
    setting: str,
    tag: str | None = None,
) -> Figure:
    scope = scope_of(report, experiment, cohort, setting)
    found = measure_of(scope.group, measure, tag)
    return _place(scope, f"Rank by {found.noun}", found, *standing_of(scope, found))


def overall_rank(report: Report, suite: str, setting: str) -> Figure:
    scope, row = suite_standing_of(report, suite, setting)
    return _place(scope, "Rank", scope.measure, scope.standings, row)


def _first_place(scope: Scope, what: str, measure: Measure, standings: Standings) -> Figure:
    """Name the settings in first place, with their value and all that limits that place."""
    if not (leaders := standings.leaders):
        raise CallError(f"No setting's {measure.noun} is fully known.")
    unranked = len(standings.rows) > len(standings.ranked) or any(s.counted for s in standings.unmeasured)
    rivals = max(row.worst_rank or 0 for row in leaders) - len(leaders)
    text = with_labels(
        " and ".join(row.summary.name for row in leaders),
        f"tied at {leaders[0].value}" if leaders[1:] else str(leaders[0].value),
        bool(rivals) and f"not separated from {display.counted(rivals, 'other')}",
        unranked and f"of those with a known {measure.noun}",
        LeftOut(tuple(run for row in leaders for run in row.left_out.runs)).note,
    )
    formula = f"The first of {display.counted(len(standings.ranked), 'mean')}: {measure.direction}"
    figure = scope.figure(what, leaders[0].mean, measure, text, formula, is_claim=True)
    return figure._replace(runs=[run for row in standings.ranked for run in row.runs])


def _place(scope: Scope, what: str, measure: Measure, standings: Standings, row: Standing) -> Figure:
    text = with_labels(
        f"{row.rank:,} of {len(standings.ranked):,}",
        sum(other.rank == row.rank for other in standings.rows) > 1 and "tied",
        row.best_rank != row.worst_rank and f"the data allow {row.best_rank:,} to {row.worst_rank:,}",
        row.rank == 1 and row.left_out.note,
    )
    formula = f"The place of {row.value} among the {standings.noun}s' means: {measure.direction}"
    figure = scope.figure(what, Fraction(row.rank or 0), measure, text, formula, is_claim=True)
    return figure._replace(unit="rank")


CALLS: list[Callable[..., Figure]] = [best, overall_best, rank, overall_rank]
