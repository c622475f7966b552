"""Reads Inspect's logs. A log is a run, a scorer a rubric, a sample a check and an epoch a trial."""

import datetime as dt
from collections.abc import Mapping
from typing import Any

from benchpub.importers.logs.inspect.file import read_log
from benchpub.importers.logs.inspect.outputs import read_outputs
from benchpub.importers.logs.inspect.schema import InspectSample, Log, as_number
from benchpub.importers.logs.inspect.scores import ScoreReader
from benchpub.importers.logs.inspect.usage import GRADING_ROLE, Spending
from benchpub.importers.logs.logged import LoggedRun, LoggedScores, LoggedVerdict, name_tasks, tag
from benchpub.importers.logs.source import LogFile
from benchpub.importers.logs.sums import exact_sum

NO_PRIVATE_TERMS = ("eval", "samples", "reductions", "task_id")
MOST_JUDGEMENTS = 5_000_000
LIMITS = ("message_limit", "token_limit", "time_limit", "working_limit", "cost_limit")
STATUSES = {"success": "completed", "error": "failed"}
NOT_OF_THE_SYSTEM = {
    # These have columns of their own.
    *("reasoning_effort", "effort", "system_message", *LIMITS),
    # These choose the samples, or how scores are counted.
    *("limit", "sample_id", "sample_shuffle", "epochs", "epochs_reducer"),
    *("fail_on_error", "continue_on_fail", "retry_on_error", "score_on_error"),
    # These change how the evaluation is carried out, but not what the model answers.
    *("max_retries", "max_transient_retries", "timeout", "attempt_timeout", "stream_idle_timeout"),
    *("adaptive_connections", "cache", "batch", "notification", "acp_server", "score_display"),
    *("max_samples", "max_dataset_memory", "max_tasks", "max_subprocesses", "max_sandboxes"),
    *("sandbox_cleanup", "sandbox_prebuilt"),
    *("log_samples", "log_realtime", "log_images", "log_model_api", "log_buffer", "log_shared"),
}

PlannedSamples = Mapping[tuple[str, int], InspectSample]


def read(source: LogFile) -> list[LoggedRun]:
    raw = read_log(source)
    log = source.parse(Log, raw)
    source.learn(_part_with_terms(raw))
    spec, planned, spending = log.eval, _planned_samples(log, source), Spending(log)
    epochs = _epochs(log)
    outputs = read_outputs(source) if source.options.publish_failed_outputs else {}
    samples = [
        (_judgement(key, each, epochs, spending, outputs.get(key)), each) for key, each in planned.items()
    ]
    scorings, passed_over = _scorings(ScoreReader(log, samples, epochs))
    costs = [judgement.cost for judgement, _ in samples]
    # The id has the day as the log writes it. Another day would make a stored run a new one.
    former_name = (str(spec.created.date()) if spec.created else "", tag(spec.run_id, spec.task_id))
    metrics = (metric for result in log.reported for metric in result.metrics.values())
    run = LoggedRun(
        source.file,
        spec.task,
        _task_set(log, planned),
        spec.model,
        # A retry keeps only the task's id.
        (tag(spec.task_id),) if spec.task_id else former_name,
        _columns(log) | {"grader": spending.grader} | spending.columns(exact_sum(costs)),
        scorings,
        costs,
        configuration=_configuration(log),
        trials=epochs,
        grouped_by=sorted({metric.group_key for metric in metrics if metric.group_key}),
        revision=_revision(log, source),
        former_name=former_name,
        passed_over=passed_over,
    )
    return [run]


def _scorings(reader: ScoreReader) -> tuple[list[LoggedScores], list[str]]:
    """Return the scores to import, and what to say of the others."""
    scorings, messages = reader.scorings(), []
    if spreads := ", ".join(sorted(reader.spreads)):
        messages.append(f"These metrics only say how scores vary, and are not imported: {spreads}.")
    is_invalidated = any(judgement.is_invalidated for judgement, _ in reader.samples)
    if is_invalidated and (stale := ", ".join(each.name for each in scorings if not each.judgements)):
        messages.append(f"These metrics count samples that were invalidated, and are not imported: {stale}.")
    return [each for each in scorings if each.judgements or not is_invalidated], messages


