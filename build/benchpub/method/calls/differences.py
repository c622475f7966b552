"""Gives the difference between two settings' means of any measure."""

from collections.abc import Callable

from benchpub.method import display
from benchpub.method.calls.figure import CallError, Figure, OneOrMore
from benchpub.method.calls.formulas import gap_formula, share_formula
from benchpub.method.calls.lookup import measure_of
from benchpub.method.calls.scope import GroupScope, sides_of
from benchpub.method.comparing.comparisons import Comparison
from benchpub.method.measures.measure import Measure
from benchpub.method.report import Report


def ordered_comparison(first: GroupScope, second: GroupScope, measure: Measure) -> Comparison:
    """Compare two settings. The sentence says that the first is lower, so the data must still agree."""
    lower, higher = first.summary.name, second.summary.name
    low, high = first.summary.of(measure), second.summary.of(measure)
    for name, side in ((lower, low), (higher, high)):
        if side.mean is None:
            raise CallError(f"The {measure.noun} of {name} is unknown: {side.unknown_reason}.")
    comparison = first.group.compare(measure, first.summary, second.summary)
    if comparison.difference is None:
        raise CallError(f"{comparison.caveat}, so the difference is not known.")
    if comparison.difference and comparison.lower is not first.summary:
        message = f"The {measure.noun} of {lower} is {low}, which is more than that of {higher} at {high}."
        raise CallError(message, "Name the lower setting first, and reword the sentence.")
    return comparison


def with_comparison(figure: Figure, scope: GroupScope, comparison: Comparison) -> Figure:
    """Add both sides' runs to a figure, and notes on how the two differ."""
    sides = ((comparison.lower, comparison.low), (comparison.higher, comparison.high))
    notes = [f"{s.name}: {m}, n = {m.n:,}, corrections: {display.number(s.corrections)}" for s, m in sides]
    unlike = comparison.unlike_reason
    notes.append(f"Not like for like. {unlike}" if unlike else "Like for like")
    for rubric in comparison.rubrics:
        for word, checks in (("gained", rubric.gained), ("lost", rubric.lost)):
            if checks:
                names = ", ".join(check.id for check in rubric.scoring.checks(checks))
                notes.append(f"{comparison.higher.name} {word} on {rubric.scoring.rubric.name}: {names}")
    runs = comparison.low.runs + comparison.high.runs
    return figure._replace(runs=runs, notes=[*notes, *figure.notes], compared=(scope.group, comparison))


def comparison_labels(comparison: Comparison) -> list[str | None]:
    # Different scores mean different passed checks, so that is no caveat for a score.
    unlike = not comparison.like_for_like and not comparison.measure.scoring
    return ["not like for like" if unlike else None, comparison.caveat and comparison.caveat.lower()]


def _figure(kind: str, scope: GroupScope, comparison: Comparison) -> Figure:
    measure, low, high = comparison.measure, comparison.low, comparison.high
    labels = comparison_labels(comparison)
    assert low.mean is not None
    assert high.mean is not None
    if kind == "difference":
        text, gap = measure.unit.gap(comparison.difference), gap_formula(low.mean, high.mean, measure.unit)
        return scope.figure(
            f"Difference in {measure.noun}", comparison.difference, measure, text, gap, *labels
        )
    share, base = (
        (comparison.share_less, high.mean) if kind == "percent_less" else (comparison.share_more, low.mean)
    )
    if share is None:
        raise CallError(f"This would be a percentage of a {measure.noun} of 0 or less.")
    what = kind.replace("_", " ").capitalize()
    formula = share_formula(low.mean, high.mean, base, measure.unit)
    figure = scope.figure(what, share * 100, measure, display.percent(share), formula, *labels)
    return figure._replace(unit="percent")


def _call(kind: str) -> Callable[..., Figure]:
    """Make the call that gives this kind of difference, and has its name."""

    def call(
        report: Report,
        experiment: OneOrMore,
        cohort: OneOrMore | None,
        lower: str,
        higher: str,
        measure: str = "cost",
        tag: str | None = None,
    ) -> Figure:
        scope, other = sides_of(report, experiment, cohort, lower, higher)
        comparison = ordered_comparison(scope, other, measure_of(scope.group, measure, tag))
        return with_comparison(_figure(kind, scope, comparison), scope, comparison)

    call.__name__ = kind
    return call


CALLS: list[Callable[..., Figure]] = [*map(_call, ("difference", "percent_less", "percent_more"))]
