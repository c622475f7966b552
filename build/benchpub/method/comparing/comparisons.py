"""Compares two settings' means of one measure, and says whether they passed the same checks."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from typing import NamedTuple, TypeVar

from benchpub.method.exact import quotient
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.statistic import Statistic
from benchpub.method.measures.summaries import Summary
from benchpub.method.scoring.outcomes import CheckSet
from benchpub.method.scoring.score import Scoring

ALL_PAIRS_UP_TO = 50
T = TypeVar("T")


class RubricDifference(NamedTuple):
    """Holds how the higher setting's checks differ from the lower's. `scoring.checks` names them."""

    scoring: Scoring
    decides: bool
    """Whether like for like depends on this rubric."""
    shown: bool
    """False where a run has only a total or no score, so that nothing can be said."""
    same: bool = False
    gained: CheckSet = 0
    """Passed by every higher run and no lower one."""
    lost: CheckSet = 0
    varied: CheckSet = 0
    """Passed by only some runs or trials of a side."""


class Comparison(NamedTuple):
    measure: Measure
    lower: Summary
    higher: Summary
    rubrics: tuple[RubricDifference, ...]
    difference: Fraction | None = None
    """The higher mean minus the lower. None where either is only a lower bound."""

    @property
    def low(self) -> Statistic:
        return self.lower.of(self.measure)

    @property
    def high(self) -> Statistic:
        return self.higher.of(self.measure)

    @property
    def share_less(self) -> Fraction | None:
        """The difference over the higher mean."""
        return self._share_of(self.high.mean)

    @property
    def share_more(self) -> Fraction | None:
        """The difference over the lower mean."""
        return self._share_of(self.low.mean)

    def _share_of(self, base: Fraction | None) -> Fraction | None:
        # A percentage says nothing where a mean is negative.
        if self.difference is None or not base or (self.low.mean or 0).numerator < 0:
            return None
        return quotient(self.difference, base)

    @property
    def like_for_like(self) -> bool:
        return bool(self.rubrics) and all(rubric.same for rubric in self.rubrics if rubric.decides)

    @property
    def unlike_reason(self) -> str | None:
        deciding = [rubric for rubric in self.rubrics if rubric.decides]
        if not deciding:
            return "No checks were recorded"
        if not all(rubric.shown for rubric in deciding):
            return "Not every run has verdicts, and totals cannot show the same checks"
        if any(rubric.gained or rubric.lost for rubric in deciding):
            return "They passed different checks"
        return (
            None
            if self.like_for_like
            else "Some checks passed in only some runs or trials, or earned other values"
        )

    @property
    def caveat(self) -> str | None:
        """What limits the two means."""
        low, high, subject = (
            self.low.value,
            self.high.value,
            "A cost" if self.measure.id == "cost" else "A value",
        )
        if low.at_least or high.at_least:
            return f"{subject} is only a lower bound"
        if not (low.complete and high.complete):
            return "A mean covers only some of its runs" + " or tasks" * (self.measure.over_tasks == "mean")
        return f"{subject} is estimated" if low.estimated or high.estimated else None


def deciding_rubrics(scorings: Sequence[Scoring]) -> set[str]:
    """Name the rubrics that decide whether runs are like for like: those that gate, or else all."""
    return {s.rubric.id for s in scorings if s.rubric.gate} or {s.rubric.id for s in scorings}


def compare(measure: Measure, scorings: Sequence[Scoring], lower: Summary, higher: Summary) -> Comparison:
    """Compare two settings that both have a mean, the lower one first."""
    low, high, difference = lower.of(measure), higher.of(measure), None
    if low.mean is not None and high.mean is not None and not (low.at_least or high.at_least):
        difference = high.mean - low.mean
    return Comparison(measure, lower, higher, check_differences(scorings, lower, higher), difference)


def check_differences(
    scorings: Sequence[Scoring], one: Summary, other: Summary
) -> tuple[RubricDifference, ...]:
    deciding = deciding_rubrics(scorings)
    return tuple([_difference(s, s.rubric.id in deciding, one, other) for s in scorings])


def _difference(scoring: Scoring, decides: bool, lower: Summary, higher: Summary) -> RubricDifference:
    low, high = lower.coverage.get(scoring.rubric.id), higher.coverage.get(scoring.rubric.id)
    if low is None or high is None:
        return RubricDifference(scoring, decides, shown=False)
    if low.passed_set is not None and low.passed_set == high.passed_set:
        return RubricDifference(scoring, decides, shown=True, same=True)
    varied = (low.ever ^ low.always) | (high.ever ^ high.always)
    return RubricDifference(
        scoring, decides, True, False, high.always & ~low.ever, low.always & ~high.ever, varied
    )


def published_pairs(ordered: Sequence[T]) -> Iterator[tuple[T, T]]:
    """Give every pair of a short list, and only the neighbours of a long one."""
    return combinations(ordered, 2) if len(ordered) <= ALL_PAIRS_UP_TO else pairwise(ordered)
