"""Turns the rewards of a run's trials, and its job's own metrics, into scores."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from benchpub.importers.logs.harbor.schema import Evaluation
from benchpub.importers.logs.logged import LoggedScores, LoggedVerdict
from benchpub.reading.directions import direction_of

MAIN_REWARD = "reward"
_HARBORS_METRICS = ("sum", "max", "min")

TrialOutcome = tuple[LoggedVerdict, Mapping[str, float]]
"""A trial's judgement, as yet without a score, and its valid rewards."""


def harbor_scores(outcomes: Sequence[TrialOutcome], evaluation: Evaluation | None) -> list[LoggedScores]:
    """Return the mean of each reward and the job's other metrics, with the job's first metric first."""
    keys = sorted({key for _, given in outcomes for key in given}, key=lambda key: (key != MAIN_REWARD, key))
    means = {key: _mean(key, outcomes) for key in keys or [MAIN_REWARD]}
    if evaluation is None or not keys:
        return list(means.values())
    tasks = len({judgement.check for judgement, _ in outcomes})
    stated = {each.name: each for each in _stated(evaluation, means, tasks)}
    answered = len({judgement.check for judgement, given in outcomes if given})
    best_of = [
        LoggedScores(f"pass@{k}", value=value, scale=(0, 1), tasks=tasks, answered=answered, tries=k)
        for k, value in sorted(evaluation.pass_at_k.items())
    ]
    return [*stated.values(), *(each for key, each in means.items() if key not in stated), *best_of]


def _mean(key: str, outcomes: Sequence[TrialOutcome]) -> LoggedScores:
    # Harbor counts a reward that a verified trial lacks as 0.
    judgements = [each._replace(score=given.get(key, 0) if given else None) for each, given in outcomes]
    return LoggedScores(key, judgements, better=direction_of(key) or "higher", errors_earn_zero=True)


def _rewards(mean: LoggedScores) -> list[float]:
    return [each.score for each in mean.judgements if each.score is not None]


def _mean_of_all(mean: LoggedScores) -> float:
    """Average over all trials as Harbor does, with 0 for those that have no reward."""
    return fmean(each.score or 0 for each in mean.judgements)


def _stated(evaluation: Evaluation, means: Mapping[str, LoggedScores], tasks: int) -> Iterator[LoggedScores]:
    """Yield the job's metrics. With several rewards, Harbor names each figure only after its reward."""
    for number, metric in enumerate(evaluation.metrics, 1):
        figures = {k: v for k, v in metric.items() if isinstance(v, int | float) and math.isfinite(v)}
        for name in sorted(figures, key=lambda name: name != MAIN_REWARD):
            value = figures[name]
            mean = next(iter(means.values())) if name == "mean" and len(means) == 1 else means.get(name)
            if mean is None:
                yield LoggedScores(
                    name, value=value, tasks=tasks, better="higher" if name in _HARBORS_METRICS else None
                )
            elif math.isclose(value, _mean_of_all(mean)):
                yield replace(mean, value=value)
            elif math.isclose(value, fmean(rewards := _rewards(mean))):
                # Newer versions of Harbor leave trials without a valid reward out of their mean.
                yield replace(mean, value=value, answered=tasks * len(rewards) / len(mean.judgements))
            else:
                yield LoggedScores(f"{name} (metric {number})", value=value, tasks=tasks, better=mean.better)