def _judgement(
    key: tuple[str, int], sample: InspectSample, epochs: int, spending: Spending, output: str | None
) -> LoggedVerdict:
    """Return all that is known of one epoch of a sample, but for its score."""
    return LoggedVerdict(
        key[0],
        None,
        str(key[1]) if epochs > 1 else None,
        spending.cost(sample),
        "The sample ended in an error." if sample.error else None,
        is_blocked=bool(sample.error),
        is_invalidated=bool(sample.invalidation),
        seconds=sample.total_time if sample.working_time is None else sample.working_time,
        tokens=spending.tokens(sample),
        tags=sample.metadata or {},
        output=output,
    )


def _revision(log: Log, source: LogFile) -> tuple[float, ...]:
    """Order the logs of one task. `inspect score` keeps a log's times, and adds "-scored" to its name."""
    samples, has_ended = log.samples or (), log.status != "started"
    created = log.eval.created
    return (
        created.replace(tzinfo=created.tzinfo or dt.UTC).timestamp() if created else 0,
        has_ended,
        0 if has_ended else len(samples),
        source.path.stem.count("-scored"),
        len({result.scorer or result.name for result in log.reported}),
        sum(bool(sample.invalidation) for sample in samples),
    )


def _epochs(log: Log) -> int:
    declared = int(as_number(log.eval.config.get("epochs")) or 1)
    return max([1, declared, *(sample.epoch for sample in log.samples or ())])


def _part_with_terms(raw: Mapping[str, Any]) -> list[object]:
    """Return the parts to learn private terms from. Names in samples are the dataset's, not the author's."""
    return [
        {key: value for key, value in each.items() if key not in NO_PRIVATE_TERMS}
        for each in (raw, raw["eval"])
    ]


def _planned_samples(log: Log, source: LogFile) -> PlannedSamples:
    """Return every epoch of every given sample, run or not. A retried sample's last record counts."""
    samples = {(sample.id, sample.epoch): sample for sample in log.samples or ()}
    ids = dict.fromkeys([*(log.eval.dataset.sample_ids or ()), *(name for name, _ in samples)])
    epochs = _epochs(log)
    if len(ids) * epochs > MOST_JUDGEMENTS:
        raise source.error(f"It has more than {MOST_JUDGEMENTS:,} samples, counting each epoch.")
    keys = (
        (name, epoch)
        for name in sorted(ids, key=lambda name: (len(name), name))
        for epoch in range(1, epochs + 1)
    )
    return {key: samples.get(key) or InspectSample(id=key[0]) for key in keys} | samples


def _task_set(log: Log, planned: PlannedSamples) -> str:
    spec = log.eval
    ids = {name for name, _ in planned}
    arguments = spec.task_args if spec.task_args_passed is None else spec.task_args_passed
    # Inspect numbers samples that have no id after shuffling, so only the targets tell two shuffles apart.
    renumbered = spec.dataset.shuffled and ids == {str(number + 1) for number in range(len(ids))}
    targets = {s.id: str(s.target)[:20] for s in log.samples or ()} if renumbered else None
    return name_tasks(ids, spec.task, spec.task_version, spec.dataset.name, arguments, targets)


def _columns(log: Log) -> dict[str, object]:
    spec = log.eval
    config = spec.model_generate_config | log.plan.config
    steps = [(step.get("solver"), step.get("params_passed", step.get("params"))) for step in log.plan.steps]
    limits = {name: spec.config.get(name) for name in LIMITS}
    return {
        "status": STATUSES.get(log.status, "unfinished"),
        "date": spec.created,
        "effort": config.get("reasoning_effort") or config.get("effort"),
        "agent": spec.solver,
        "prompt_version": tag(steps, config.get("system_message"), limits, withheld=True),
        "harness_version": spec.packages.get("inspect_ai"),
    }


def _configuration(log: Log) -> dict[str, object]:
    spec = log.eval
    options = spec.config | spec.model_generate_config | log.plan.config
    roles = sorted((spec.model_roles or {}).items())
    return {key: value for key, value in options.items() if key not in NOT_OF_THE_SYSTEM} | {
        "model": {"args": spec.model_args, "base_url": spec.model_base_url},
        "solver": spec.solver_args if spec.solver_args_passed is None else spec.solver_args_passed,
        "roles": [{role: model} for role, model in roles if not GRADING_ROLE.search(role)],
        "sandbox": spec.sandbox,
        "finish": [log.plan.finish] if log.plan.finish else None,
    }
