"""Makes a measure of a rubric's final score."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from benchpub.method import display
from benchpub.method.measures.measure import Measure, TaskReader
from benchpub.method.measures.value import Unit, Value
from benchpub.method.runs import Run
from benchpub.method.scoring.outcomes import Outcome
from benchpub.method.scoring.score import Score, Scoring, Tag
from benchpub.method.scoring.scorecards import Scorecard
from benchpub.study.measures import Direction

PASS_RATE, RATE, POINTS = Unit("pass rate", "rate"), Unit("rate", "rate"), Unit("points", "count")


def score_measure(scoring: Scoring, attempted: Iterable[Run]) -> Measure:
    """Measure the score as a rate from 0 to 1, or in points where none of these runs has a maximum."""
    rubric = scoring.rubric
    cards = [run.finals.get(rubric.id) for run in attempted]
    scores = {id(card.score): card.score for card in cards if card}.values()
    reader = _ScoreReader(scoring, [score for score in scores if score.has_rate])
    better: Direction = "lower" if rubric.lower_is_better else "higher"
    has_tasks = all(part.rubric.checks for part in scoring.parts or (scoring,))
    tasks = TaskReader(reader.value, reader.numbers) if has_tasks else None
    title = "Score" if scoring.unnamed else rubric.name
    return Measure(
        rubric.id, title, reader.unit, better, reader.value, reader.scale, tasks=tasks, scoring=scoring
    )


class _ScoreReader:
    """Reads the runs' final scores on one rubric, in the one unit that suits them all."""

    def __init__(self, scoring: Scoring, rates: Sequence[Score]) -> None:
        self._scoring, self._rubric, self._parts = scoring, scoring.rubric.id, scoring.rubric.parts
        self._graded = any(score.graded for score in rates if score.source == "derived")
        bounded = bool(rates or scoring.max_points)
        if not bounded:
            self.unit = POINTS
        elif self._graded:
            self.unit = RATE
        elif any(scoring.counts_passes(score) for score in rates if score.tasks):
            self.unit = PASS_RATE
        else:
            maxima = set({id(score.max_points): score.max_points for score in rates}.values())
            self.unit = RATE._replace(maximum=maxima.pop() if len(maxima) == 1 else None)
        self.scale = (
            (0.0, 1.0) if bounded and all((score.earned or 0).numerator >= 0 for score in rates) else None
        )
        self._unscored = Value(None, self.unit, reason="No final score")
        worst = Fraction(bool(scoring.rubric.lower_is_better)) if self.scale else None
        reason = None if self.scale else "A run failed, and the scale has no worst end to count it at"
        self._failed = Value(worst, self.unit, "failed", reason)
        # Many runs share one score, and then its value too.
        self._values: dict[int, Value] = {}
        self._numbers: dict[int, NDArray[np.float64]] = {}

    def value(self, run: Run, tag: Tag | None = None) -> Value:
        card = run.finals.get(self._rubric)
        if run.status == "failed" and _has_no_score(card):
            return self._failed
        if not card or not (score := card.scoring.score_within(card.score, tag) if tag else card.score):
            return self._unscored
        if (value := self._values.get(id(score))) is None:
            value = self._values[id(score)] = self._value(
                self._scoring.within(tag) if tag else self._scoring, score
            )
        is_qualified = card.interval or card.standard_error or self._parts or card.unanswered
        if tag or value.number is None or not is_qualified:
            return value
        return self._with_publishers_figures(value, card, run)

    def numbers(self, run: Run, tag: Tag | None) -> NDArray[np.float64] | None:
        card = run.finals.get(self._rubric)
        if run.status == "failed" and _has_no_score(card):
            size = sum(len(part.positions(tag)) for part in self._scoring.parts or (self._scoring,))
            return np.full(size, float(self._failed.number or 0))
        if card and card.scoring.parts and card.score.source == "derived":
            parts = [self._numbers_of(run.finals[part].score) for part in card.rubric.parts]
            known = [numbers for numbers in parts if numbers is not None]
            return np.concatenate(known) if len(known) == len(parts) else None
        return self._numbers_of(card and (card.scoring.score_within(card.score, tag) if tag else card.score))

    def _numbers_of(self, score: Score | None) -> NDArray[np.float64] | None:
        if not score or not score.has_all_verdicts:
            return None
        if id(score) not in self._numbers:
            self._numbers[id(score)] = _task_values(score)
        return self._numbers[id(score)]

    def _value(self, scoring: Scoring, score: Score) -> Value:
        number = score.earned if self.unit is POINTS else score.rate
        if number is None:
            return self._unscored
        if self.unit is POINTS or self._graded:
            return Value(number, self.unit, score.source, tasks=score.tasks if self._graded else None)
        tasks = scoring.equal_tasks(score) if score.tasks else score.tasks
        fits = tasks if self.unit is PASS_RATE else self.unit.maximum is score.max_points
        unit = self.unit if fits else RATE._replace(maximum=score.max_points)
        return Value(
            number, unit, score.source, None, False, None, tasks, bool(tasks) and scoring.counts_passes(score)
        )

    def _with_publishers_figures(self, value: Value, card: Scorecard, run: Run) -> Value:
        """Add the publisher's interval, and mark a total that skips some of its parts or tasks."""
        score, parts = card.score, card.rubric.parts
        available = score.tasks if score.points is None else score.max_points or score.tasks
        whole = 1 if self.unit is POINTS else float(available or 1)
        known = sum(part in run.finals and run.finals[part].score.known for part in parts)
        return value._replace(
            interval=card.interval and (card.interval[0] / whole, card.interval[1] / whole),
            standard_error=card.standard_error and card.standard_error / whole,
            covers=f"{known:,} of {len(parts):,} parts" if known < len(parts) else _tasks_covered(card),
        )


def _tasks_covered(card: Scorecard) -> str | None:
    if not card.unanswered:
        return None
    if (tasks := card.score.tasks or 0) >= card.unanswered:
        return f"{tasks - card.unanswered:,} of {display.counted(tasks, 'task')}"
    return f"without {display.counted(card.unanswered, 'task')}"


def _has_no_score(card: Scorecard | None) -> bool:
    """Tell whether a run has no result at all. A partial assessment has one, which is unknown."""
    return card is None or not (card.score.known or card.score.outcomes)


def _task_values(score: Score) -> NDArray[np.float64]:
    """Give each check's graded value, or else the share of its trials that passed."""
    shares: NDArray[np.float64] = (np.frombuffer(score.outcomes or b"", np.uint8) == Outcome.PASS) * 1.0
    for position, share in (*score.shares, *score.credits):
        shares[position] = float(share)
    return shares
