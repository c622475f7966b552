"""Declares what is read of promptfoo's output."""

import json
from functools import cached_property
from typing import Any

from pydantic import Field

from benchpub.importers.logs.fields import Cost, LogRecord, at, without
from benchpub.study.values import Amount, Count, Number

ERROR = 2
"""The `failureReason` of a result that an error kept from being graded."""


class Tokens(LogRecord):
    prompt: Count | None = Field(None, description="With those read from and written to a cache.")
    completion: Count | None = None
    total: Count | None = None
    cache_read: Count | None = at("completionDetails", "cacheReadInputTokens")
    cache_write: Count | None = at("completionDetails", "cacheCreationInputTokens")


class Response(LogRecord):
    cost: Cost = None
    cached: bool | None = None
    tokens: Tokens | None = Field(None, alias="tokenUsage")
    output: Any = None

    @property
    def text(self) -> str | None:
        """Return the output, as JSON where it is a tool call or another structure."""
        if self.output is None or isinstance(self.output, str):
            return self.output
        return json.dumps(self.output, ensure_ascii=False, indent=2)


class Prompt(LogRecord):
    raw: Any = None
    label: str | None = None
    display: str | None = Field(None, description="The label, before version 3.")
    config: dict[str, Any] | None = None
    totals: dict[str, Number | None] | None = at("metrics", "namedScores")


class Provider(LogRecord):
    id: str
    label: str | None = None


class Case(LogRecord):
    description: str | None = None
    vars: dict[str, Any] | None = None
    assertions: Any = Field(None, alias="assert")
    options: dict[str, Any] | None = None
    threshold: Any = None
    provider: Any = Field(None, description="Answers this test in place of the run's provider.")
    providers: Any = Field(None, description="Only these providers are given the test.")
    prompts: Any = Field(None, description="Only these prompts are given the test.")
    metadata: dict[str, Any] | None = None

    @property
    def metrics(self) -> set[str]:
        """Return the names of the scores that the test's assertions count towards."""
        return set(_metrics(self.assertions))


def _metrics(assertions: object) -> list[str]:
    listed = [each for each in assertions if isinstance(each, dict)] if isinstance(assertions, list) else []
    return [name for each in listed for name in (each.get("metric"), *_metrics(each.get("assert"))) if name]


class Component(LogRecord):
    metric: str | None = at("assertion", "metric")


class PromptfooResult(LogRecord):
    provider: Provider
    provider_config: Any = at("provider", "config")
    prompt: Prompt = Prompt()
    prompt_index: Count | None = Field(None, alias="promptIdx")
    test_index: Count = Field(0, alias="testIdx")
    case: Case = Field(Case(), alias="testCase")
    vars: dict[str, Any] | None = None
    success: bool
    score: Number | None = None
    named_scores: dict[str, Number | None] | None = Field(None, alias="namedScores")
    weights: dict[str, Amount] | None = at("gradingResult", "namedScoreWeights")
    components: list[Component | None] | None = at("gradingResult", "componentResults")
    cost: Cost = None
    milliseconds: Amount | None = Field(None, alias="latencyMs")
    response: Response | None = None
    error: Any = None
    grading: Any = Field(None, alias="gradingResult")
    failure_reason: int | None = Field(None, alias="failureReason")

    @cached_property
    def test(self) -> str:
        """Return a key that a test's repeats share, without the variables that promptfoo adds as it runs."""
        case = self.case
        given = {
            name: value
            for name, value in (self.vars or {}).items()
            if not name.startswith("__") and (not case.vars or name in case.vars)
        }
        # The `provider` among the options is the grader.
        options = sorted(without(case.options, "provider", "repeat").items())
        further = [each for each in (options or None, case.threshold, case.provider) if each is not None]
        return repr((case.description, sorted(given.items()), case.assertions or None, *further))

    @property
    def is_error(self) -> bool:
        if self.failure_reason:
            return self.failure_reason == ERROR
        return not self.success and bool(self.error) and not self.grading

    @property
    def is_cut_off(self) -> bool:
        """Whether the time for the whole evaluation ran out before this test had its turn."""
        return str(self.error).startswith("Evaluation exceeded max duration")

    def weighted(self, name: str) -> tuple[float, float] | None:
        """Return the test's value of a named score and its weight, if it has that score."""
        if (value := (self.named_scores or {}).get(name)) is None:
            return None
        if self.weights and name in self.weights:
            return value, self.weights[name]
        # Older versions give the sum over the test's assertions.
        count = sum(each.metric == name for each in self.components or () if each) or 1
        return value / count, count


class PromptfooSummary(LogRecord):
    timestamp: str | None = None
    prompts: list[Prompt] = Field([])
    results: list[PromptfooResult]


class PromptfooFile(LogRecord):
    eval_id: str | None = Field(None, alias="evalId")
    results: PromptfooSummary
    providers: Any = at("config", "providers")
    version: str | None = at("metadata", "promptfooVersion")
