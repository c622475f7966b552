"""Reads Every Eval Ever's records. A record is a run, and each of its results a score with a total."""

import datetime as dt
import math
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator

from benchpub.importers.logs.fields import Cost, LogRecord, at, model_size, read_timestamp, without
from benchpub.importers.logs.logged import LoggedRun, LoggedScores, numbered, tag
from benchpub.importers.logs.source import LogFile, with_keys
from benchpub.reading.directions import direction_of
from benchpub.study.measures import Direction, ModelFacts
from benchpub.study.problems import first_few
from benchpub.study.values import Amount, Count, Number

UNKNOWN_SCORE = -1
NO_UNIT = (None, "proportion", "percent", "percentage", "points", "score")
OPEN_WEIGHTS = {"open_weights": True, "closed_weights": False}
AGENT_KEYS = ("agent_scaffold", "agent_name", "agent", "submission_name")
# Converters also put results, a leaderboard's remarks and facts about the model among the details.
NO_CONFIGURATION = re.compile(
    r"(.*_)?(rank|pareto|verified|date|url|cost_usd|confidence_interval|pass_rate)"
    r"|runs|site|report|submission_dir|model_availability|num_fewshot|(inference|reasoning)_effort"
)
PER_INSTANCE = "It refers to a file of results for each instance, which is not read. Its totals are imported."


def _read_time(value: object) -> dt.datetime | None:
    """Read an ISO timestamp, or the seconds since 1970."""
    if re.fullmatch(r"\d{9,10}(\.\d+)?", str(value)):
        return dt.datetime.fromtimestamp(float(str(value)), dt.UTC)
    return read_timestamp(value)


Time = Annotated[dt.datetime | None, BeforeValidator(_read_time)]


class Details(LogRecord):
    """Holds the keys of `additional_details` that make a result a run of its own. Run ids depend on them."""

    agent_scaffold: str | None = None
    agent_name: str | None = None
    inference_effort: str | None = None
    reasoning_effort: str | None = None
    precision: str | None = None
    total_cost_usd: Cost = None


class ModelInfo(LogRecord):
    name: str | None = None
    id: str | None = None
    developer: str | None = None
    inference_platform: str | None = None
    inference_engine: Any = None
    additional_details: Details | None = None
    all_details: dict[str, Any] | None = at("additional_details")


class Judge(LogRecord):
    name: str | None = at("model_info", "name")


class Metric(LogRecord):
    metric_name: str | None = None
    metric_unit: str | None = None
    lower_is_better: bool | None = None
    score_type: str | None = None
    has_unknown_level: bool | None = None
    min_score: float | None = None
    max_score: float | None = None
    k: Any = at("metric_parameters", "k")
    judges: list[Judge] | None = at("llm_scoring", "judges")


class StatedInterval(LogRecord):
    lower: Number
    upper: Number
    confidence_level: Number | None = None

    @property
    def is_usual(self) -> bool:
        return self.confidence_level in (None, 0.95, 95)


class EvaluationResult(LogRecord):
    evaluation_name: str
    evaluation_timestamp: Time = None
    metric_config: Metric = Metric()
    score: Number | None = at("score_details", "score")
    samples: Count | None = at("score_details", "uncertainty", "num_samples")
    stderr: Amount | None = at("score_details", "uncertainty", "standard_error", "value")
    interval: StatedInterval | None = at("score_details", "uncertainty", "confidence_interval")
    sample_ids: list[Any] | None = at("source_data", "sample_ids")
    split: str | None = at("source_data", "hf_split")
    details: Details | None = at("generation_config", "additional_details")
    all_details: dict[str, Any] | None = at("generation_config", "additional_details")
    arguments: dict[str, Any] | None = at("generation_config", "generation_args")

    @property
    def conditions(self) -> dict[str, object]:
        """Return what must agree for two results to be ranked together."""
        shots = str((self.all_details or {}).get("num_fewshot"))
        judges = sorted(judge.name for judge in self.metric_config.judges or () if judge.name)
        return {
            "shots": int(shots) if re.fullmatch(r"\d{1,6}", shots) else None,
            "split": self.split,
            "grader": ", ".join(judges) or None,
        }


class AggregateRecord(LogRecord):
    evaluation_id: str
    evaluation_timestamp: Time = None
    model_info: ModelInfo
    evaluation_results: list[EvaluationResult]
    detailed_evaluation_results: Any = None


def read(source: LogFile) -> list[LoggedRun]:
    raw = with_keys(source.document(), "evaluation_results", "model_info")
    source.learn(raw)
    record = source.parse(AggregateRecord, raw)
    if record.detailed_evaluation_results:
        source.pass_over(PER_INSTANCE)
    results = record.evaluation_results
    if unusual := [each.evaluation_name for each in results if each.interval and not each.interval.is_usual]:
        source.pass_over(f"Only 95% intervals are imported, so these get none: {first_few(unusual, 5)}.")
    groups: dict[Details, list[EvaluationResult]] = {}
    for result in results:
        groups.setdefault(_details(record, result), []).append(result)
    return [_run(source, record, details, own, len(groups) > 1) for details, own in groups.items()]


