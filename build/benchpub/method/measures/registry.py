"""Lists the measures of runs: the built-in ones, and those that the study declares."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from benchpub.method.exact import exact, exact_or_none
from benchpub.method.measures.authoring import SECONDS
from benchpub.method.measures.measure import Measure, TaskReader
from benchpub.method.measures.value import Unit, Value
from benchpub.method.runs import Run
from benchpub.method.scoring.score import Tag
from benchpub.study.measures import Direction, MeasureSpec


def plain_measure(
    name: str, title: str, unit: Unit, better: Direction, read: Callable[[Run], Fraction | int | None]
) -> Measure:
    """Make a measure of a number that each run has, or lacks."""

    @lru_cache(maxsize=1024)
    def value(number: Fraction | int | None) -> Value:
        if number is None:
            return Value(None, unit, reason="No value was given")
        return Value(Fraction(number), unit, "stated")

    return Measure(name, title, unit, better, lambda run: value(read(run)))


def _prompts(name: str, title: str, kind: str) -> Measure:
    return plain_measure(name, title, Unit("prompts", "count"), "lower", attrgetter(f"prompts.{kind}"))


def _tokens(name: str, title: str, better: Direction) -> Measure:
    def for_one_trial(run: Run) -> Fraction | int | None:
        tokens: int | None = run.facts.get(name)
        return tokens / run.trials if tokens and run.trials != 1 else tokens

    return replace(plain_measure(name, title, Unit("tokens"), better, for_one_trial), column=name)


PROMPT_MEASURES = {
    "planned": _prompts("planned", "Planned prompts", "planned"),
    "corrections": _prompts("corrections", "Corrections", "corrections"),
    "clarifications": _prompts("clarifications", "Clarifications", "clarifications"),
    "authoring": _prompts("prompts", "Authoring prompts", "authoring"),
    "self_reviews": _prompts("self_reviews", "Self-reviews", "self_reviews"),
}
BUILD_TIME = Measure("build_time", "Build time", SECONDS, "lower", attrgetter("build_time"), bound="at most")
TOKEN_MEASURES = (
    _tokens("input_tokens", "Input tokens", "lower"),
    _tokens("output_tokens", "Output tokens", "lower"),
    _tokens("cache_read_tokens", "Tokens read from a cache", "unknown"),
    _tokens("cache_write_tokens", "Tokens written to a cache", "unknown"),
)


def _from_tasks(column: str, unit: Unit, whole: Callable[[Run], Value]) -> TaskReader:
    def value(run: Run, tag: Tag | None) -> Value:
        tasks = run.setup.task_columns.get(column)
        if tasks and tasks.over_tasks == "mean" and whole(run).source == "failed":
            return whole(run)
        found = tasks.value(run.cards, tag) if tasks else None
        if found and whole(run).number is not None:
            return found
        return Value(None, unit, reason="Its tasks have no values")

    def numbers(run: Run, tag: Tag | None) -> NDArray[np.float64] | None:
        tasks = run.setup.task_columns.get(column)
        if tasks and tasks.over_tasks == "mean" and whole(run).source == "failed":
            return np.full_like(tasks.by_task((), tag), float(whole(run).number or 0))
        return tasks.by_task(run.cards, tag) if tasks and whole(run).source == "checks" else None

    return TaskReader(value, numbers)


@cache
def cost_measure(unit: str) -> Measure:
    whole = attrgetter("cost")
    tasks = _from_tasks("cost", Unit(unit), whole)
    return Measure("cost", "Cost", Unit(unit), "lower", whole, over_tasks="sum", tasks=tasks)


@cache
def per_task(measure: Measure) -> Measure:
    """Make a measure of a sum's mean over the tasks that have a value."""
    name, title = f"{measure.id}_per_task", f"{measure.title} per task"
    return plain_measure(name, title, measure.unit, measure.better, lambda run: measure.of(run).per_task)


def _grader_cost(run: Run) -> Fraction | None:
    return exact_or_none(run.facts.get("grader_cost"))


def _declared(spec: MeasureSpec) -> Measure:
    worst = (
        exact(spec.scale[spec.better == "lower"])
        if spec.scale and spec.better in ("higher", "lower")
        else None
    )

    def whole(run: Run) -> Value:
        value = run.values[spec.id]
        failed = value.number is None and run.status == "failed" and worst is not None
        return Value(worst, value.unit, "failed") if failed else value

    unit, title = Unit(spec.unit or ""), spec.id[0].upper() + spec.id[1:].replace("_", " ")
    tasks = _from_tasks(spec.id, unit, whole)
    return Measure(spec.id, title, unit, "unknown", whole, spec.scale, spec.over_tasks, tasks)


def measures_of(declared: Sequence[MeasureSpec], cost_unit: str) -> dict[str, Measure]:
    """Give every measure but the rubrics' scores, by id. The author's title and direction win."""
    guidance = attrgetter("later_guidance")
    built_in = (
        cost_measure(cost_unit),
        Measure("spend", "Spend", Unit(cost_unit), "lower", attrgetter("spend"), over_tasks="sum"),
        replace(
            plain_measure("grader_cost", "Grader's cost", Unit(cost_unit), "lower", _grader_cost),
            column="grader_cost",
        ),
        plain_measure("later_guidance", "Later guidance", Unit(cost_unit), "lower", guidance),
        *PROMPT_MEASURES.values(),
        BUILD_TIME,
        *TOKEN_MEASURES,
    )
    found = {measure.id: measure for measure in built_in}
    for spec in declared:
        measure = found.get(spec.id) or _declared(spec)
        found[spec.id] = replace(
            measure, title=spec.title or measure.title, better=spec.better or measure.better
        )
    return found
