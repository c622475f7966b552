"""Averages and counts a run's judgements by task and by trial."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

from benchpub.importers.logs.logged import LoggedVerdict

# Publishers round rates to a tenth of a percent at the coarsest.
_RATE_TOLERANCE = 0.0005


def rates_differ(ours: float, theirs: float) -> bool:
    """Tell whether two rates differ by more than a publisher's rounding."""
    return abs(ours - theirs) > _RATE_TOLERANCE


def trial_numbers(checks: Sequence[str]) -> list[str | None]:
    """Number the judgements of each check, unless no check is repeated."""
    counts = Counter[str]()
    trials: list[str | None] = []
    for check in checks:
        counts[check] += 1
        trials.append(str(counts[check]))
    return trials if len(counts) < len(checks) else [None] * len(checks)


def _by_task(judgements: Iterable[LoggedVerdict]) -> dict[str, list[float | None]]:
    """Return for each task the score of each trial's last attempt."""
    ordered = sorted(judgements, key=lambda each: each.attempt or 0)
    scores: dict[str, list[float | None]] = {}
    for (check, _), score in {(each.check, each.trial): each.score for each in ordered}.items():
        scores.setdefault(check, []).append(score)
    return scores


def task_means(judgements: Iterable[LoggedVerdict]) -> dict[str, float]:
    """Return each task's mean over the trials that have a score. A task without any is left out."""
    known = ((check, [s for s in own if s is not None]) for check, own in _by_task(judgements).items())
    return {check: math.fsum(own) / len(own) for check, own in known if own}


def tasks_with_gaps(judgements: Iterable[LoggedVerdict]) -> int:
    """Count the tasks that have a trial without a score."""
    return sum(None in own for own in _by_task(judgements).values())


def mean_score(judgements: Iterable[LoggedVerdict]) -> float:
    """Return the score that the method derives: the mean over all tasks, with 0 where there is no score."""
    return fmean([sum(filter(None, own)) / len(own) for own in _by_task(judgements).values()])


def mean_trials(judgements: Sequence[LoggedVerdict]) -> float:
    """Return the mean number of trials of a task."""
    return len({(each.check, each.trial) for each in judgements}) / len({each.check for each in judgements})
