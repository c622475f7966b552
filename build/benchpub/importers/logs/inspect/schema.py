"""Declares the fields that are read of an Inspect log, of any version."""

import math
from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from benchpub.importers.logs.fields import Cost, LogRecord, Timestamp
from benchpub.study.values import Amount, Count

# As Inspect's value_to_float reads them: the letters by case, the words in any.
LETTERS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


OptionalMapping = Annotated[dict[str, Any], BeforeValidator(lambda value: value or {})]


def as_number(value: object) -> float | None:
    """Read a score's value as a finite number, or return None."""
    if isinstance(value, str) and (known := LETTERS.get(value, WORDS.get(value.lower()))) is not None:
        return known
    try:
        number = float(value) if isinstance(value, str | int | float) else math.nan
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


class Usage(LogRecord):
    input_tokens: Count = 0
    output_tokens: Count = 0
    total_tokens: Count = 0
    input_tokens_cache_read: Count | None = None
    input_tokens_cache_write: Count | None = None
    reasoning_tokens: Count | None = None
    total_cost: Cost = None


class SampleScore(LogRecord):
    value: Any = None


class InspectSample(LogRecord):
    id: str
    epoch: Count = 1
    scores: dict[str, SampleScore] | None = None
    score: SampleScore | None = Field(None, description="Logs of version 1 have one scorer.")
    model_usage: dict[str, Usage] = Field({})
    role_usage: dict[str, Usage] = Field(default_factory=dict)
    total_time: Amount | None = None
    working_time: Amount | None = Field(
        None, description="Without the waits for retries and shared resources."
    )
    metadata: dict[str, Any] | None = None
    invalidation: Any = None
    error: Any = None
    target: Any = None


class Dataset(LogRecord):
    name: str | None = None
    sample_ids: list[str] | None = None
    shuffled: bool | None = None


class ScorerSpec(LogRecord):
    name: str
    options: OptionalMapping = Field({})


class DeclaredHeadline(LogRecord):
    scorer: str | None = None
    score: str | None = None
    metric: str | None = None
    reducer: str | None = None


class Spec(LogRecord):
    run_id: str = ""
    task_id: str = ""
    created: Timestamp = None
    task: str
    task_version: str = "0"
    task_args: dict[str, Any] = Field({})
    task_args_passed: dict[str, Any] | None = None
    solver: str | None = None
    solver_args: OptionalMapping = Field({})
    solver_args_passed: dict[str, Any] | None = None
    sandbox: Any = None
    scorers: list[ScorerSpec] | None = None
    headline_metric: DeclaredHeadline | None = None
    model_base_url: str | None = None
    model_args: OptionalMapping = Field({})
    model_roles: dict[str, Any] | None = None
    dataset: Dataset = Dataset()
    model: str
    model_generate_config: dict[str, Any] = Field({})
    config: dict[str, Any] = Field({})
    packages: dict[str, str] = Field({})


class SolverPlan(LogRecord):
    steps: list[dict[str, Any]] = Field([])
    finish: Any = None
    config: dict[str, Any] = Field({})


class InspectMetric(LogRecord):
    value: Any = None
    name: str | None = None
    group: str | None = Field(None, description="The metric's own name, where it gives several values.")
    params: OptionalMapping = Field({})

    @property
    def group_key(self) -> str | None:
        """The key of the samples' metadata by which Inspect's `grouped` splits them."""
        return key if isinstance(key := self.params.get("group_key"), str) else None

    def kind(self, key: str) -> str:
        """Return the metric's name, or under `grouped` that of the metric which each group gets."""
        inner = self.params.get("metric") if self.group_key else self.group or self.name or key
        return str(inner.get("name") if isinstance(inner, dict) else inner).rpartition("/")[2]

    def is_overall(self, key: str) -> bool:
        return not self.group_key or (self.name or key) == self.params.get("all_label", "all")

    def is_over_samples(self, key: str) -> bool:
        """Tell whether it covers all samples alike, and is neither one group's value nor the groups' mean."""
        return self.is_overall(key) and self.params.get("all") != "groups"


class ScorerResult(LogRecord):
    name: str
    scorer: str | None = None
    reducer: str | None = None
    scored_samples: Count | None = None
    metrics: dict[str, InspectMetric] = Field({})


class LogResults(LogRecord):
    total_samples: Count | None = Field(None, description="Each epoch counts, here and in the next field.")
    completed_samples: Count | None = None
    scores: list[ScorerResult] = Field([])
    headline: DeclaredHeadline | None = None
    scorer: ScorerResult | None = Field(None, description="Logs of version 1 have one scorer.")
    metrics: dict[str, InspectMetric] = Field({})


class Stats(LogRecord):
    model_usage: dict[str, Usage] = Field({})
    role_usage: dict[str, Usage] = Field({})


class Log(LogRecord):
    status: str = "started"
    eval: Spec
    plan: SolverPlan = SolverPlan()
    results: LogResults | None = None
    stats: Stats = Stats()
    samples: list[InspectSample] | None = None

    @cached_property
    def reported(self) -> list[ScorerResult]:
        results = self.results or LogResults()
        return (
            [ScorerResult(name=results.scorer.name, metrics=results.metrics)]
            if results.scorer
            else results.scores
        )

    @property
    def headline(self) -> tuple[ScorerResult, str | None] | None:
        """The result and the metric that the task declares, or else the first of each, as Inspect chooses."""
        wanted = (self.results and self.results.headline) or self.eval.headline_metric or DeclaredHeadline()
        fitting = [
            (result, wanted.metric)
            for result in self.reported
            if wanted.reducer in (None, result.reducer) and wanted.scorer in (None, result.scorer)
            if wanted.score in (None, result.name) and wanted.metric in (None, *result.metrics)
        ]
        if not self.reported:
            return None
        result, metric = fitting[0] if fitting else (self.reported[0], None)
        return result, metric or next(iter(result.metrics), None)

    def planned(self, epochs: int) -> int | None:
        """Count the samples of a log that does not list them."""
        return (self.results.total_samples or 0) // epochs or None if self.results else None
