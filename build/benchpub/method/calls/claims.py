"""Checks claims. Each call prints its claim, or the author's `text`, and fails the build once it is false."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from benchpub.method import display
from benchpub.method.calls.differences import comparison_labels, ordered_comparison, with_comparison
from benchpub.method.calls.figure import FAILED_RUN, CallError, Figure, OneOrMore
from benchpub.method.calls.lookup import measure_of, must_be_rankable, score_of
from benchpub.method.calls.scope import (
    GroupScope,
    Scope,
    accepted_only,
    scope_of,
    sides_of,
    standing_of,
    suite_standing_of,
)
from benchpub.method.comparing.comparisons import check_differences
from benchpub.method.comparing.standings import Standing, Standings
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.summaries import left_out_of
from benchpub.method.report import Report
from benchpub.method.runs import Run


def _holds(scope: Scope, measure: Measure, text: str, formula: str, *labels: str | None) -> Figure:
    """Make the figure of a claim that was found true. Its value is 1."""
    figure = scope.figure(
        "A claim checked", Fraction(1), measure, text, f"It holds: {formula}", *labels, is_claim=True
    )
    return figure._replace(unit=None)


def _with_scores(figure: Figure, runs: Sequence[Run]) -> Figure:
    """List these runs behind a figure, each with its score on every rubric."""

    def scores(run: Run) -> str:
        cards, named = run.finals.values(), len(run.setup.scorings) > 1
        return "; ".join(f"{card.rubric.name}: " * named + str(card.score) for card in cards) or FAILED_RUN

    return figure._replace(runs=runs, contribution=scores, measured="Score")


def _false_claim(claim: str, why: str) -> CallError:
    return CallError(f"The claim that {claim} does not hold: {why}.", "Reword the sentence, and its call.")


def is_lower(
    report: Report,
    measure: str,
    experiment: OneOrMore,
    cohort: OneOrMore | None,
    lower: str,
    higher: str,
    text: str | None = None,
    tag: str | None = None,
) -> Figure:
    first, second = sides_of(report, experiment, cohort, lower, higher)
    found = measure_of(first.group, measure, tag)
    had_less = "cost less" if measure == "cost" else f"had a lower {found.noun}"
    claim = f"{first.summary.name} {had_less} than {second.summary.name}"
    try:
        comparison = ordered_comparison(first, second, found)
    except CallError as error:
        raise CallError(f"The claim that {claim} does not hold. {error.message}", error.fix) from None
    low, high = comparison.low, comparison.high
    if not comparison.difference:
        raise _false_claim(claim, f"both come to {low}")
    if not (low.complete and high.complete):
        raise _false_claim(claim, "a mean covers only some of its runs or tasks")
    figure = _holds(first, found, text or claim, f"{low} against {high}", *comparison_labels(comparison))
    return with_comparison(figure, first, comparison)


def is_best(
    report: Report,
    measure: str,
    experiment: OneOrMore,
    cohort: OneOrMore | None,
    setting: str,
    text: str | None = None,
    tag: str | None = None,
) -> Figure:
    scope = scope_of(report, experiment, cohort, setting)
    group, found = scope.group, measure_of(scope.group, measure, tag)
    must_be_rankable(group, found)
    was_best = (
        f"was the cheapest {group.noun}" if measure == "cost" else f"had the {found.extreme} {found.noun}"
    )
    claim, mine = f"{scope.summary.name} {was_best}", scope.summary.of(found)
    if found.scoring:
        # A score is judged on the runs that its standings cover.
        mine = standing_of(scope, found)[1].summary.of(found)
    if not mine.complete or mine.mean is None:
        raise _false_claim(claim, f"its {found.noun} is not fully known")
    others = (s for s in group.settings if s is not scope.summary and group.comparable(s, scope.summary))
    rivals = {summary.name: rival for summary in others if (rival := summary.of(found)).out_of}
    for name, rival in rivals.items():
        if rival.mean is not None and found.sign * rival.mean <= found.sign * mine.mean:
            raise _false_claim(claim, f"it has {mine}, and {name} has {rival}")
    label = (
        None if all(rival.complete for rival in rivals.values()) else f"of those with a known {found.noun}"
    )
    formula = f"{mine}, {'below' if found.better == 'lower' else 'above'} every other {group.noun}'s mean"
    figure = _holds(
        scope, found, text or claim, formula, label, left_out_of(scope.summary.runs, mine.runs).note
    )
    return figure._replace(runs=[run for each in (mine, *rivals.values()) for run in each.runs])


def is_better(
    report: Report,
    measure: str,
    experiment: OneOrMore,
    cohort: OneOrMore | None,
    ahead: str,
    behind: str,
    text: str | None = None,
    tag: str | None = None,
) -> Figure:
    first, second = sides_of(report, experiment, cohort, ahead, behind)
    return _better(first, second, measure_of(first.group, measure, tag), text)


def overall_better(report: Report, suite: str, ahead: str, behind: str, text: str | None = None) -> Figure:
    scope, one = suite_standing_of(report, suite, ahead)
    _, other = suite_standing_of(report, suite, behind)
    claim = f"{one.summary.name} did better overall than {other.summary.name}"
    return _separated(scope, scope.measure, scope.standings, one, other, claim, text)


def _better(first: GroupScope, second: GroupScope, measure: Measure, text: str | None) -> Figure:
    standings, one = standing_of(first, measure)
    other = standings.row_of(second.summary.setting) or standing_of(second, measure)[1]
    did_better = "scored better" if measure.scoring else f"had a better {measure.noun}"
    claim = f"{one.summary.name} {did_better} than {other.summary.name}"
    figure = _separated(first, measure, standings, one, other, claim, text)
    return _with_scores(figure, figure.runs) if measure.scoring and not measure.tag else figure


def _separated(
    scope: Scope,
    measure: Measure,
    standings: Standings,
    one: Standing,
    other: Standing,
    claim: str,
    text: str | None,
) -> Figure:
    """Check the claim that the data show one setting to be better than the other."""
    evidence = _evidence(standings, one, other)
    if not standings.separates(one, other):
        raise _false_claim(claim, evidence)
    figure = _holds(scope, measure, text or claim, evidence, one.left_out.note)
    return figure._replace(runs=one.runs + other.runs)


def _evidence(standings: Standings, one: Standing, other: Standing) -> str:
    """Say what the data show of two ranked settings."""
    values = f"{one.value} against {other.value}"
    if not (test := standings.test(one, other)):
        return f"{values} does not show it, as these results allow no test of whether a gap is chance"
    tasks = "" if test.wins is None else f"{test.wins:,} tasks to {test.losses:,}, "
    found = f"{tasks}{display.p_value(test.p_value)}"
    if standings.separates(one, other):
        return f"{values}; {found}"
    pairs = len(standings.ranked) * (len(standings.ranked) - 1) // 2
    return f"{values} does not show it ({found}{f', among {pairs:,} pairs' * (pairs > 1)})"


def costs_less(
    report: Report,
    experiment: OneOrMore,
    cohort: OneOrMore | None,
    lower: str,
    higher: str,
    text: str | None = None,
) -> Figure:
    return is_lower(report, "cost", experiment, cohort, lower, higher, text)


def cheapest(
    report: Report, experiment: OneOrMore, cohort: OneOrMore | None, setting: str, text: str | None = None
) -> Figure:
    return is_best(report, "cost", experiment, cohort, setting, text)


def scores_better(
    report: Report,
    experiment: OneOrMore,
    cohort: OneOrMore | None,
    ahead: str,
    behind: str,
    rubric: str | None = None,
    text: str | None = None,
) -> Figure:
    first, second = sides_of(report, experiment, cohort, ahead, behind)
    return _better(first, second, score_of(first.group, rubric), text)


def same_checks(
    report: Report,
    experiment: OneOrMore,
    cohort: OneOrMore | None,
    one: str,
    other: str,
    text: str | None = None,
) -> Figure:
    first, second = sides_of(report, experiment, cohort, one, other)
    rubrics = check_differences(first.group.scorings, first.summary, second.summary)
    claim = f"{one} and {other} passed the same checks"
    if not rubrics or not all(rubric.same for rubric in rubrics if rubric.decides):
        raise _false_claim(claim, "not every run has verdicts that pass the same set")
    same, differing = (
        [r.scoring.rubric.name for r in rubrics if r.same == wanted] for wanted in (True, False)
    )
    label = f"not on {', '.join(differing)}" if differing else None
    figure = _holds(
        first,
        first.group.scores[rubrics[0].scoring.rubric.id],
        text or claim,
        "every run passed the same checks" + f" on {', '.join(same)}" * (len(rubrics) > 1),
        label,
        accepted_only(first, second),
    )
    return _with_scores(figure, first.summary.counted + second.summary.counted)


def passed_more(
    report: Report,
    experiment: OneOrMore,
    cohort: OneOrMore | None,
    more: str,
    fewer: str,
    text: str | None = None,
) -> Figure:
    first, second = sides_of(report, experiment, cohort, more, fewer)
    rubrics = check_differences(first.group.scorings, second.summary, first.summary)
    claim = f"{more} passed all that {fewer} did, and more"
    if not all(rubric.shown and not rubric.lost and not rubric.varied for rubric in rubrics):
        raise _false_claim(claim, "some check was lost, varied between runs, or has no verdict")
    gained = [check.id for rubric in rubrics for check in rubric.scoring.checks(rubric.gained)]
    if not gained:
        raise _false_claim(claim, "no check was gained")
    figure = _holds(
        first,
        first.group.scores[rubrics[0].scoring.rubric.id],
        text or claim,
        f"it gained {', '.join(gained)}",
        accepted_only(first, second),
    )
    return _with_scores(figure, first.summary.counted + second.summary.counted)


CALLS: list[Callable[..., Figure]] = [
    is_lower,
    is_best,
    is_better,
    overall_better,
    costs_less,
    cheapest,
    scores_better,
    same_checks,
    passed_more,
]
