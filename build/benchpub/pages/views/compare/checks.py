"""Writes what each side of a comparison did on each check, once for all sides that did the same."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from benchpub.method import display
from benchpub.method.comparing.groups import Group
from benchpub.method.exact import total
from benchpub.method.measures.summaries import Coverage, coverage_of
from benchpub.method.runs import Run
from benchpub.method.scoring.outcomes import CheckSet, Outcome, checks_with, positions
from benchpub.method.scoring.score import Score

MOST_VALUES = 50_000
"""A rubric whose runs have more graded values and shares of trials shows them only on the runs' pages."""
_DIGITS = bytes.maketrans(b"\0\1", b"01")
_PASS_OR_FAIL = bytes([Outcome.PASS, Outcome.FAIL])
_NOT_PASSED = (Outcome.FAIL, Outcome.BLOCKED, Outcome.UNTESTED, Outcome.WAIVED)
_CHECKS_PER_EDGE = 40
"""Writing an edge's position takes at most the room that so many checks take in hexadecimal."""

WrittenSet = str | tuple[int, ...]


class RubricResult(NamedTuple):
    """Describes a side on one rubric. compare_checks.js reads the fields by position."""

    always: WrittenSet
    """The checks that passed in every run and trial."""
    sometimes: WrittenSet
    """Those that passed in only some."""
    passed_set: int | None
    """An id that is equal for sides with the same result on every check."""
    others: tuple[tuple[str, WrittenSet], ...]
    """Each other verdict with its checks. A check that only ever failed is in no set."""
    values: tuple[tuple[int, str], ...]
    """By position, what the side earned on each check where a verdict does not tell it."""


class CheckResults:
    """Numbers the distinct results of a group's sides, which are often far fewer than its runs."""

    def __init__(self, group: Group) -> None:
        self._rubrics = [scoring.rubric.id for scoring in group.scorings]
        self._with_checks = [scoring.rubric.id for scoring in group.scorings if scoring.rubric.checks]
        self.too_many_values = {
            name for name in self._with_checks if _value_count(group.runs, name) > MOST_VALUES
        }
        self._places: dict[tuple[RubricResult | None, ...], int] = {}
        self._by_scores: dict[tuple[int, ...], int] = {}
        self._passed_sets: dict[object, int] = {}

    def place_of(self, runs: Sequence[Run]) -> int:
        """Give the place in `table()` of what these runs did on each rubric."""
        cards = (run.finals.get(rubric) for run in runs for rubric in self._with_checks)
        key = tuple([id(card and card.score) for card in cards])
        if key not in self._by_scores:
            found = tuple(self._result(runs, rubric) for rubric in self._rubrics)
            self._by_scores[key] = self._places.setdefault(found, len(self._places))
        return self._by_scores[key]

    def table(self) -> list[list[tuple[object, ...] | None]]:
        return [[passed and tuple(passed) for passed in found] for found in self._places]

    def _result(self, runs: Sequence[Run], rubric: str) -> RubricResult | None:
        if not runs or not (coverage := coverage_of(runs, rubric)):
            return None
        ids, passed_set = self._passed_sets, coverage.passed_set
        return RubricResult(
            _written_set(coverage.always),
            _written_set(coverage.ever ^ coverage.always),
            None if passed_set is None else ids.setdefault(passed_set, len(ids)),
            _other_verdicts({run.finals[rubric].score.outcomes or b"" for run in runs}, coverage),
            () if rubric in self.too_many_values else _values([run.finals[rubric].score for run in runs]),
        )


def _value_count(runs: Sequence[Run], rubric: str) -> int:
    return sum(
        len(card.score.shares) + len(card.score.credits) for run in runs if (card := run.finals.get(rubric))
    )


def _values(scores: Sequence[Score]) -> tuple[tuple[int, str], ...]:
    """Write each check's mean graded value, or else the mean share of its trials that passed."""
    if not any(score.shares or score.credits for score in scores):
        return ()
    own = [dict(score.shares + score.credits) for score in scores]
    graded = {at for score in scores for at, _ in score.credits}

    def written(at: int) -> str:
        passes = (Fraction((score.outcomes or b"")[at] == Outcome.PASS) for score in scores)
        mean = total([values.get(at, passed) for values, passed in zip(own, passes, strict=True)]) / len(own)
        return f"value {display.number(mean)}" if at in graded else f"{display.percent(mean)} passed"

    return tuple((at, written(at)) for at in sorted(set().union(*own)))


def _other_verdicts(results: set[bytes], coverage: Coverage) -> tuple[tuple[str, WrittenSet], ...]:
    """List the checks that never passed by their verdicts, unless all verdicts are pass or fail."""
    if not any(outcomes.translate(None, _PASS_OR_FAIL) for outcomes in results):
        return ()
    failed, *others = (
        reduce(or_, (checks_with(outcomes, outcome) for outcomes in results)) & ~coverage.ever
        for outcome in _NOT_PASSED
    )
    sets = (failed & reduce(or_, others), *others)
    return tuple(
        (one.label, _written_set(checks)) for one, checks in zip(_NOT_PASSED, sets, strict=True) if checks
    )


@lru_cache(maxsize=1024)
def _written_set(checks: CheckSet) -> WrittenSet:
    """Write a set of checks in hexadecimal, with a bit for each check, or by its edges if that is shorter.

    An edge is a position at which a stretch of members starts or stops. Runs on disjoint tasks have few.
    """
    if not checks:
        return "0"
    # A CheckSet has a byte for each check.
    edges = checks ^ (checks << 8)
    if edges.bit_count() * _CHECKS_PER_EDGE < checks.bit_length() // 8:
        return tuple(positions(edges))
    return f"{int(checks.to_bytes(checks.bit_length() // 8 + 1).translate(_DIGITS), 2):x}"
