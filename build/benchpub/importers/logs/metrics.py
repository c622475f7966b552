"""Chooses the form in which a study holds each of the source's metrics, and gives its rows."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from benchpub.importers.logs.judgements import (
    mean_score,
    mean_trials,
    rates_differ,
    task_means,
    tasks_with_gaps,
)
from benchpub.importers.logs.logged import LoggedScores
from benchpub.importers.logs.means import Means, ValueRange
from benchpub.importers.merge.batch import Row
from benchpub.reading.directions import direction_of

SHARE = (0, 1)


def with_direction(scoring: LoggedScores) -> LoggedScores:
    """Give a metric that has no direction that of its name, if it is a well-known one."""
    return scoring if scoring.better else replace(scoring, better=direction_of(scoring.name) or "unknown")


def is_measure(scoring: LoggedScores) -> bool:
    """Tell whether a metric becomes a declared measure, since a rubric has a direction and no unit."""
    return scoring.better == "unknown" or scoring.unit is not None


def is_off_scale(scoring: LoggedScores) -> bool:
    """Tell whether the tasks' values do not all lie from 0 to 1."""
    return not all(0 <= each.score <= 1 for each in scoring.judgements if each.score is not None)


def as_stored(scoring: LoggedScores, title: str, *, is_summary: bool) -> list[LoggedScores]:
    """Keep a metric's judgements if they can be verdicts, else make them a total and any figures beside it.

    Only the run's own values decide. `scales` restates the result if other runs show a wider scale.
    """
    is_share = not is_off_scale(scoring) and scoring.scale in (None, SHARE) and scoring.better == "higher"
    has_verdicts = any(each.score is not None or scoring.value is None for each in scoring.judgements)
    if has_verdicts and is_share and not is_summary and not is_measure(scoring):
        return [scoring]
    if scoring.errors_earn_zero:
        return _as_means(scoring, title, is_share=is_share)
    means = task_means(scoring.judgements)
    if not means:
        return [] if scoring.value is None and not scoring.totals else [replace(scoring, judgements=())]
    if is_off_scale(scoring) and scoring.scale == SHARE:
        scoring = replace(scoring, scale=None, counts_passes=False)
    tasks = len({each.check for each in scoring.judgements})
    if scoring.value is None or any(each.is_invalidated for each in scoring.judgements):
        scoring = replace(scoring, value=fmean(means.values()), stderr=None, answered=len(means))
    scoring = replace(scoring, tasks=scoring.tasks or tasks)
    gaps = 0 if _has_worst_value(scoring) else tasks_with_gaps(scoring.judgements)
    return [replace(scoring, judgements=(), unanswered=gaps)]


def _as_means(scoring: LoggedScores, title: str, *, is_share: bool) -> list[LoggedScores]:
    """Return the total of a metric whose tool counts errors as 0, and the figures that stand beside it."""
    scores = {each.score or 0 for each in scoring.judgements}
    means, values = Means.of(scoring), ValueRange.SHARE if is_share else ValueRange.FROM_ZERO
    if min(scores) < 0 or scoring.better != "higher":
        values = ValueRange.OPEN
    total = means.total(values)
    if min(scores) < 0:
        # Negative points cannot have `tasks`, and by that gap later imports know that 0 is not the worst.
        total["tasks"] = None
    elif is_share and scores <= {0, 1}:
        passed = round(mean_score(scoring.judgements) * (means.tasks or 0), 12)
        total |= {"passed": passed, "points": None, "max_points": None}
    unanswered = means.gaps if values is ValueRange.OPEN else 0
    score = replace(scoring, judgements=(), totals=[total], answered=None, unanswered=unanswered)
    return [score, *means.beside(title, values)]


def totals_of(scoring: LoggedScores) -> Sequence[Row]:
    """Return the rows of the scores table for a metric that `as_stored` gave."""
    if scoring.totals or scoring.value is None:
        return scoring.totals
    if scoring.judgements:
        return _beside_verdicts(scoring, scoring.value)
    top = scoring.scale[1] if scoring.scale and scoring.scale[0] == 0 <= scoring.value else None
    top = top if top and scoring.value <= top else None
    share, tasks = _answered_share(scoring) if top else 1, scoring.tasks
    row: dict[str, float | None]
    if top and tasks and scoring.counts_passes:
        factor = tasks / top
        row = {"passed": round(scoring.value * share * factor, 9), "tasks": tasks}
    else:
        factor = 1
        points = scoring.value if share == 1 else round(scoring.value * share, 12)
        row = {"points": points, "max_points": top, "tasks": tasks if points >= 0 else None}
    if unanswered := left_out(scoring):
        row["unanswered"] = unanswered
    if top and rates_differ(scoring.value * share, scoring.value):
        return [row | {"reported_rate": scoring.value / top}]
    if scoring.interval:
        row["reported_low"], row["reported_high"] = (round(end * factor, 12) for end in scoring.interval)
    return [row | {"reported_stderr": _scaled(scoring.stderr, factor)}]


def leaves_out_tasks(scoring: LoggedScores) -> bool:
    """Tell whether our figure differs from the source's only by the tasks that have no result."""
    if scoring.value is None or (scoring.judgements and all(e.score is not None for e in scoring.judgements)):
        return False
    if not any(row.get("reported_rate") for row in totals_of(scoring)):
        return False
    means = task_means(scoring.judgements)
    return not means or not rates_differ(fmean(means.values()), scoring.value)


def left_out(scoring: LoggedScores) -> int:
    """Count the tasks that a total leaves out, since its scale has no worst value to give them."""
    if scoring.judgements or scoring.answered is None or _has_worst_value(scoring):
        return scoring.unanswered
    return scoring.unanswered or _lacking(scoring)


def _lacking(scoring: LoggedScores) -> int:
    return max(0, math.ceil(round((scoring.tasks or 0) - (scoring.answered or 0), 9)))


def _has_worst_value(scoring: LoggedScores) -> bool:
    return bool(scoring.scale and scoring.scale[0] == 0 and scoring.better == "higher")


def counted_as_zero(scoring: LoggedScores) -> int:
    """Count the tasks with a trial that has no result, but earns 0 in a total."""
    if scoring.judgements or scoring.answered is None or not _has_worst_value(scoring):
        return 0
    return _lacking(scoring)


def most_trials(scorings: Iterable[LoggedScores]) -> float:
    """Return the mean number of trials of a task that the judgements show."""
    return max((mean_trials(each.judgements) for each in scorings if each.judgements), default=1)


def _answered_share(scoring: LoggedScores) -> float:
    """Return the share of the planned tasks that a figure covers. The others earn 0 if 0 is the worst."""
    if scoring.better == "higher" and scoring.tasks and scoring.answered is not None:
        return min(1, scoring.answered / scoring.tasks)
    return 1


def _beside_verdicts(scoring: LoggedScores, value: float) -> list[Row]:
    """Keep the source's rate if ours is another, and else its standard error, which is in points."""
    if rates_differ(mean_score(scoring.judgements), value):
        return [{"reported_rate": value}] if 0 <= value <= 1 else []
    tasks = len({each.check for each in scoring.judgements})
    return [{"reported_stderr": _scaled(scoring.stderr, tasks)}] if scoring.stderr else []


def _scaled(error: float | None, factor: float) -> float | None:
    return float(f"{error * factor:.12g}") if error and error > 0 else None
