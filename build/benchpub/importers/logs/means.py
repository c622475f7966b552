"""Gives the totals of a metric whose tool counts a trial without a result as 0, as Harbor does.

That is fair only while 0 is the worst result, which a later run can disprove. So a run with such trials keeps
both means, with and without them, and either can become its score.
"""

from enum import IntEnum
from statistics import fmean
from typing import NamedTuple, Self

from benchpub.importers.logs.judgements import mean_score, rates_differ, task_means, tasks_with_gaps
from benchpub.importers.logs.logged import LoggedScores

WITHOUT_ERRORS, WITH_ZEROS, AS_REPORTED = "{} without errors", "{} with errors as 0", "{} as reported"
BESIDE_A_MEAN = (WITHOUT_ERRORS, WITH_ZEROS, AS_REPORTED)
"""The titles of the measures that may stand beside the score."""


class ValueRange(IntEnum):
    """Says where a metric's values lie, as far as its runs show. Each range includes the ones before it."""

    SHARE = 0
    FROM_ZERO = 1
    OPEN = 2
    """The metric has no known worst value."""


class Means(NamedTuple):
    """Holds a run's means on one metric. Trials are averaged within a task first."""

    tasks: int | None
    gaps: int
    """How many tasks have a trial without a result."""
    with_zeros: float
    without_errors: float | None
    reported: float | None

    @classmethod
    def of(cls, scoring: LoggedScores) -> Self:
        judgements = scoring.judgements
        answered = task_means(judgements).values()
        return cls(
            len({each.check for each in judgements}),
            tasks_with_gaps(judgements),
            round(mean_score(judgements), 12),
            round(fmean(answered), 12) if answered else None,
            scoring.value,
        )

    def total(self, values: ValueRange) -> dict[str, object]:
        """Return the row of the scores table."""
        if values is ValueRange.OPEN:
            return {"points": self.without_errors, "tasks": self.tasks, "unanswered": self.gaps or None}
        total: dict[str, object] = {"points": self.with_zeros, "tasks": self.tasks}
        if values is ValueRange.SHARE:
            differs = self.reported is not None and rates_differ(self.with_zeros, self.reported)
            total |= {"max_points": 1, "reported_rate": self.reported if differs else None}
        return total

    def beside(self, title: str, values: ValueRange) -> list[LoggedScores]:
        """Return the mean that is not the score, and the tool's figure if it is neither. None is ranked."""
        figures: dict[str, float | None] = {}
        if self.gaps and self.without_errors is not None:
            is_open = values is ValueRange.OPEN
            figures = {WITH_ZEROS: self.with_zeros} if is_open else {WITHOUT_ERRORS: self.without_errors}
        ours = (self.with_zeros, self.without_errors)
        if self.reported is not None and values is not ValueRange.SHARE:
            is_other = all(each is None or rates_differ(each, self.reported) for each in ours)
            figures |= {AS_REPORTED: self.reported} if is_other else {}
        return [LoggedScores(name.format(title), value=v, better="unknown") for name, v in figures.items()]