def _details(record: AggregateRecord, result: EvaluationResult) -> Details:
    stated = (result.details or Details()).model_dump(exclude_none=True)
    return (record.model_info.additional_details or Details()).model_copy(update=stated)


def _run(
    source: LogFile,
    record: AggregateRecord,
    details: Details,
    results: Sequence[EvaluationResult],
    is_part: bool,
) -> LoggedRun:
    """Make one run of a record's results. Those with their own cost or agent form a separate run."""
    benchmark, info = record.evaluation_id.split("/")[0], record.model_info
    part = results[0].evaluation_name if is_part else None
    stated = without(info.all_details) | without(results[0].all_details)
    shared = {k: v for k, v in results[0].conditions.items() if all(r.conditions[k] == v for r in results)}
    columns = shared | {
        "effort": details.inference_effort or details.reasoning_effort,
        "agent": next((str(stated[key]) for key in AGENT_KEYS if stated.get(key)), None),
        "cost": details.total_cost_usd,
        "date": record.evaluation_timestamp or results[0].evaluation_timestamp,
    }
    name = (
        details.agent_scaffold or details.agent_name,
        part,
        tag(record.evaluation_id, is_part and details),
    )
    named = zip(numbered(_metric_name(result, shared) for result in results), results, strict=True)
    facts = _facts(info)
    return LoggedRun(
        source.file,
        benchmark,
        part or benchmark,
        info.name or info.id,
        name,
        columns,
        [_scoring(title, result) for title, result in named if _is_known(result)],
        configuration=_configuration(info, results),
        model_facts=facts,
        developer=(info.id or "").rpartition("/")[0] or (facts.provider or "").casefold(),
    )


def _configuration(info: ModelInfo, results: Sequence[EvaluationResult]) -> dict[str, object]:
    """Return the model's setup, with each evaluation's own arguments apart where they differ."""
    own = {r.evaluation_name: without(r.arguments) | _setup(r.all_details) for r in results}
    first = own[results[0].evaluation_name]
    return {
        **_setup(info.all_details),
        **(first if all(each == first for each in own.values()) else {"evaluations": own}),
        "developer": (info.id or "").rpartition("/")[0],
        "model_name": info.id,
        "inference_platform": None if info.inference_platform == "unknown" else info.inference_platform,
        "inference_engine": info.inference_engine,
    }


def _setup(details: Mapping[str, object] | None) -> dict[str, object]:
    return {k: v for k, v in without(details).items() if not NO_CONFIGURATION.fullmatch(k) and v != "unknown"}


def _facts(info: ModelInfo) -> ModelFacts:
    details = without(info.all_details)
    released = read_timestamp(details.get("release_date") or details.get("model_release_date"))
    return ModelFacts(
        provider=None if info.developer == "unknown" else info.developer or None,
        open_weights=OPEN_WEIGHTS.get(str(details.get("model_availability"))),
        size=_size(details),
        released=released.date() if released else None,
    )


def _size(details: Mapping[str, object]) -> str | None:
    for key, factor in (("params_billions", 1e9), ("params_total_M", 1e6), ("num_parameters", 1)):
        text = str(details.get(key))
        if re.fullmatch(r"\d{1,15}(\.\d+)?", text) and float(text):
            return model_size(float(text) * factor)
    return None


def _metric_name(result: EvaluationResult, shared: Mapping[str, object]) -> str:
    """Name a result, with the conditions that it does not share with the rest of its run."""
    metric = result.metric_config.metric_name
    is_named = not metric or metric.casefold() in result.evaluation_name.casefold()
    name = result.evaluation_name if is_named else f"{result.evaluation_name}: {metric}"
    own = [
        f"{key} {value}" for key, value in without(result.conditions, *shared).items() if value is not None
    ]
    return f"{name} ({', '.join(own)})" if own else name


def _is_known(result: EvaluationResult) -> bool:
    metric = result.metric_config
    means_unknown = metric.has_unknown_level or (
        metric.min_score is not None and metric.min_score > UNKNOWN_SCORE
    )
    return result.score is not None and not (result.score == UNKNOWN_SCORE and means_unknown)


def _scoring(title: str, result: EvaluationResult) -> LoggedScores:
    metric, interval = result.metric_config, result.interval
    directions: dict[bool | None, Direction] = {True: "lower", False: "higher"}
    return LoggedScores(
        title,
        value=result.score,
        stderr=result.stderr,
        interval=(interval.lower, interval.upper) if interval and interval.is_usual else None,
        better=directions.get(metric.lower_is_better) or direction_of(title) or "higher",
        scale=_scale(metric, result.score or 0),
        unit=None if metric.metric_unit in NO_UNIT else metric.metric_unit,
        tasks=result.samples or len(result.sample_ids or ()) or None,
        counts_passes=metric.score_type == "binary",
        tries=metric.k if "pass" in title.casefold() and type(metric.k) is int and metric.k > 1 else None,
    )


def _scale(metric: Metric, score: float) -> tuple[float, float] | None:
    low, high = (0, 1) if metric.score_type == "binary" else (metric.min_score, metric.max_score)
    if low is None or high is None or not math.isfinite(high - low) or low == high:
        return None
    return (low, high) if low <= score <= high else None
