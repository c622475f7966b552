"""Declares what is read of lm-evaluation-harness's results, in the formats before and since version 0.4."""

import json
import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from benchpub.importers.logs.fields import LogRecord
from benchpub.study.values import Count


def _arguments(value: object) -> object:
    """Read `key=value,key=value`, which newer versions may write as a mapping instead."""
    if not isinstance(value, str):
        return value or {}
    pairs = (pair.partition("=") for pair in re.split(r",(?=\s*\w+=)", value.strip(", ")))
    return {key.strip(): _typed(text.strip()) for key, _, text in pairs if key}


def _typed(text: str) -> object:
    """Read a number or a truth value as the harness does, so that both spellings of arguments agree."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return json.loads(text) if re.fullmatch(r"-?(0|[1-9]\d{0,15})(\.\d+)?", text) else text


Arguments = Annotated[dict[str, Any], BeforeValidator(_arguments)]


class HarnessConfig(LogRecord):
    model: str | None = None
    """The backend, such as hf or vllm."""
    model_args: Arguments = Field(default_factory=dict)
    gen_kwargs: Arguments = Field(default_factory=dict)
    model_dtype: str | None = None
    model_num_parameters: int | None = None
    num_fewshot: Count | None = None
    limit: Annotated[float, Field(allow_inf_nan=False)] | None = None
    description_dict: dict[str, Any] | None = None


class MetricConfig(LogRecord):
    metric: str
    aggregation: str | None = None
    higher_is_better: bool | None = None


class FilterConfig(LogRecord):
    name: str


class TaskConfig(LogRecord):
    metric_list: list[MetricConfig] | None = None
    filter_list: list[FilterConfig] | None = None
    test_split: str | None = None
    validation_split: str | None = None

    def metric(self, name: str) -> MetricConfig:
        return next(
            (each for each in self.metric_list or () if each.metric == name), MetricConfig(metric=name)
        )


class SampleCount(LogRecord):
    original: Count
    effective: Count


class HarnessResults(LogRecord):
    results: dict[str, dict[str, Any]]
    """Holds the figures of tasks and groups alike, under keys such as `acc,none`, or `acc` before 0.4."""
    group_subtasks: dict[str, list[str]] = Field(default_factory=dict)
    configs: dict[str, TaskConfig] = Field(default_factory=dict)
    versions: dict[str, Any] = Field(default_factory=dict)
    shots: dict[str, Count | None] = Field(default_factory=dict, alias="n-shot")
    counts: dict[str, SampleCount] = Field(default_factory=dict, alias="n-samples")
    higher_is_better: dict[str, dict[str, Any]] = Field(default_factory=dict)
    config: HarnessConfig = HarnessConfig()
    date: float | str | None = None
    model_name: str | None = None
    system_instruction: str | None = None
    chat_template: str | None = None
    fewshot_as_multiturn: bool | None = None

    def within(self, name: str) -> list[str]:
        """Return a task or group, and then all that it holds, at every depth."""
        found = [name]
        for each in found:
            found += [part for part in dict.fromkeys(self.group_subtasks.get(each, ())) if part not in found]
        return found

    def tasks_of(self, name: str) -> list[str]:
        return sorted(each for each in self.within(name) if not self.group_subtasks.get(each))

    def size_of(self, name: str) -> int | None:
        """Return how many documents a task or group was run on, if the file says so."""
        tasks = self.tasks_of(name)
        is_known = all(task in self.counts for task in tasks)
        return (sum(self.counts[task].effective for task in tasks) or None) if is_known else None

    def task_config(self, name: str) -> TaskConfig:
        return self.configs.get(name) or TaskConfig()
