"""Gives a statistic of any measure: its mean, sum, extremes or range, or its mean over a suite."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal, get_args

from benchpub.method import exact
from benchpub.method.calls.figure import CallError, Figure, OneOrMore, with_labels
from benchpub.method.calls.formulas import gap_formula, mean_formula, sum_formula
from benchpub.method.calls.lookup import measure_of
from benchpub.method.calls.scope import GroupScope, scope_of, suite_standing_of
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.statistic import Statistic
from benchpub.method.report import Report
from benchpub.method.runs import Run

StatisticKind = Literal["mean", "total", "lowest", "highest", "spread"]


def statistic(
    scope: GroupScope, measure: Measure, kind: StatisticKind = "mean", what: str | None = None
) -> Figure:
    """Give one statistic of the scope's runs, with its working."""
    found, noun = scope.summary.of(measure), measure.noun
    if kind == "spread" and found.at_least:
        raise CallError(f"The {noun} of some run is only a lower bound, so the range is not known.")
    if kind == "total" and measure.scoring:
        raise CallError("Scores are not added together.", "Ask for their mean.")
    number, title, formula, deciding = _working(found, kind)
    number, reason = number if found.n else None, found.unknown_reason
    reported = "reported" if found.value.reported else None
    if kind == "spread":
        text = with_labels(found.unit.gap(number), found.value.limits or None)
    else:
        text = found.qualified(number)
    figure = scope.figure(what or title, number, measure, text, reason or formula, reason, reported)
    return figure._replace(runs=deciding_runs_first(found, deciding))


def _working(
    found: Statistic, kind: StatisticKind
) -> tuple[Fraction | None, str, str, list[Fraction | None]]:
    """Give a statistic's number, title and formula, and the values that alone decide it."""
    noun, unit = found.measure.noun, found.unit
    match kind:
        case "mean":
            return found.mean, f"Mean {noun}", mean_formula(found.numbers, unit), []
        case "total":
            return exact.total(found.numbers), f"Total {noun}", sum_formula(found.numbers, unit), []
        case "lowest" | "highest":
            number = found.lowest if kind == "lowest" else found.highest
            formula = f"The {kind} of these values, which is listed first"
            return number, f"{kind.capitalize()} {noun}", formula, [number]
        case "spread":
            gap = gap_formula(found.lowest or Fraction(0), found.highest or Fraction(0), unit)
            formula = f"The highest value minus the lowest: {gap}"
            return found.range, f"Range of {noun}", formula, [found.highest, found.lowest]


def deciding_runs_first(found: Statistic, numbers: Sequence[Fraction | None]) -> Sequence[Run]:
    """List a statistic's runs, starting with one that has each of these numbers."""
    first = dict.fromkeys(found.numbers.index(number) for number in numbers if number is not None)
    return [*(found.runs[at] for at in first), *(run for at, run in enumerate(found.runs) if at not in first)]


def _call(kind: StatisticKind) -> Callable[..., Figure]:
    """Make the call that gives this statistic, and has its name."""

    def call(
        report: Report,
        measure: str,
        experiment: OneOrMore,
        cohort: OneOrMore | None = None,
        setting: OneOrMore | None = None,
        tag: str | None = None,
    ) -> Figure:
        scope = scope_of(report, experiment, cohort, setting)
        return statistic(scope, measure_of(scope.group, measure, tag), kind)

    call.__name__ = kind
    return call


def overall(report: Report, suite: str, setting: str) -> Figure:
    scope, row = suite_standing_of(report, suite, setting)
    means = [own.mean for part in scope.suite.parts if (own := part.standings.row_of(row.summary.setting))]
    text = with_labels(str(row.value), row.value.interval_note)
    return scope.figure("Overall figure", row.mean, scope.measure, text, mean_formula(means, row.value.unit))


CALLS: list[Callable[..., Figure]] = [*map(_call, get_args(StatisticKind)), overall]
