"""Defines the calls that name one built-in measure, such as `mean_cost`."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Literal

from benchpub.method import display
from benchpub.method.calls.differences import ordered_comparison
from benchpub.method.calls.figure import FAILED_RUN, CallError, Figure, OneOrMore, with_labels
from benchpub.method.calls.formulas import gap_formula, mean_formula
from benchpub.method.calls.lookup import experiment_of, group_of, pick, score_of
from benchpub.method.calls.scope import accepted_only, scope_of, sides_of, standing_of
from benchpub.method.calls.statistics import StatisticKind, deciding_runs_first, statistic
from benchpub.method.comparing import matching
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.registry import PROMPT_MEASURES, plain_measure
from benchpub.method.measures.summaries import PromptKind
from benchpub.method.measures.value import Unit
from benchpub.method.report import Report
from benchpub.method.runs import Run


def _shorthand(
    name: str, measure: str, kind: StatisticKind = "mean", what: str | None = None
) -> Callable[..., Figure]:
    """Make the call `name`, which gives one statistic of a built-in measure. `what` titles its working."""

    def call(
        report: Report,
        experiment: OneOrMore,
        cohort: OneOrMore | None = None,
        setting: OneOrMore | None = None,
    ) -> Figure:
        scope = scope_of(report, experiment, cohort, setting)
        return statistic(scope, scope.group.measures[measure], kind, what)

    call.__name__ = name
    return call


def run_cost(report: Report, run: str) -> Figure:
    found = pick("run", run, report.runs)
    cost = found.spend
    text = with_labels(str(cost), found.spend_only and "spend only", cost.reason)
    formula = cost.reason or f"The run's own cost ({cost.source})"
    about = f"Cost of run {run}"
    return Figure(
        cost.number, cost.unit.name, text, about, formula, [found], lambda _: str(cost), measured="Cost"
    )


def pair_mean(report: Report, repeat: str) -> Figure:
    experiment = experiment_of(report, pick("run", repeat, report.runs).experiment)
    pairs = {pair.repeat.id: pair for repeats in experiment.repeats for pair in repeats.pairs}
    if repeat not in pairs:
        raise CallError(f"Run {repeat} is not the repeat of a finished pair.")
    cost = pairs[repeat].summary.cost
    about = f"Mean of a pair: {experiment.spec.name}, {pairs[repeat].summary.name}"
    formula = mean_formula(cost.numbers, cost.unit)
    figure = Figure(cost.mean, cost.unit.name, str(cost), about, formula, cost.runs)
    return figure._replace(contribution=lambda run: str(run.cost), measured="Cost")


def matched_mean(
    report: Report,
    experiment: OneOrMore,
    cohort: OneOrMore,
    with_cohort: OneOrMore,
    with_experiment: OneOrMore | None = None,
) -> Figure:
    group = group_of(report, experiment, cohort)
    other = group_of(report, with_experiment or experiment, with_cohort)
    match = matching.matched_mean(group, other)
    if match.mean is None:
        raise CallError("The two sides have no fully costed setting in common.")
    scope = scope_of(report, experiment, cohort, [summary.name for summary in match.settings])
    means = [summary.cost.mean for summary in match.settings if summary.cost.mean is not None]
    formula = f"The mean of the settings' means: {mean_formula(means, group.cost.unit)}"
    label = "matched settings, different scopes" if match.different_scopes else "matched settings"
    text = scope.summary.cost.qualified(match.mean)
    figure = scope.figure("Matched mean", match.mean, group.cost, text, formula, label)
    notes = [f"Matched with {other.full_name}"]
    notes += [f"Left out: {', '.join(match.left_out)}"] if match.left_out else []
    return figure._replace(notes=[*notes, *figure.notes])


def stage_cost(
    report: Report,
    experiment: OneOrMore,
    cohort: OneOrMore | None,
    stage: str,
    setting: OneOrMore | None = None,
) -> Figure:
    scope = scope_of(report, experiment, cohort, setting)
    pick("stage", stage, dict.fromkeys(scope.group.stage_names))

    def added(run: Run) -> Fraction | None:
        amounts = [reading.added for reading in run.stages if reading.name == stage]
        return sum(amounts, Fraction(0)) if amounts else None

    title = f"Cost added by {stage}"
    return statistic(scope, plain_measure(stage, title, scope.group.cost.unit, "lower", added), what=title)


def mean_prompts(
    report: Report,
    experiment: OneOrMore,
    cohort: OneOrMore | None = None,
    setting: OneOrMore | None = None,
    kind: PromptKind = "authoring",
) -> Figure:
    return statistic(scope_of(report, experiment, cohort, setting), PROMPT_MEASURES[kind])


def prompt_difference(
    report: Report, experiment: OneOrMore, cohort: OneOrMore | None, fewer: str, more: str
) -> Figure:
    scope, other = sides_of(report, experiment, cohort, fewer, more)
    comparison = ordered_comparison(scope, other, scope.group.measures["prompts"])
    low, high, gap = comparison.low, comparison.high, comparison.difference
    if comparison.caveat:
        raise CallError("Not every run has a count of its prompts.")
    formula = gap_formula(low.mean or Fraction(0), high.mean or Fraction(0), low.unit)
    figure = scope.figure("Difference in authoring prompts", gap, low.measure, display.number(gap), formula)
    return figure._replace(runs=low.runs + high.runs)


def _score_text(score: Measure, run: Run) -> str:
    return FAILED_RUN if score.of(run).source == "failed" else str(run.finals[score.id].score)


def points(
    report: Report,
    experiment: OneOrMore,
    cohort: OneOrMore | None = None,
    setting: OneOrMore | None = None,
    rubric: str | None = None,
    statistic: Literal["mean", "min", "max"] = "mean",
) -> Figure:
    scope = scope_of(report, experiment, cohort, setting)
    score = score_of(scope.group, rubric)
    scores = {run.id: card.score for run in scope.summary.counted if (card := run.finals.get(score.id))}
    scores = {run: found for run, found in scores.items() if found.known}
    assert score.scoring
    maxima = {found.max_points for found in scores.values()} or {score.scoring.max_points}
    if len(maxima) > 1:
        raise CallError("These runs had different points available.", "Name one setting.")
    maximum = maxima.pop()

    def points_of(run: Run) -> Fraction | None:
        if (value := score.of(run)).source != "failed":
            return scores[run.id].points if run.id in scores else None
        return None if value.number is None or maximum is None else value.number * maximum

    measure = plain_measure(score.id, "Score", Unit("points"), score.better, points_of)
    found = scope.summary.of(measure)
    number = {"mean": found.mean, "min": found.lowest, "max": found.highest}[statistic]
    reported = "reported" if any(found.source == "reported" for found in scores.values()) else None
    text = display.with_unit(display.number(number), "points")
    formula = f"The {statistic} of these final scores"
    labels = (found.value.covers, reported, accepted_only(scope))
    figure = scope.figure(f"Points{score.on_rubric}", number, measure, text, formula, *labels)
    runs = deciding_runs_first(found, [] if statistic == "mean" else [number])
    return figure._replace(contribution=partial(_score_text, score), runs=runs)


def score(
    report: Report, experiment: OneOrMore, cohort: OneOrMore | None, setting: str, rubric: str | None = None
) -> Figure:
    scope = scope_of(report, experiment, cohort, setting)
    measure = score_of(scope.group, rubric)
    _, row = standing_of(scope, measure)
    value = row.value
    interval = value.interval_note
    formula = f"The mean score of these runs{f', over {value.tasks:,} tasks' if value.tasks else ''}"
    reported = "reported" if value.reported else None
    figure = scope.figure(
        f"Score{measure.on_rubric}", row.mean, measure, str(value), formula, interval, reported
    )
    return figure._replace(contribution=partial(_score_text, measure), measured="Score")


CALLS: list[Callable[..., Figure]] = [
    _shorthand("mean_cost", "cost"),
    _shorthand("total_cost", "spend", "total", "Total cost"),
    _shorthand("min_cost", "cost", "lowest"),
    _shorthand("max_cost", "cost", "highest"),
    _shorthand("cost_range", "cost", "spread"),
    _shorthand("later_guidance", "later_guidance", what="Cost after the first assessment"),
    _shorthand("build_time", "build_time", what="Build time, upper bound"),
    run_cost,
    pair_mean,
    matched_mean,
    stage_cost,
    mean_prompts,
    prompt_difference,
    points,
    score,
]
