"""Derives whether a run is accepted from its final scores."""

from collections.abc import Iterator, Mapping

from benchpub.method.display import number
from benchpub.method.scoring.outcomes import Outcome, checks_with
from benchpub.method.scoring.score import Score, Scoring
from benchpub.method.scoring.scorecards import Scorecard
from benchpub.method.stated import Stated
from benchpub.study.problems import first_few

NAMED_CHECKS = 8


def shortfalls(gates: list[Scoring], finals: Mapping[str, Scorecard], stated: Stated) -> Iterator[str]:
    """Yield each reason why a completed run is not accepted."""
    vouched = stated.values.get("critical_passed")
    if vouched is not None:
        _check_critical_passed(vouched, gates, finals, stated)
    if vouched is False:
        yield "A critical check did not pass"
    for scoring in gates:
        card = finals.get(scoring.rubric.id)
        if card is None or not card.score.known:
            step = f" at {scoring.last_step}" if scoring.last_step else ""
            yield f"No final score{scoring.on_rubric}{step}"
        else:
            yield from _below_threshold(scoring, card.score)
            yield from _critical_not_shown(scoring, card.score, vouched) if scoring.critical else ()


def meets_gate(scoring: Scoring, score: Score) -> bool:
    """Tell whether a score from verdicts meets its rubric's gate."""
    return not any(_below_threshold(scoring, score)) and not any(_critical_not_shown(scoring, score, None))


def _below_threshold(scoring: Scoring, score: Score) -> Iterator[str]:
    gate, name = scoring.rubric.gate, "Acceptance" if scoring.unnamed else scoring.rubric.name
    assert gate
    for needed, got, noun in (
        (gate.min_points, score.points, "points"),
        (gate.min_passed, score.passed, "passes"),
    ):
        if needed is not None and (got is None or got < needed):
            yield f"{name} needs {needed} {noun} and {'the run ' * scoring.unnamed}has {number(got)}"


def _critical_not_shown(scoring: Scoring, score: Score, vouched: bool | None) -> Iterator[str]:
    missing = scoring.critical & ~score.passed_checks
    if not missing:
        return
    if score.source == "derived" or _critical_not_passed(scoring, score):
        names = [check.id for check in scoring.checks(_critical_not_passed(scoring, score))]
        yield f"Critical checks not passed{scoring.on_rubric}: {first_few(names, NAMED_CHECKS)}"
    elif vouched is None and not _full_marks(scoring, score):
        yield f"A total{scoring.on_rubric} cannot show that every critical check passed"


def _critical_not_passed(scoring: Scoring, score: Score) -> int:
    if score.outcomes is None:
        return 0
    return scoring.critical & ~checks_with(score.outcomes, Outcome.PASS, Outcome.UNKNOWN)


def _full_marks(scoring: Scoring, score: Score) -> bool:
    # Full points say nothing of a critical check that is worth none.
    all_count = all(check.points for check in scoring.checks(scoring.critical))
    return score.passed == len(scoring.rubric.checks) or (all_count and score.points == scoring.max_points)


def _check_critical_passed(
    vouched: bool, gates: list[Scoring], finals: Mapping[str, Scorecard], stated: Stated
) -> None:
    scores = [(scoring, finals[scoring.rubric.id].score) for scoring in gates if scoring.rubric.id in finals]
    failed = any(_critical_not_passed(scoring, score) for scoring, score in scores)
    all_shown = len(scores) == len(gates) and all(score.passed_set for _, score in scores)
    if (vouched and failed) or (not vouched and all_shown and not failed):
        message = f"Run {stated.values['run']} states {str(vouched).lower()}, but its verdicts say otherwise."
        # Version 1 of the method let no first verdict stand, so the two may have agreed then.
        outdated = any(card.not_rechecked for card in finals.values())
        report = stated.problems.warn if outdated else stated.problems.error
        place = stated.table.place(stated.row, "critical_passed")
        report("disagreement", place, message, "Correct one of them, or leave it empty.")
