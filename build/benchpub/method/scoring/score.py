"""Turns a set of outcomes into a score, on a rubric as it applies to one cohort."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchpub.method import display
from benchpub.method.exact import exact, quotient, tolerance, total
from benchpub.method.scoring.outcomes import CheckSet, Outcome, check_set, checks_with, positions
from benchpub.study.derived_rows import ScoreSource
from benchpub.study.experiment import Check, Cohort, Experiment, Rubric

Shares = tuple[tuple[int, Fraction], ...]
"""The position of each check that passed some of its trials, and the share that it passed."""


class Tag(NamedTuple):
    """Labels tasks, as the category algebra does."""

    name: str
    value: str


class Score(NamedTuple):
    """Holds points and passes, where None means unknown. A reported total has no outcomes."""

    source: ScoreSource
    points: Fraction | None
    max_points: Fraction | None
    passed: Fraction | None
    tasks: int | None
    outcomes: bytes | None = None
    """An `Outcome` for each check of the rubric."""
    passed_checks: CheckSet = 0
    shares: Shares = ()
    credits: Shares = ()
    """The checks whose graded value is not their share of passes, with that value."""

    @property
    def known(self) -> bool:
        return self.points is not None or self.passed is not None

    @property
    def earned(self) -> Fraction | None:
        return self.passed if self.points is None else self.points

    @property
    def graded(self) -> bool:
        """Whether it was derived from more than passes: from graded values, or from parts that have them."""
        return bool(self.credits) or (self.source == "derived" and self.known and self.passed is None)

    @property
    def has_all_verdicts(self) -> bool:
        return self.source == "derived" and self.known and self.outcomes is not None

    @property
    def has_rate(self) -> bool:
        return bool((self.points is not None and self.max_points) or (self.passed is not None and self.tasks))

    @property
    def rate(self) -> Fraction | None:
        if self.points is not None and self.max_points:
            return quotient(self.points, self.max_points)
        return quotient(self.passed, self.tasks) if self.passed is not None and self.tasks else None

    @property
    def passed_set(self) -> tuple[CheckSet, Shares, Shares] | None:
        """A value that is equal for runs with the same result on every check. A total alone has none."""
        return (self.passed_checks, self.shares, self.credits) if self.has_all_verdicts else None

    def __str__(self) -> str:
        earned, available = self.points, self.max_points
        if earned is None:
            earned, available = self.passed, Fraction(self.tasks) if self.tasks else None
        if earned is None or available is None:
            return display.number(earned)
        if available == 1 and earned in (0, 1):
            # Alone, this would read as a count with no total.
            return f"{earned} of 1"
        return display.out_of(earned, available)


@dataclass(frozen=True)
class Scoring:
    rubric: Rubric
    waivers: dict[int, str]
    """By a check's position, why it is waived."""
    last_step: str | None
    """Runs are scored and compared at this step: one that stopped earlier met an easier target."""
    parts: tuple["Scoring", ...] = ()
    """The rubrics that this one is the average of."""
    unnamed: bool = False
    """Whether it is the cohort's only rubric and the author gave it no name, so that pages give none."""
    _scores: dict[tuple[bytes, Shares, Shares], Score] = field(default_factory=dict, compare=False)
    _by_tag: dict[Tag, "Scoring"] = field(default_factory=dict, compare=False)

    @property
    def on_rubric(self) -> str:
        """The words that name it after a noun, as in "No final score on Visual"."""
        return "" if self.unnamed else f" on {self.rubric.name}"

    @cached_property
    def terms(self) -> Hashable:
        """A key that is equal for rubrics on which the same reported total gives the same score."""
        weights = self.max_points, self.common_weight
        return bool(self.rubric.gate), len(self.rubric.checks), *(w and w.as_integer_ratio() for w in weights)

    @cached_property
    def tries(self) -> int:
        return self.rubric.allowed_tries

    @cached_property
    def weights(self) -> list[Fraction]:
        fractions = {points: Fraction(points) for points in {check.points for check in self.rubric.checks}}
        return [fractions[check.points] for check in self.rubric.checks]

    @cached_property
    def common_weight(self) -> Fraction | None:
        """What every check is worth, where they are all worth the same."""
        return self.weights[0] if len({check.points for check in self.rubric.checks}) == 1 else None

    @cached_property
    def max_points(self) -> Fraction | None:
        if self.rubric.checks:
            return total(self.weights)
        return None if self.rubric.max_points is None else Fraction(self.rubric.max_points)

    @cached_property
    def waived(self) -> CheckSet:
        return check_set(at in self.waivers for at in range(len(self.rubric.checks)))

    @cached_property
    def critical(self) -> CheckSet:
        """The critical checks that are not waived."""
        return check_set(check.critical for check in self.rubric.checks) & ~self.waived

    @cached_property
    def tagged(self) -> dict[Tag, list[int]]:
        """The positions of the checks that carry each tag."""
        found: dict[Tag, list[int]] = {}
        for at, check in enumerate(self.rubric.checks):
            for name, value in check.tags.items():
                found.setdefault(Tag(name, value), []).append(at)
        return found

    def positions(self, tag: Tag | None) -> Sequence[int]:
        """Give the positions of the checks with the tag, or without a tag those of all checks."""
        return self.tagged.get(tag, ()) if tag else range(len(self.rubric.checks))

    def within(self, tag: Tag) -> "Scoring":
        """Narrow the rubric to the checks with the tag."""
        if tag not in self._by_tag:
            checks = tuple(self.rubric.checks[at] for at in self.positions(tag))
            self._by_tag[tag] = Scoring(self.rubric.model_copy(update={"checks": checks}), {}, self.last_step)
        return self._by_tag[tag]

    def score_within(self, score: Score, tag: Tag) -> Score | None:
        """Score the same outcomes on only the checks with the tag. A bare total has no such part."""
        chosen = self.positions(tag)
        if not chosen or not score.outcomes:
            return None

        def narrowed(shares: Shares) -> Shares:
            by_position = dict(shares)
            return tuple((new, by_position[old]) for new, old in enumerate(chosen) if old in by_position)

        outcomes = bytes(map(score.outcomes.__getitem__, chosen))
        return self.within(tag).score(outcomes, narrowed(score.shares), narrowed(score.credits))

    def relative_weights(self, tag: Tag | None) -> NDArray[np.float64] | None:
        """Give the points of the checks with the tag, unless all checks are worth the same."""
        if any(part.rubric.checks and part.common_weight is None for part in self.parts):
            # Each part weighs as much as it has tasks, and shares that out by its own points.
            sizes = [(part.relative_weights(None), len(part.rubric.checks)) for part in self.parts]
            return np.concatenate([np.ones(size) if own is None else own / own.mean() for own, size in sizes])
        if self.common_weight is not None or not self.rubric.checks:
            return None
        return np.array([float(self.weights[at]) for at in self.positions(tag)])

    def equal_tasks(self, score: Score) -> int | None:
        """Count the score's tasks, if they are all worth the same."""
        return None if self.rubric.checks and self.common_weight is None else score.tasks

    def counts_passes(self, score: Score) -> bool:
        """Tell whether a score is a pass rate. A bare total is one if some number of passes would give it."""
        if score.graded or not (tasks := self.equal_tasks(score)):
            return False
        if score.passed is not None or score.points is None:
            return True
        if score.max_points not in (1, 100, tasks):
            return False
        per_task = score.max_points / tasks
        decimals = len(f"{float(score.points):.12f}".rstrip("0").partition(".")[2])
        nearest = round(score.points / per_task) * per_task
        return abs(nearest - score.points) <= tolerance(score.points, decimals)

    def checks(self, chosen: CheckSet) -> list[Check]:
        return [self.rubric.checks[position] for position in positions(chosen)]

    def points_for(self, shares: Iterable[tuple[int, Fraction]]) -> Fraction:
        if self.common_weight is not None:
            return self.common_weight * total(share for _, share in shares)
        return total(self.weights[position] * share for position, share in shares)

    def score(self, outcomes: bytes, shares: Shares, credits: Shares = ()) -> Score:
        # Many runs pass the same checks, and then share one score.
        key = (outcomes, shares, credits)
        if (score := self._scores.get(key)) is None:
            score = self._scores[key] = self._score(*key)
        return score

    def _score(self, outcomes: bytes, shares: Shares, credits: Shares) -> Score:
        passed_checks = checks_with(outcomes, Outcome.PASS)
        points = passed = None
        if Outcome.UNKNOWN not in outcomes:
            passed = exact(passed_checks.bit_count())
            passed = passed + total(share for _, share in shares) if shares else passed
            points = self._points(passed, passed_checks, shares)
            if credits:
                earned = dict(shares)
                passes = (
                    (at, earned.get(at) or exact(int(outcomes[at] == Outcome.PASS))) for at, _ in credits
                )
                points += self.points_for(credits) - self.points_for(passes)
        return Score(
            "derived",
            points,
            self.max_points,
            passed,
            len(outcomes),
            outcomes,
            passed_checks,
            shares,
            credits,
        )

    def _points(self, passed: Fraction, passed_checks: CheckSet, shares: Shares) -> Fraction:
        if self.common_weight is not None:
            return passed if self.common_weight == 1 else passed * self.common_weight
        return total(self.weights[at] for at in positions(passed_checks)) + self.points_for(shares)


def scorings_of(experiment: Experiment, cohort: Cohort) -> dict[str, Scoring]:
    """Give each of the cohort's rubrics by its id, with the waivers and the step that apply to it."""
    rubrics = experiment.rubrics_of(cohort)
    unnamed = len(rubrics) == 1 and rubrics[0].is_unnamed
    found = {
        rubric.id: Scoring(
            rubric, experiment.waived(cohort.id, rubric), experiment.last_step(rubric), (), unnamed
        )
        for rubric in rubrics
    }
    for name, scoring in found.items():
        rubric = scoring.rubric
        if rubric.parts and found.keys() >= set(rubric.parts):
            parts = tuple(found[part] for part in rubric.parts)
            if rubric.lower_is_better is None and all(part.rubric.lower_is_better for part in parts):
                rubric = rubric.model_copy(update={"lower_is_better": True})
            found[name] = Scoring(rubric, scoring.waivers, scoring.last_step, parts)
    return found
