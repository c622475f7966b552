"""Sums up several runs' final scores on one rubric, without averaging them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchpub.method import display
from benchpub.method.exact import nearest_float
from benchpub.method.runs import Run
from benchpub.method.scoring.outcomes import Outcome
from benchpub.method.scoring.score import Score


class ScoreSpan(NamedTuple):
    lowest: Score
    highest: Score
    scored: int
    """Runs with a known score."""
    reported: bool

    def __str__(self) -> str:
        low, high = str(self.lowest), str(self.highest)
        if low == high:
            return low
        same_scale = low.partition(" of ")[2] == high.partition(" of ")[2] and " of " in low
        return f"{display.number(self.lowest.earned) if same_scale else low} to {high}"


def magnitude(score: Score) -> float:
    """Give a key that puts known scores in order: the rate, or the points where no maximum is known."""
    whole = score.tasks if score.points is None else score.max_points
    return nearest_float(score.earned or 0) / nearest_float(whole or 1)


def score_span(runs: Iterable[Run], rubric: str) -> ScoreSpan | None:
    known = [card.score for run in runs if (card := run.finals.get(rubric)) and card.score.known]
    scores = sorted({id(score): score for score in known}.values(), key=magnitude)
    reported = any(score.source == "reported" for score in scores)
    return ScoreSpan(scores[0], scores[-1], len(known), reported) if scores else None


def outcome_grid(scores: Sequence[Score]) -> NDArray[np.uint8]:
    """Lay out an `Outcome` for each score and check. The scores are on one rubric, and have verdicts."""
    joined = b"".join([score.outcomes or b"" for score in scores])
    return np.frombuffer(joined, np.uint8).reshape(len(scores), -1)


def tally(grid: NDArray[np.uint8], outcome: Outcome) -> list[int]:
    """Count for each check the runs with this outcome."""
    counts: list[int] = np.count_nonzero(grid == outcome, axis=0).tolist()
    return counts
