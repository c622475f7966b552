"""Finds the experiment, group, setting, measure or standings that a call names, or says why there is none."""

from collections.abc import Mapping
from typing import TypeVar

from benchpub.method.calls.figure import CallError, OneOrMore
from benchpub.method.comparing.breakdowns import tags_of
from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standings, standings_of
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.summaries import Summary
from benchpub.method.report import ExperimentReport, Report
from benchpub.study.problems import did_you_mean

T = TypeVar("T")


def pick(noun: str, name: str, known: Mapping[str, T]) -> T:
    """Return what `known` has under the name, or fail with the nearest name as a hint."""
    if name not in known:
        raise CallError(f"Unknown {noun} {name}.", did_you_mean(name, known))
    return known[name]


def as_list(names: OneOrMore | None) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names or ()))


def experiment_of(report: Report, experiment: OneOrMore) -> ExperimentReport:
    names = as_list(experiment)
    if len(names) != 1:
        raise CallError("Means never cross experiments.", "Name one experiment.")
    return pick("experiment", names[0], report.experiments)


def group_of(
    report: Report, experiment: OneOrMore, cohort: OneOrMore | None, setting: OneOrMore | None = None
) -> Group:
    """Find the group that a call's `cohort` means. It may name cohorts, a pool, a part and a round."""
    found = experiment_of(report, experiment)
    cohorts, round_id = _cohorts_and_round(found, as_list(cohort))
    name = _pool_of(found, cohorts) if cohorts[1:] else cohorts[0]
    groups = [
        group
        for group in found.groups
        if name in (group.id, group.declared_id) and round_id in (None, group.round and group.round.id)
    ]
    if not groups:
        raise CallError(f"{name} has no runs in round {round_id}." if round_id else f"{name} has no runs.")
    if not groups[1:]:
        return groups[0]
    # Of a cohort's parts and rounds, the call means the latest and largest that has results for its settings.
    settings = set(as_list(setting))
    holding = [group for group in groups if settings <= group.by_setting.keys()] or groups
    return next((group for group in holding if any(run.attempted for run in group.runs)), holding[0])


def _cohorts_and_round(experiment: ExperimentReport, names: list[str]) -> tuple[list[str], str | None]:
    """Sort names into those of cohorts and that of a round. No cohort stands for the round's only one."""
    ids = {name: None for group in experiment.groups for name in (group.declared_id, group.id)}
    round_ids = {group.round.id for group in experiment.groups if group.round} - ids.keys()
    for name in names:
        if name not in (*ids, *round_ids) and any(name in group.by_setting for group in experiment.groups):
            raise CallError(f"{name} is a setting, not a cohort.", f'Write setting="{name}".')
        pick("cohort", name, ids | dict.fromkeys(sorted(round_ids)))
    rounds = [name for name in names if name in round_ids]
    if rounds[1:]:
        raise CallError("Rounds are never averaged.", "Name one round.")
    cohorts = [name for name in names if name not in round_ids]
    if not ids:
        raise CallError(f"Experiment {experiment.spec.id} has no runs.")
    in_round = [group for group in experiment.cohorts if group.round and group.round.id in rounds]
    candidates = in_round or experiment.cohorts
    if not cohorts and len({group.declared_id for group in candidates}) != 1:
        raise CallError(
            "Means never cross cohorts without a declared pool.", f"Name one of: {', '.join(ids)}."
        )
    return cohorts or [candidates[0].declared_id], rounds[0] if rounds else None


def _pool_of(experiment: ExperimentReport, cohorts: list[str]) -> str:
    pools = [pool for pool in experiment.spec.pools if set(pool.cohorts) == set(cohorts)]
    if not pools:
        message = f"No pool joins {' and '.join(cohorts)}: means cross cohorts only in a declared pool."
        raise CallError(message, "If they are alike, declare one under `pools`, with its reason.")
    chosen = [pool for pool in pools if not pool.settings] or pools
    if chosen[1:]:
        raise CallError(
            "Several pools join these cohorts.", f"Name one of: {', '.join(p.id for p in pools)}."
        )
    return chosen[0].id


def setting_of(group: Group, setting: str) -> Summary:
    if setting not in group.by_setting and any(run.setting == setting for run in group.runs):
        parts = [summary.setting or "" for summary in group.settings if summary.runs[0].setting == setting]
        message = f"{setting} ran under different conditions, which are not averaged without a pool."
        raise CallError(message, f"Declare a pool, or name one of: {'; '.join(parts)}.")
    return pick("setting", setting, group.by_setting)


def named_measures(group: Group) -> dict[str, Measure]:
    """Give the group's measures and scores under the ids that a call may use for them."""
    # Measures are declared for the whole study. One called `score` hides the shorthand only where it is used.
    measures = {name: m for name, m in group.measures.items() if name != "score" or m in group.recorded}
    # A rubric may have a built-in measure's id. `cost` must still mean the cost.
    return {**measures, **group.scores, "cost": group.measures["cost"]}


def measure_of(group: Group, name: str, tag: str | None = None) -> Measure:
    """Find a measure by its id. `score` stands for the only rubric, and a tag narrows it to some tasks."""
    known = named_measures(group)
    measure = score_of(group, None) if name == "score" and name not in known else pick("measure", name, known)
    if tag is None:
        return measure
    if not (tags := tags_of(measure, group.scorings)):
        raise CallError(f"{measure.title} has no tasks with tags.")
    matching = [found for found in tags if found.value == tag]
    written = {f"{found.name}={found.value}": found for found in tags}
    if len(matching) > 1:
        raise CallError(f"Several tags have the value {tag}.", f'Write it as "{matching[0].name}={tag}".')
    return measure.within(matching[0] if matching else pick("tag", tag, written))


def score_of(group: Group, rubric: str | None) -> Measure:
    """Find the score on a rubric, which need not be named where the group has only one."""
    if rubric is not None:
        return pick("rubric", rubric, group.scores)
    if not group.scores:
        raise CallError("This cohort has no rubric, and so no score.")
    if len(group.scores) > 1:
        raise CallError("Rubrics are never added together.", f"Name one of: {', '.join(group.scores)}.")
    return next(iter(group.scores.values()))


def must_be_rankable(group: Group, measure: Measure) -> None:
    """Refuse to name a first place where the measure has no direction, or the results are out of date."""
    if not measure.directed:
        fix = "Give it `better: higher` or `better: lower` in study.yml."
        raise CallError(f"The direction of {measure.title} is unknown, so nothing is ranked by it.", fix)
    if group.superseded:
        raise CallError("These are earlier results, which are not ranked.")


def standings_for(group: Group, measure: Measure) -> Standings:
    """Rank the group's settings by the measure, or say why they cannot be."""
    must_be_rankable(group, measure)
    if measure.scoring and not group.standings:
        fix = "Settings are ranked by score behind a gate only under `frontier: true`."
        raise CallError(f"No setting is ranked on {measure.id}.", fix)
    if not (standings := group.standings_on(measure) or standings_of(measure, group.comparable_settings)):
        raise CallError(f"No setting has a known {measure.noun}.")
    return standings
