"""Reads the metrics of an Inspect log, with the samples' values behind those that are a plain mean."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from benchpub.importers.logs.inspect.schema import InspectSample, Log, ScorerResult, as_number
from benchpub.importers.logs.judgements import mean_score, rates_differ, task_means
from benchpub.importers.logs.logged import LoggedScores, LoggedVerdict
from benchpub.importers.logs.metrics import SHARE, is_off_scale
from benchpub.reading.directions import direction_of
from benchpub.study.measures import Direction

MEANS = ("accuracy", "mean")
ERRORS = ("stderr", "bootstrap_stderr", "bootstrap_std")
SPREADS = (*ERRORS, "std", "var", "ci", "ci_wilson")
# With one epoch, each of these gives that epoch's value.
_SELECTING = ("max", "min", "median", "mode", "majority")
_OF_K = re.compile(r"pass_(?:at|k)_(\d+)")


@dataclass
class ScoreReader:
    """Reads the scores of one log."""

    log: Log
    samples: Sequence[tuple[LoggedVerdict, InspectSample]]
    """Every epoch of every planned sample, as a judgement that has no score yet."""
    epochs: int
    spreads: set[str] = field(default_factory=set)
    """The metrics that are not imported, since they only describe how the scores vary."""

    def __post_init__(self) -> None:
        self._values = [_values(sample, self.log) for _, sample in self.samples]
        self._judged: dict[str, list[LoggedVerdict]] = {}
        self._scorers = dict.fromkeys(name for each in self._values for name in each)
        self._tasks = len({each.check for each, _ in self.samples}) or self.log.planned(self.epochs)

    def scorings(self) -> list[LoggedScores]:
        """List the log's metrics, its headline first, and then the scorers that it has no result for."""
        found: dict[str, LoggedScores] = {}
        headline = self.log.headline
        for result in sorted(self.log.reported, key=lambda result: not headline or result is not headline[0]):
            leading = headline[1] if headline and result is headline[0] else None
            for scoring in self._metrics_of(result, leading):
                found.setdefault(scoring.name, scoring)
        for name in (name for name in self._scorers if name not in found):
            own = [
                r for r in self.log.reported if r.metrics and self._name(r) in (name, name.partition(": ")[0])
            ]
            judgements = self._judgements(name)
            means = [r for r in own if any(metric.kind(key) in MEANS for key, metric in r.metrics.items())]
            # Values that only the task's own metric reads may mean anything, such as a refusal.
            if (means or not own) and task_means(judgements):
                better = _direction(name, means[0] if means else None)
                found[name] = LoggedScores(name, judgements, better=better)
        return list(found.values())

    def _name(self, result: ScorerResult) -> str:
        """Name a scorer, or one key of a scorer that gives several."""
        keyed = f"{result.scorer}: {result.name}"
        return keyed if keyed in self._scorers or result.scorer not in (None, result.name) else result.name

    def _judgements(self, name: str) -> list[LoggedVerdict]:
        if name in self._scorers and name not in self._judged:
            pairs = zip(self.samples, self._values, strict=True)
            self._judged[name] = [
                each._replace(score=as_number(values.get(name))) for (each, _), values in pairs
            ]
        return self._judged.get(name, [])

    def _metrics_of(self, result: ScorerResult, leading: str | None) -> Iterator[LoggedScores]:
        """Yield one scorer's metrics, with the `leading` one first."""
        name, (reduced, tries) = self._name(result), self._reducer(result)
        has_verdicts = not reduced and name in self._scorers and self._has_verdicts(name, result)
        has_mean = False
        for key, metric in sorted(result.metrics.items(), key=lambda item: item[0] != leading):
            kind, value = metric.kind(key), as_number(metric.value)
            if kind in SPREADS:
                self.spreads |= {kind} - set(ERRORS)
            elif value is None:
                continue
            elif kind in MEANS and metric.is_over_samples(key):
                if not has_mean:
                    yield self._mean(name, result, value, kind, reduced, tries)
                has_mean = True
            elif kind in MEANS and metric.group_key:
                # The verdicts give each group's mean, through the tag.
                if key == leading or metric.is_overall(key) or not has_verdicts:
                    scale = SHARE if 0 <= value <= 1 and (has_verdicts or kind == "accuracy") else None
                    tasks = self._tasks if metric.is_overall(key) else None
                    title, better = f"{name}: {key}{reduced}", _direction(name, result)
                    scoring = LoggedScores(title, value=value, better=better, scale=scale, tries=tries)
                    yield replace(scoring, tasks=tasks, unanswered=self._incomplete(result) if tasks else 0)
            else:
                own = " ".join([kind, key]) if metric.group_key else key.rpartition("/")[2]
                is_first = name == self.log.reported[0].name
                title = f"{own}{reduced}" if is_first else f"{name}: {own}{reduced}"
                better = direction_of(kind if metric.group_key else own) or "unknown"
                scoring = LoggedScores(title, value=value, better=better, tasks=self._tasks, tries=tries)
                yield replace(scoring, unanswered=self._incomplete(result) if metric.is_overall(key) else 0)

    def _has_verdicts(self, name: str, result: ScorerResult) -> bool:
        is_share = not is_off_scale(LoggedScores(name, self._judgements(name)))
        return is_share and _direction(name, result) == "higher"

    def _reducer(self, result: ScorerResult) -> tuple[str, int | None]:
        """Return what a reducer other than the mean adds to a name, and how many epochs it needs."""
        reducer = result.reducer
        if reducer in (None, "mean") or (self.epochs == 1 and reducer in _SELECTING):
            return "", None
        if of_k := _OF_K.fullmatch(str(reducer)):
            return f" ({reducer})", int(of_k[1]) or None
        return f" ({reducer} of {self.epochs})", self.epochs

    def _mean(
        self, name: str, result: ScorerResult, value: float, kind: str, reduced: str, tries: int | None
    ) -> LoggedScores:
        errors = (
            m.value for key, m in result.metrics.items() if m.kind(key) in ERRORS and m.is_over_samples(key)
        )
        stderr, better = as_number(next(errors, None)), _direction(name, result)
        judgements = self._judgements(name)
        means = task_means(judgements)
        scoring = LoggedScores(f"{name}{reduced}", value=value, stderr=stderr, better=better, tries=tries)
        is_ours = bool(means) and not reduced
        if is_ours and not (
            rates_differ(fmean(means.values()), value) and rates_differ(mean_score(judgements), value)
        ):
            return replace(scoring, judgements=judgements, answered=len(means))
        # The task reads the values in its own way, or the log has none, so only the figure is certain.
        is_share = 0 <= value <= 1 and not is_off_scale(replace(scoring, judgements=judgements))
        return replace(
            scoring,
            scale=SHARE if is_share else None,
            tasks=self._tasks,
            answered=self._answered(result),
            counts_passes=kind == "accuracy" and not _OF_K.search(reduced),
        )

    def _incomplete(self, result: ScorerResult) -> int:
        """Count the samples that a figure lacks since they did not complete, not by its scorer's choice."""
        completed = (self.log.results and self.log.results.completed_samples) or 0
        return max(0, int((self._tasks or 0) - max(self._answered(result) or 0, completed / self.epochs)))

    def _answered(self, result: ScorerResult) -> float | None:
        """Count the samples that a figure covers. Older logs count only their epochs."""
        if result.scored_samples is not None and result.scored_samples <= (self._tasks or 0):
            return result.scored_samples
        epochs = result.scored_samples or (self.log.results and self.log.results.completed_samples)
        return epochs / self.epochs if epochs else self._tasks


def _direction(name: str, result: ScorerResult | None) -> Direction:
    """Take higher as better for an accuracy, and for a mean unless the scorer's name says otherwise."""
    kinds = [metric.kind(key) for key, metric in result.metrics.items()] if result else []
    named = None if "accuracy" in kinds else direction_of(name.rpartition(": ")[2])
    return named or "higher"


def _values(sample: InspectSample, log: Log) -> Mapping[str, object]:
    """Return a sample's value for each scorer, or for each key where a scorer gives several."""
    scores = sample.scores or {}
    if sample.score:
        scores = {log.reported[0].name if log.reported else "score": sample.score}
    values: dict[str, object] = {}
    for scorer, score in scores.items():
        if isinstance(score.value, dict):
            values |= {f"{scorer}: {key}": value for key, value in score.value.items()}
        else:
            values[scorer] = score.value
    return values
