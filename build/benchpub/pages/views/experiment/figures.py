"""Makes the few large figures that lead a cohort or pool."""

from markupsafe import Markup

from benchpub.method import display
from benchpub.method.comparing.groups import Group
from benchpub.method.report import ExperimentReport, Headline
from benchpub.pages import labels
from benchpub.pages.labels import key_figure
from benchpub.pages.phrases import capitalised, interval_name, listed, sample, with_left_out
from benchpub.pages.tables.standings import interval_text
from benchpub.pages.views.experiment.cheapest import cheapest_figure


def group_figures(experiment: ExperimentReport, group: Group, *, successes_only: bool, leads: bool) -> Markup:
    """Show a group's figures. Only the group that `leads` its page carries the study's caveat."""
    if group.is_ranked:
        # Beside the leader's result, a mean over all settings would pass for the leader's own cost.
        figures = [best_score(group), leaders_cost(group), _mean(group) if group.provisional else None]
    else:
        figures = [best_score(group), cheapest_figure(experiment, group), *mean_figures(experiment, group)]
    if not group.experiment.demonstration:
        figures.append(_counts(group, successes_only=successes_only, leads=leads))
    return labels.key_figures(*figures)


def mean_figures(experiment: ExperimentReport, group: Group) -> list[str | None]:
    return [_mean_with_repeats(group, experiment.headline), _mean(group)]


def leaders_cost(group: Group) -> str | None:
    """Show what the first place cost. A mean over all settings would pass for that."""
    leaders = group.main_standings.leaders if group.main_standings and best_score(group) else []
    if len(leaders) != 1 or not (cost := leaders[0].summary.cost).n:
        return None
    return labels.key_figure("Its cost", str(cost), sample(cost), labels.cost_includes(group))


def best_score(group: Group) -> str | None:
    standings = None if group.gated else group.main_standings
    if not standings:
        return None
    # A lone result with gaps has no rank, but no table of standings shows it either.
    is_partial = len(standings.rows) == 1 and standings.rows[0].value.covers
    if not (shown := standings.rows if is_partial else standings.leaders):
        return None
    # A score that nothing was ranked against would pass for the best of the cohort.
    if len(standings.rows) == 1 and len(group.standings) > 1 and len(group.settings) > 1:
        return None
    best, measure = standings.rows[0], standings.measure
    noun = "score" if measure.scoring else measure.noun
    word = "best" if standings.leader_is_separated else measure.extreme
    label = capitalised(f"{word} {noun}" if len(standings.rows) > 1 else noun) or ""
    interval, tasks = interval_text(best), best.value.tasks
    return key_figure(
        f"{label} on {measure.title}" if measure.scoring and len(group.scorings) > 1 else label,
        str(best.value),
        listed([with_left_out(row.summary.name, row.left_out) for row in shown], most=2),
        interval
        and f"{interval_name([best.interval_kind])} {interval}"
        + (f", on {display.counted(tasks, 'task')}" if tasks else ""),
        capitalised("out of 1, " * (best.value.unit.maximum == 1) + measure.direction),
        ("A mean of reported totals" if best.runs[1:] else "A reported total") * best.value.reported,
        "Structure only" if measure.scoring and measure.scoring.rubric.structural else None,
    )


def _mean_with_repeats(group: Group, headline: Headline | None) -> str | None:
    if not headline or headline.group is not group or headline.summary is group.overall:
        return None
    summary = headline.summary
    basis = summary.cost.unknown_reason or labels.mean_basis(summary)
    return key_figure("Mean cost with repeats", labels.mean_text(summary), basis, headline.label)


def _mean(group: Group) -> str | None:
    summary, costs = group.overall, group.overall.cost
    if group.provisional:
        return key_figure("Repeats", group.provisional, "No mean is given until every pair is complete")
    if not group.has_costs:
        return None
    if costs.lowest is None:
        return labels.mean_figure(summary, costs.unknown_reason)
    spread = f"Range {costs.unit.bare(costs.lowest)} to {costs.unit.show(costs.highest)}"
    shown = costs.lowest != costs.highest and not costs.at_least
    return labels.mean_figure(
        summary, labels.mean_basis(summary), spread * shown, labels.cost_includes(group)
    )


def _counts(group: Group, *, successes_only: bool, leads: bool) -> str:
    counts = group.overall.counts
    failed = sum(run.status == "failed" for run in group.runs)
    finished_apart = not successes_only and counts.accepted not in (None, counts.finished)
    return key_figure(
        "Runs",
        counts.describe(successes_only=successes_only),
        f"{counts.finished:,} finished" if finished_apart else None,
        f"{failed:,} failed" + ", and counted" * (not group.gated) if failed else None,
        f"{counts.spend_only:,} with spend only, in no mean" if counts.spend_only else None,
        labels.SUCCESSES_ONLY if successes_only and leads else None,
    )
